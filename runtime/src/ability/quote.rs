//! Works out an ability's numbers, with the modifiers that effects put on them. Paying, views and
//! scripts all read them here.

use smallvec::SmallVec;

use super::caster::CasterRef;
use super::cost::Bill;
use super::definition::AbilityDef;
use super::granted::Granted;
use crate::effect::{Body, MagnitudeContext, Record, Stat};
use crate::event::{MagnitudeError, Price};
use crate::tag::Tag;
use crate::time::Length;

/// The most charges that modifiers can give an ability which declares fewer.
pub(crate) const MAX_CHARGES: u32 = 1024;

/// What a commit will take, worked out before anything changes.
#[derive(Default)]
pub(crate) struct Quote {
    pub(crate) bill: Bill,
    pub(super) cooldown: Option<Length>,
    pub(super) shared_cooldowns: SmallVec<[Length; 2]>,
}

impl Granted {
    /// What the owner's modifiers make of `base`. It is never negative.
    #[inline]
    fn modified(&self, body: &Body, stat: Stat, base: f32) -> f32 {
        body.modified(|it| it == stat, self.scope(), base).max(0.0)
    }

    #[inline]
    pub(crate) fn max_charges(&self, body: &Body) -> u32 {
        let declared = self.def.charges;
        match self.modified(body, Stat::Charges, declared as f32) {
            same if same == declared as f32 => declared,
            modified => (modified as u32).clamp(1, declared.max(MAX_CHARGES)),
        }
    }
}

impl AbilityDef {
    /// Whether a modifier of `stat` has anything of its to change.
    pub(crate) fn has(&self, stat: Stat) -> bool {
        match stat {
            Stat::Cost | Stat::CostIn(_) => self.cost.iter().any(|cost| changes(stat, cost.price)),
            Stat::Cooldown | Stat::Charges => self.cooldown.is_some(),
            Stat::Range => self.range.is_some(),
            Stat::Number(name) => self.numbers.iter().any(|number| number.name == name),
            Stat::Attribute(_) | Stat::TimeScale => false,
        }
    }
}

fn changes(stat: Stat, price: Price) -> bool {
    match (stat, price) {
        (Stat::CostIn(paid), Price::Attribute(it) | Price::ItemAttribute(it)) => paid == it,
        _ => stat == Stat::Cost,
    }
}

impl<'a, R: Record> CasterRef<'a, R> {
    fn context(self, grant: &'a Granted) -> MagnitudeContext<'a> {
        self.world.for_ability(self.body, grant.item, grant.level, grant.scope(), grant.numbers())
    }

    pub(crate) fn quote(self, grant: &'a Granted) -> Result<Quote, MagnitudeError> {
        let (cx, now) = (|| self.context(grant), self.world.now_for(self.body));
        let mut quote = Quote { bill: self.bill(grant)?, ..Quote::default() };
        quote.cooldown = self.cooldown_length(grant)?;
        for shared in grant.def.shared_cooldowns {
            quote.shared_cooldowns.push(shared.length.length(cx, 1.0, now)?);
        }
        Ok(quote)
    }

    fn bill(self, grant: &'a Granted) -> Result<Bill, MagnitudeError> {
        let mut bill = Bill::new(grant.def.cost, || self.context(grant))?;
        if self.body.has_scoped() {
            bill.modify(|price, total| {
                self.body.modified(|stat| changes(stat, price), grant.scope(), total)
            });
        }
        bill.round();
        Ok(bill)
    }

    /// What one charge would take at a recharge rate of 1.
    pub(crate) fn cooldown_length(
        self,
        grant: &'a Granted,
    ) -> Result<Option<Length>, MagnitudeError> {
        let Some(cooldown) = &grant.def.cooldown else { return Ok(None) };
        let now = self.world.now_for(self.body);
        let length = cooldown.length(|| self.context(grant), 1.0, now)?;
        Ok(Some(match self.body.has_scoped() {
            true => length.map_count(now.rate, |it| grant.modified(self.body, Stat::Cooldown, it)),
            false => length,
        }))
    }

    /// The grant's `range`, if it has one that can be worked out.
    pub(crate) fn range(self, grant: &'a Granted) -> Option<f32> {
        let base = self.context(grant).evaluate(grant.def.range.as_ref()?).ok()?;
        Some(grant.modified(self.body, Stat::Range, base))
    }

    pub(crate) fn number(self, grant: &'a Granted, name: Tag) -> Result<f32, MagnitudeError> {
        let declared = grant.def.numbers.iter().find(|number| number.name == name);
        let value = &declared.ok_or(MagnitudeError::MissingNumber(name))?.value;
        let base = self.context(grant).evaluate(value)?;
        Ok(self.body.modified(|it| it == Stat::Number(name), grant.scope(), base))
    }
}
