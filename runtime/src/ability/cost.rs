//! What abilities cost. Costs of one kind are summed, and all are paid or none.

use smallvec::SmallVec;

use crate::attribute::{Attribute, Cause, Write};
use crate::effect::{Amount, Lazy, Magnitude, MagnitudeError, Record, World};
use crate::event::{Price, Refusal};
use crate::id::data::StateMap;
use crate::id::{ActorId, GameData};
use crate::store::guard;
use crate::tag::Tag;

/// A kind of cost of the game's own, paid from an actor's state.
pub trait Currency: 'static {
    /// What a refusal calls it. Costs with the same name are summed.
    const NAME: &'static str;

    /// The per-actor state that holds it. An actor without one has the default.
    type Purse: GameData + Default;

    /// How much can be spent.
    fn balance(purse: &Self::Purse) -> f32;

    /// Takes `amount`, which is at most the balance.
    fn spend(purse: &mut Self::Purse, amount: f32);
}

#[derive(Debug)]
struct CurrencyOps {
    balance: fn(&StateMap) -> f32,
    spend: fn(&mut StateMap, f32),
}

/// One cost of an ability. [`spend`] and its siblings make one.
#[derive(Clone, Copy, Debug)]
pub struct Cost<A = Magnitude> {
    pub(crate) price: Price,
    pub(crate) amount: A,
    ops: Option<&'static CurrencyOps>,
    pub(super) on_hit: bool,
}

/// Takes from an attribute's base, which may not go below its minimum or below zero.
pub const fn spend<A: Amount>(attribute: Attribute, amount: A) -> Cost<A> {
    Cost::new(Price::Attribute(attribute), amount)
}

/// Takes from an attribute of the item that the ability was granted with, such as a magazine.
pub const fn spend_item<A: Amount>(attribute: Attribute, amount: A) -> Cost<A> {
    Cost::new(Price::ItemAttribute(attribute), amount)
}

/// Takes stacks of a tag that the game added to the owner. The amount is rounded up.
pub const fn spend_tag<A: Amount>(tag: Tag, stacks: A) -> Cost<A> {
    Cost::new(Price::Tag(tag), stacks)
}

/// Takes stacks of a tag that the game added to the ability's item. The amount is rounded up.
pub const fn spend_item_tag<A: Amount>(tag: Tag, stacks: A) -> Cost<A> {
    Cost::new(Price::ItemTag(tag), stacks)
}

/// Takes from a currency of the game's own, named by its value: `spend_currency(Gold, 5.0)`.
pub const fn spend_currency<C: Currency, A: Amount>(currency: C, amount: A) -> Cost<A> {
    std::mem::forget(currency);
    let ops = &CurrencyOps {
        balance: |state| state.get().map_or_else(|| C::balance(&C::Purse::default()), C::balance),
        spend: |state, amount| C::spend(state.get_or_insert_with(C::Purse::default), amount),
    };
    Cost { ops: Some(ops), ..Cost::new(Price::Currency(C::NAME), amount) }
}

impl<A: Amount> Cost<A> {
    const fn new(price: Price, amount: A) -> Self {
        Self { price, amount, ops: None, on_hit: false }
    }

    setters! {
        /// It must be affordable as usual, but is paid only if the run's targeting finds an actor.
        on_hit() => on_hit = true;
    }

    pub(crate) const fn with_amount(self, amount: Magnitude) -> Cost {
        Cost { price: self.price, amount, ops: self.ops, on_hit: self.on_hit }
    }
}

/// The actor and the item that pay.
#[derive(Clone, Copy)]
pub(crate) struct Payer {
    pub(crate) actor: ActorId,
    pub(crate) item: Option<ActorId>,
}

impl Payer {
    #[inline]
    fn holder(self, price: Price) -> Option<ActorId> {
        if matches!(price, Price::ItemAttribute(_) | Price::ItemTag(_)) {
            self.item
        } else {
            Some(self.actor)
        }
    }
}

/// An ability's costs, worked out.
#[derive(Default)]
pub(crate) struct Bill {
    costs: &'static [Cost],
    amounts: SmallVec<[f32; 4]>,
}

