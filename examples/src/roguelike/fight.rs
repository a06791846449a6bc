//! A fight, one turn at a time.

use std::collections::VecDeque;

use prowess::Event;
use prowess::prelude::*;

use super::commentary;
use super::kit::{self, Creature, Dart, Loot, Strike, Wield};
use crate::Fallible;

/// Who takes part.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    /// The player.
    pub hero: ActorId,
    /// Weak, and acts twice a round.
    pub rat: ActorId,
    /// Strong, and acts once a round.
    pub ogre: ActorId,
}

/// What a creature is told to do. Only some orders cost a turn.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// Starts an ability.
    Use(AbilityRef),
    /// Moves the cursor to a creature.
    AimAt(ActorId),
    /// Accepts what the cursor is on.
    Confirm,
    /// Stops aiming.
    Cancel,
}

/// A system, a room, and whose turn it is.
#[derive(Clone, Debug)]
pub struct Fight {
    /// All that the rules change. It may be replaced between turns, as by a load.
    pub system: AbilitySystem,
    /// Who takes part.
    pub cast: Cast,
    /// What has happened, a line for each thing.
    pub timeline: Vec<String>,
    room: Sandbox,
    turn_order: VecDeque<ActorId>,
    /// The hero's first orders. After those the hero strikes, as the monsters always do.
    opening: VecDeque<Order>,
}

impl Fight {
    /// The fight at its start. The seed decides the loot.
    ///
    /// # Errors
    /// If the kit is unsound.
    pub fn new(seed: u64) -> Fallible<Self> {
        let (mut system, mut room) = (AbilitySystem::new(30).with_seed(seed), Sandbox::default());
        let mut enter = |set, team, place| -> Fallible<ActorId> {
            let creature = system.spawn();
            system.grant_set(creature, &set)?;
            room.place(creature, place);
            room.set_team(creature, Team(team));
            Ok(creature)
        };
        let hero = enter(kit::adventurer(), 1, [0.0, 0.0, 0.0])?;
        let rat = enter(kit::monster(14.0, 1.0), 2, [1.0, 0.0, 0.0])?;
        let ogre = enter(kit::monster(22.0, 3.0), 2, [-1.0, 0.0, 1.0])?;
        let opening = [
            Order::Use(Dart.into()),
            Order::AimAt(ogre),
            Order::Cancel,
            Order::Use(Dart.into()),
            Order::AimAt(rat),
            Order::Confirm,
            Order::Use(Loot.into()),
            Order::Use(Wield.into()),
            Order::Use(Dart.into()),
            Order::Use(Strike.into()),
            Order::Use(Dart.into()),
            Order::AimAt(ogre),
            Order::Confirm,
        ];
        let mut fight = Self {
            system,
            cast: Cast { hero, rat, ogre },
            timeline: Vec::new(),
            room,
            turn_order: [hero, rat, ogre, rat].into(),
            opening: opening.into(),
        };
        fight.respond()?;
        Ok(fight)
    }

    /// Whether the hero is dead, or all the monsters are.
    pub fn is_over(&self) -> bool {
        !self.system.contains(self.cast.hero) || self.system.actors().count() == 1
    }

    /// Plays the next creature's turn: its orders up to the first that costs one.
    ///
    /// # Errors
    /// If the fight is over, or the system reports a fault.
    pub fn take_turn(&mut self) -> Fallible {
        let next = self.turn_order.front().filter(|_| !self.is_over());
        let creature = *next.ok_or("the fight is over")?;
        self.turn_order.rotate_left(1);
        self.timeline.push(commentary::of_turn(&self.system, self.cast, creature));
        while creature == self.cast.hero
            && let Some(order) = self.opening.pop_front()
        {
            if self.give(creature, order)? {
                return Ok(());
            }
        }
        self.give(creature, Order::Use(Strike.into())).map(drop)
    }

    /// Gives a creature one order. If that commits an ability it ends the creature's turn, and
    /// returns true.
    ///
    /// # Errors
    /// If the creature is gone, or the system reports a fault.
    pub fn give(&mut self, creature: ActorId, order: Order) -> Fallible<bool> {
        match order {
            Order::Use(ability) => {
                if let Err(refusal) = self.system.activate(creature, ability, &self.room) {
                    self.timeline.push(format!("  cannot use {ability}: {refusal}"));
                }
            }
            Order::AimAt(other) => {
                let place = self.room.position_of(other).ok_or("there is no one there")?;
                self.room.aim_at(creature, place);
            }
            Order::Confirm => self.system.confirm(creature)?,
            Order::Cancel => self.system.cancel_targeting(creature)?,
        }
        self.system.step(&self.room);
        self.timeline.extend(commentary::of_order(&self.system, self.cast, creature, order));
        let committed = self.respond()?;
        if committed {
            self.system.end_turn(creature)?;
            self.system.settle(&self.room);
            self.respond()?;
        }
        Ok(committed)
    }

    /// Clears away the dead, leaves no event unread, and says whether an ability committed.
    fn respond(&mut self) -> Fallible<bool> {
        let (mut events, mut committed) = (Vec::new(), false);
        self.system.take_events(&mut events);
        while !events.is_empty() {
            for event in events.drain(..) {
                self.timeline.extend(commentary::of_event(self.cast, &event));
                match event {
                    Event::AbilityCommitted { .. } => committed = true,
                    Event::AttributeChanged { actor, attribute, new: 0.0, .. }
                        if attribute == Creature::LIFE =>
                    {
                        self.system.despawn(actor)?;
                        self.room.remove(actor);
                        self.turn_order.retain(|&creature| creature != actor);
                    }
                    Event::Fault { fault, .. } => return Err(fault.into()),
                    _ => {}
                }
            }
            self.system.take_events(&mut events);
        }
        Ok(committed)
    }
}
