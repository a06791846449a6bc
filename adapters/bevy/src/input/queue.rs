//! Holds input until a tick can take it. The system merges presses between two steps, so a second
//! press of one input waits here for the tick after.

use std::collections::VecDeque;

use prowess::input::AxisValue;
use prowess::tag::Tag;
use prowess::{AbilitySystem, ActorId};

/// An actor's backlog past which presses are dropped. It is seconds of the fastest tapping.
const MAX_QUEUED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    Press(Tag),
    Release(Tag),
    Action(Tag, AxisValue),
    Confirm,
    Cancel,
}

/// What an order is about. Inputs and actions are apart, even if they share a tag.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Input(Tag),
    Action(Tag),
    Aiming,
}

impl Order {
    fn subject(self) -> Subject {
        match self {
            Self::Press(tag) | Self::Release(tag) => Subject::Input(tag),
            Self::Action(tag, _) => Subject::Action(tag),
            Self::Confirm | Self::Cancel => Subject::Aiming,
        }
    }

    fn is_release(self) -> bool {
        match self {
            Self::Release(_) => true,
            Self::Action(_, value) => value.is_at_rest(),
            _ => false,
        }
    }

    /// It can only fail if the actor is gone, and then the order no longer matters.
    fn give(self, system: &mut AbilitySystem, actor: ActorId) {
        match self {
            Self::Press(input) => _ = system.press(actor, input),
            Self::Release(input) => _ = system.release(actor, input),
            Self::Action(action, value) => _ = system.set_action(actor, action, value),
            Self::Confirm => _ = system.confirm(actor),
            Self::Cancel => _ = system.cancel_targeting(actor),
        }
    }
}

#[derive(Default)]
struct Backlog {
    actor: Option<ActorId>,
    orders: VecDeque<Order>,
    /// How many of them were given before this frame.
    older: usize,
}

impl Backlog {
    /// Keeps only the releases from `start` on, and says whether there was anything else.
    fn drop_presses_from(&mut self, start: usize) -> bool {
        let later = self.orders.split_off(start);
        let has_presses = later.iter().any(|order| !order.is_release());
        for release in later.into_iter().filter(|order| order.is_release()) {
            let last = self.orders.iter().rfind(|queued| queued.subject() == release.subject());
            // Repeats would let a long pause fill the queue.
            if !last.is_some_and(|last| last.is_release()) {
                self.orders.push_back(release);
            }
        }
        self.older = self.older.min(start);
        has_presses
    }
}

#[derive(Default)]
pub(crate) struct InputQueue {
    /// By the actor's index.
    backlogs: Vec<Backlog>,
    /// The indexes of those that have an actor.
    waiting: Vec<usize>,
    pressed: Vec<Subject>,
    /// Whether a pause has dropped anything since the devices were last read.
    pub(super) has_dropped: bool,
}

impl InputQueue {
    pub(crate) fn push(&mut self, actor: ActorId, order: Order) {
        if self.backlogs.len() <= actor.index() {
            self.backlogs.resize_with(actor.index() + 1, Backlog::default);
        }
        let Backlog { actor: owner, orders, older } = &mut self.backlogs[actor.index()];
        match owner.replace(actor) {
            None => self.waiting.push(actor.index()),
            Some(previous) if previous != actor => {
                orders.clear();
                *older = 0;
            }
            Some(_) => {}
        }
        let is_full = orders.len() >= MAX_QUEUED;
        match orders.iter_mut().rfind(|queued| queued.subject() == order.subject()) {
            Some(last) if last.is_release() && order.is_release() => {}
            // A stick that moves on is not pressed again.
            Some(last @ Order::Action(..)) if !last.is_release() && !order.is_release() => {
                *last = order
            }
            _ if is_full && !order.is_release() => {}
            _ => orders.push_back(order),
        }
    }

    /// Gives each actor as much of its backlog as one tick can tell apart.
    pub(crate) fn deliver(&mut self, system: &mut AbilitySystem) {
        self.waiting.retain(|&index| {
            let Backlog { actor: owner, orders, older } = &mut self.backlogs[index];
            let Some(actor) = *owner else { return false };
            self.pressed.clear();
            while let Some(&order) = orders.front() {
                let must_wait = match order.subject() {
                    // An answer reaches only waits that are open, and a press may be opening one.
                    Subject::Aiming => !self.pressed.is_empty() && !system.is_aiming(actor),
                    _ => false,
                };
                if !order.is_release() {
                    if must_wait || self.pressed.contains(&order.subject()) {
                        return true;
                    }
                    self.pressed.push(order.subject());
                }
                order.give(system, actor);
                orders.pop_front();
                *older = older.saturating_sub(1);
            }
            *owner = None;
            false
        });
    }

    /// Drops this frame's presses if it ends in a pause.
    pub(super) fn end_frame(&mut self, is_paused: bool) {
        for &index in &self.waiting {
            let backlog = &mut self.backlogs[index];
            self.has_dropped |= is_paused && backlog.drop_presses_from(backlog.older);
            backlog.older = backlog.orders.len();
        }
    }

    pub(super) fn drop_presses(&mut self) {
        for &index in &self.waiting {
            self.has_dropped |= self.backlogs[index].drop_presses_from(0);
        }
    }

    /// Every order that waits, as [`push`](Self::push) would need them to fill the queue again.
    pub(crate) fn orders(&self) -> impl Iterator<Item = (ActorId, Order)> {
        self.waiting.iter().map(|&index| &self.backlogs[index]).flat_map(|backlog| {
            backlog.orders.iter().filter_map(|&order| Some((backlog.actor?, order)))
        })
    }

    /// Whether an input will be down once the actor's backlog is delivered, if that changes it.
    pub(crate) fn will_hold(&self, actor: ActorId, input: Tag) -> Option<bool> {
        let backlog = self.backlogs.get(actor.index()).filter(|it| it.actor == Some(actor))?;
        let last = backlog.orders.iter().rfind(|order| order.subject() == Subject::Input(input))?;
        Some(!last.is_release())
    }

    pub(crate) fn clear(&mut self) {
        self.waiting.drain(..).for_each(|index| self.backlogs[index] = Backlog::default());
    }
}
