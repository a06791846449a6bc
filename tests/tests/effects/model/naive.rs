//! The rules at their plainest. Only bases, loose tags and countdowns are kept; tags, inhibition,
//! time scales and current values are worked out afresh whenever they are asked for.

use prowess::attribute::Operation;
use prowess::prelude::{Attribute, Tag};

use crate::model::catalogue::*;

#[derive(Clone)]
pub struct Held {
    pub kind: usize,
    pub source: usize,
    pub amount: f32,
    pub stacks: u32,
    pub left: Option<u64>,
    pub freezes: u32,
    until_hit: Option<u64>,
}

#[derive(Clone)]
pub struct Actor {
    bases: [f32; 4],
    pub loose: Vec<Tag>,
    pub effects: Vec<Held>,
    /// The ticks until the ability has all its charges.
    recharge: u64,
    /// For how many of its own ticks it has had them, while the next use may count from then.
    head_start: u64,
    pub base_scale: u64,
}

pub struct Model(pub [Actor; 2]);

fn index(attribute: Attribute) -> usize {
    ATTRIBUTES.iter().position(|&known| known == attribute).unwrap()
}

fn duration(kind: &Kind) -> Option<u64> {
    if let Lasts::Ticks(count) | Lasts::Turns(count) = kind.lasts { Some(count) } else { None }
}

impl Held {
    fn strength(&self) -> f32 {
        let amount = match KINDS[self.kind].modifiers[0].2 {
            Amount::Fixed(amount) => amount,
            Amount::FieldPlus(more) => self.amount + more,
            _ => self.amount,
        };
        amount.abs() * self.stacks as f32
    }

    /// Takes time off, and sees to its expiry.
    pub fn shorten(&mut self, count: u64) {
        let (rules, Some(left)) = (&KINDS[self.kind], self.left) else { return };
        if count < left {
            self.left = Some(left - count);
        } else {
            self.stacks =
                if rules.stack.is_some_and(|it| it.drops_one) { self.stacks - 1 } else { 0 };
            self.left = duration(rules).map(|length| length.saturating_sub(count - left));
        }
    }
}

impl Actor {
    pub fn count(&self, tag: Tag) -> usize {
        let granted = self
            .effects
            .iter()
            .filter(|held| KINDS[held.kind].grants == Some(tag) && self.is_on(held));
        granted.count() + self.loose.iter().filter(|&&loose| loose == tag).count()
    }

    fn has_needs(&self, held: &Held) -> bool {
        KINDS[held.kind].needs.is_none_or(|(tag, present)| (self.count(tag) > 0) == present)
    }

    pub fn is_on(&self, held: &Held) -> bool {
        let rivals = KINDS[held.kind].rivals;
        let competing =
            self.effects.iter().filter(|it| KINDS[it.kind].rivals == rivals && self.has_needs(it));
        let strongest =
            || competing.reduce(|best, it| if it.strength() > best.strength() { it } else { best });
        held.stacks > 0
            && self.has_needs(held)
            && (rivals.is_none() || std::ptr::eq(strongest().unwrap(), held))
    }

    pub fn on(&self) -> impl Iterator<Item = (&Held, &'static Kind)> {
        self.effects.iter().filter(|held| self.is_on(held)).map(|held| (held, &KINDS[held.kind]))
    }

    pub fn scale(&self) -> u64 {
        self.base_scale * self.on().filter_map(|(_, kind)| kind.time_scale).product::<u64>()
    }

    pub fn talents(&self) -> impl Iterator<Item = &Held> {
        self.on().filter(|(_, kind)| kind.is_talent).map(|(held, _)| held)
    }

    pub fn cost(&self) -> f32 {
        self.talents().fold(30.0, |cost, _| cost / 2.0)
    }

    pub fn charges(&self) -> u32 {
        (2 + self.talents().count() as u32).saturating_sub(self.recharge.div_ceil(9) as u32)
    }

    pub fn reduce_cooldown(&mut self, count: u64) {
        self.recharge = self.recharge.saturating_sub(count);
        self.forget_head_start();
    }