impl Bill {
    pub(super) fn new<'a>(
        costs: &'static [Cost],
        cx: impl Lazy<'a>,
    ) -> Result<Self, MagnitudeError> {
        let mut amounts = SmallVec::new();
        for cost in costs {
            amounts.push(cost.amount.value(cx)?.max(0.0));
        }
        Ok(Self { costs, amounts })
    }

    /// Changes the sum of each kind. Its costs keep their shares of it.
    pub(super) fn modify(&mut self, change: impl Fn(Price, f32) -> f32) {
        for (first, &Cost { price, .. }) in self.costs.iter().enumerate() {
            let Some(old) = self.total_from(first) else { continue };
            let new = change(price, old).max(0.0);
            let lines = self.costs.iter().zip(&mut self.amounts).enumerate();
            for (at, (_, amount)) in
                lines.filter(|(_, (cost, _))| cost.price == price && new != old)
            {
                *amount = new * if old == 0.0 { f32::from(at == first) } else { *amount / old };
            }
        }
    }

    /// Rounds stacks of tags up.
    pub(super) fn round(&mut self) {
        for (cost, amount) in self.costs.iter().zip(&mut self.amounts) {
            if matches!(cost.price, Price::Tag(_) | Price::ItemTag(_)) {
                // Four fifths of 5 must not come to 5 by a rounding error.
                *amount = (*amount * (1.0 - 2.0 * f32::EPSILON)).ceil().max(amount.floor());
            }
        }
    }

    fn lines(&self) -> impl Iterator<Item = (&'static Cost, f32)> {
        self.costs.iter().zip(self.amounts.iter().copied())
    }

    /// The first cost of each kind, with the sum of that kind.
    pub(crate) fn totals(&self) -> impl Iterator<Item = (&'static Cost, f32)> {
        self.costs
            .iter()
            .enumerate()
            .filter_map(|(index, cost)| Some((cost, self.total_from(index)?)))
    }

    /// The sum of a cost's kind, unless an earlier cost is of that kind.
    fn total_from(&self, index: usize) -> Option<f32> {
        let is_alike = |cost: &Cost| cost.price == self.costs[index].price;
        let alike = self.lines().filter(|(cost, _)| is_alike(cost));
        (!self.costs[..index].iter().any(is_alike)).then(|| alike.map(|line| line.1).sum())
    }

    #[inline]
    pub(crate) fn has_on_hit(&self) -> bool {
        self.costs.iter().any(|cost| cost.on_hit)
    }
}

impl<R: Record> World<R> {
    /// How much of a cost's kind can be spent.
    pub(super) fn balance(&self, payer: Payer, cost: &Cost) -> Result<f32, Refusal> {
        let Some(record) = payer.holder(cost.price).and_then(|holder| self.actors.get(holder).ok())
        else {
            return Ok(0.0);
        };
        let body = record.body();
        Ok(match (cost.price, cost.ops) {
            (Price::Attribute(attribute) | Price::ItemAttribute(attribute), _) => {
                body.attributes.spendable(attribute)
            }
            (Price::Tag(tag) | Price::ItemTag(tag), _) => body.tags.loose(tag) as f32,
            (_, Some(ops)) => guard(|| (ops.balance)(record.state())).map_err(Refusal::panicked)?,
            (_, None) => 0.0,
        })
    }

    /// Pays the costs that depend on a hit, or else all the others. They have been checked, so
    /// the only error is the message of a currency that panicked.
    pub(super) fn pay(&mut self, payer: Payer, bill: &Bill, on_hit: bool) -> Result<(), Box<str>> {
        let mut outcome = Ok(());
        for (cost, amount) in bill.lines() {
            let is_due = cost.on_hit == on_hit && amount > 0.0;
            let Some(holder) = payer.holder(cost.price).filter(|_| is_due) else { continue };
            if let Price::Attribute(attribute) | Price::ItemAttribute(attribute) = cost.price {
                let cause =
                    Cause { source: Some(payer.actor), unstoppable: true, ..Cause::default() };
                // Only a cost paid late, on a hit, can find its item gone; it then costs nothing.
                self.write(holder, attribute, cause, Write::add(-amount)).ok();
            } else {
                outcome = outcome.and(self.pay_tag_or_currency(holder, cost, amount));
            }
        }
        outcome
    }

    /// Pays in stacks of a tag, or in a currency.
    fn pay_tag_or_currency(
        &mut self,
        holder: ActorId,
        cost: &Cost,
        amount: f32,
    ) -> Result<(), Box<str>> {
        let Ok(record) = self.actors.edit(holder) else { return Ok(()) };
        if let Price::Tag(tag) | Price::ItemTag(tag) = cost.price {
            let tags = &mut record.body_mut().tags;
            tags.remove_loose(tag, amount as u32, self.events.tag_changes(holder));
        }
        cost.ops.map_or(Ok(()), |ops| guard(|| (ops.spend)(record.state_mut(), amount)))
    }
}
