//! The rules at their plainest. Only bases, loose tags and countdowns are kept; tags, inhibition
//! and current values are worked out afresh whenever they are asked for.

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
    until_hit: Option<u64>,
}

#[derive(Clone)]
pub struct Actor {
    bases: [f32; 4],
    pub loose: Vec<Tag>,
    pub effects: Vec<Held>,
    /// The ticks until the ability has all its charges.
    pub recharge: u64,
}

pub struct Model(pub [Actor; 2]);

fn index(attribute: Attribute) -> usize {
    ATTRIBUTES.iter().position(|&known| known == attribute).unwrap()
}

fn duration(kind: &Kind) -> Option<u64> {
    if let Lasts::Ticks(count) | Lasts::Turns(count) = kind.lasts { Some(count) } else { None }
}

impl Actor {
    pub fn count(&self, tag: Tag) -> usize {
        let granted = self
            .effects
            .iter()
            .filter(|held| KINDS[held.kind].grants == Some(tag) && self.is_on(held));
        granted.count() + self.loose.iter().filter(|&&loose| loose == tag).count()
    }

    pub fn is_on(&self, held: &Held) -> bool {
        KINDS[held.kind].needs.is_none_or(|(tag, present)| (self.count(tag) > 0) == present)
    }

    pub fn on(&self) -> impl Iterator<Item = (&Held, &'static Kind)> {
        self.effects.iter().filter(|held| self.is_on(held)).map(|held| (held, &KINDS[held.kind]))
    }

    pub fn charges(&self) -> u32 {
        2 - self.recharge.div_ceil(9) as u32
    }

    pub fn remove_stacks(&mut self, nth: usize, count: u32) {
        self.effects[nth].stacks = self.effects[nth].stacks.saturating_sub(count);
        self.effects.retain(|held| held.stacks > 0);
    }
}

impl Model {
    pub fn new() -> Self {
        let actor =
            Actor { bases: [100.0, 100.0, 16.0, 8.0], loose: vec![], effects: vec![], recharge: 0 };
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
                KINDS[held.kind].removed_by.is_none_or(|tag| before.count(tag) == 0)
            });
            self.set_base(who, Stats::HEALTH, self.base(who, Stats::HEALTH));
        }
    }

    fn hit(&mut self, who: usize, held: &Held) {
        for &(attribute, operation, amount) in KINDS[held.kind].modifiers {
            let (base, amount) = (self.base(who, attribute), self.amount(held, amount));
            let adds = operation == Operation::Add;
            self.set_base(
                who,
                attribute,
                if adds { base + amount * held.stacks as f32 } else { base * amount },
            );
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
                *old = Held { stacks: stack.limit.min(old.stacks + 1), left, until_hit, ..new };
            }
            None if rules.lasts == Lasts::Instant => self.hit(who, &new),
            None => actor.effects.push(new),
        }
        true
    }

    /// Says whether the ability started.
    pub fn lunge(&mut self, who: usize) -> bool {
        let (actor, health) = (&self.0[who], self.base(who, Stats::HEALTH));
        let can = actor.charges() > 0 && health >= 30.0 && actor.count(tags::Status::Stunned) == 0;
        if can {
            self.0[who].recharge += 9;
            self.set_base(who, Stats::HEALTH, health - 30.0);
        }
        can
    }

    /// Passes one turn of an actor's, or one tick: first the hits, then the expiries.
    pub fn pass(&mut self, who: usize, turn: bool) {
        let on_clock = |held: &Held| matches!(KINDS[held.kind].lasts, Lasts::Turns(_)) == turn;
        for nth in 0..self.0[who].effects.len() {
            let held = self.0[who].effects[nth].clone();
            let Some(until_hit) = held.until_hit.filter(|_| on_clock(&held)) else { continue };
            if until_hit == 1 && self.0[who].is_on(&held) {
                self.hit(who, &held);
            }
            self.0[who].effects[nth].until_hit =
                if until_hit == 1 { KINDS[held.kind].period } else { Some(until_hit - 1) };
        }
        let actor = &mut self.0[who];
        for held in actor.effects.iter_mut().filter(|held| on_clock(held)) {
            let rules = &KINDS[held.kind];
            held.left = held.left.map(|left| left - 1);
            if held.left == Some(0) {
                held.stacks = if rules.stack.is_some_and(|stack| stack.drops_one) {
                    held.stacks - 1
                } else {
                    0
                };
                held.left = duration(rules);
            }
        }
        actor.effects.retain(|held| held.stacks > 0);
        actor.recharge = actor.recharge.saturating_sub(u64::from(!turn));
        self.settle();
    }
}