    fn forget_head_start(&mut self) {
        self.head_start *= u64::from(self.head_start < self.scale());
    }

    /// What is left of a loss of health.
    fn intercept(&mut self, mut loss: f32) -> f32 {
        for turn in [Intercepts::Halves, Intercepts::Absorbs] {
            for nth in 0..self.effects.len() {
                if loss == 0.0
                    || KINDS[self.effects[nth].kind].intercepts != Some(turn)
                    || !self.is_on(&self.effects[nth])
                {
                    continue;
                }
                let held = &mut self.effects[nth];
                if turn == Intercepts::Halves {
                    (loss, held.stacks) = (loss / 2.0, held.stacks - 1);
                } else {
                    let taken = held.amount.clamp(0.0, loss);
                    (loss, held.amount) = (loss - taken, held.amount - taken);
                    held.stacks = (held.amount > 0.0).into();
                }
            }
        }
        loss
    }

    pub fn remove_stacks(&mut self, nth: usize, count: u32) {
        self.effects[nth].stacks = self.effects[nth].stacks.saturating_sub(count);
        self.effects.retain(|held| held.stacks > 0);
    }
}

impl Model {
    pub fn new() -> Self {
        let actor = Actor {
            bases: [100.0, 100.0, 16.0, 8.0],
            loose: vec![],
            effects: vec![],
            recharge: 0,
            head_start: 0,
            base_scale: 1,
        };
        Self([actor.clone(), actor])
    }

    pub fn base(&self, who: usize, attribute: Attribute) -> f32 {
        self.0[who].bases[index(attribute)]
    }

    fn clamp(&self, who: usize, attribute: Attribute, value: f32) -> f32 {
        match index(attribute) {
            0 => value.clamp(0.0, self.value(who, Stats::MAX_HEALTH)),
            1 => value.max(1.0),
            2 => value.clamp(0.0, 4096.0),
            _ => value,
        }
    }

    fn amount(&self, held: &Held, amount: Amount) -> f32 {
        match amount {
            Amount::Fixed(amount) => amount,
            Amount::Field => held.amount,
            Amount::FieldPlus(more) => held.amount + more,
            Amount::SourcePower => self.value(held.source, Stats::POWER),
        }
    }

    pub fn value(&self, who: usize, attribute: Attribute) -> f32 {
        let actor = &self.0[who];
        let (mut sum, mut percent, mut factor, mut last) =
            (f64::from(self.base(who, attribute)), 100.0, 1.0, 0.0);
        let mut replaced = None;
        for (held, kind) in actor.on() {
            let counts = kind.period.is_none() && kind.when.is_none_or(|tag| actor.count(tag) > 0);
            for &(_, operation, amount) in
                kind.modifiers.iter().filter(|modifier| counts && modifier.0 == attribute)
            {
                let amount = f64::from(self.amount(held, amount));
                for _ in 0..held.stacks {
                    match operation {
                        Operation::Add => sum += amount,
                        Operation::AddPercent => percent += amount,
                        Operation::AddFinal => last += amount,
                        Operation::Multiply => factor *= amount,
                        Operation::Divide => factor /= amount,
                        _ => replaced = Some(amount),
                    }
                }
            }
        }
        self.clamp(who, attribute, replaced.unwrap_or(sum * percent / 100.0 * factor + last) as f32)
    }

    pub fn set_base(&mut self, who: usize, attribute: Attribute, base: f32) {
        self.0[who].bases[index(attribute)] = self.clamp(who, attribute, base);
    }

    /// Call it after every change.
    pub fn settle(&mut self) {
        for who in 0..2 {
            let before = self.0[who].clone();
            self.0[who].effects.retain(|held| {
                held.stacks > 0
                    && KINDS[held.kind].removed_by.is_none_or(|tag| before.count(tag) == 0)
            });
            self.set_base(who, Stats::HEALTH, self.base(who, Stats::HEALTH));
        }
    }

    fn hit(&mut self, who: usize, held: &Held) {
        for &(attribute, operation, amount) in KINDS[held.kind].modifiers {
            let (base, amount) = (self.base(who, attribute), self.amount(held, amount));
            let adds = operation == Operation::Add;
            let change = if adds { amount * held.stacks as f32 } else { base * amount - base };
            let change = if change < 0.0 { -self.0[who].intercept(-change) } else { change };
            self.set_base(who, attribute, base + change);
        }
    }

    /// Says whether the effect was taken.
    pub fn apply(&mut self, who: usize, source: usize, kind: usize, amount: f32) -> bool {
        let (rules, actor) = (&KINDS[kind], &mut self.0[who]);
        if rules.harms && actor.on().any(|(_, other)| other.wards)
            || rules.removed_by.is_some_and(|tag| actor.count(tag) > 0)
        {
            return false;
        }
        let new = Held {
            kind,
            source,
            amount,
            stacks: 1,
            left: duration(rules),
            freezes: 0,
            until_hit: rules.period,
        };
        let joins = |old: &&mut Held| {
            old.kind == kind
                && rules.stack.is_some_and(|stack| !stack.by_source || old.source == source)
        };
        match actor.effects.iter_mut().find(joins).zip(rules.stack) {
            Some((old, stack)) if stack.denies && old.stacks == stack.limit => return false,
            Some((old, stack)) => {
                let Held { left, until_hit, .. } =
                    if stack.keeps_timers { old.clone() } else { new.clone() };
                let left = left.zip(old.left).map(|(new, old)| match stack.keeps_longer {
                    true => new.max(old),
                    false => new + old.min(stack.carries),
                });
                let (stacks, freezes) = (stack.limit.min(old.stacks + 1), old.freezes);
                *old = Held { stacks, left, freezes, until_hit, ..new };
            }
            None if rules.lasts == Lasts::Instant => self.hit(who, &new),
            None => actor.effects.push(new),
        }
        true
    }

    /// Says whether the ability started.
    pub fn lunge(&mut self, who: usize) -> bool {
        let (actor, health) = (&self.0[who], self.base(who, Stats::HEALTH));
        let cost = actor.cost();
        let can = actor.charges() > 0 && health >= cost && actor.count(tags::Status::Stunned) == 0;
        if can {
            self.0[who].recharge += 9 - std::mem::take(&mut self.0[who].head_start);
            self.set_base(who, Stats::HEALTH, health - cost);
        }
        can
    }

    /// Passes one turn of an actor's, or one tick: first the hits, then the expiries.
    pub fn pass(&mut self, who: usize, turn: bool) {
        let scale = self.0[who].scale();
        let passed = |held: &Held| match &KINDS[held.kind] {
            Kind { lasts: Lasts::Turns(_), .. } => u64::from(turn),
            _ if turn => 0,
            Kind { time_scale: Some(_), .. } => 1,
            _ => scale,
        };
        for nth in 0..self.0[who].effects.len() {
            let held = self.0[who].effects[nth].clone();
            let Some(mut until_hit) = held.until_hit else { continue };
            let life = held.left.filter(|_| held.freezes == 0).unwrap_or(u64::MAX);
            for _ in 0..passed(&held).min(life) {
                until_hit -= 1;
                if until_hit == 0 {
                    until_hit = KINDS[held.kind].period.unwrap();
                    if self.0[who].is_on(&self.0[who].effects[nth]) {
                        self.hit(who, &held);
                    }
                }
            }
            self.0[who].effects[nth].until_hit = Some(until_hit);
        }
        let actor = &mut self.0[who];
        for held in actor.effects.iter_mut().filter(|held| held.freezes == 0 && held.stacks > 0) {
            held.shorten(passed(held));
        }
        if !turn {
            if actor.recharge + actor.head_start > 0 {
                actor.head_start += scale.saturating_sub(actor.recharge);
            }
            actor.reduce_cooldown(scale);
        }
        self.settle();
    }
}
