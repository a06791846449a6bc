//! Bots play as the hero does: with two axes and four buttons. They remember nothing, so a loaded
//! game goes on as the saved one did.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::rules::abilities::{Fire, GUN_RANGE};
use crate::rules::fighter::{Class, Fighter, Stats};
use crate::rules::grenade::THROW_RANGE;
use crate::rules::tags::{Input, Status};
use crate::rules::{TICK_RATE, map};

/// How near two bots stand before they make room.
const ELBOW_ROOM: f32 = 70.0;

pub fn think(
    mut abilities: Abilities,
    fighters: Query<(Entity, &Fighter, &Transform)>,
    mut sticks: Query<&mut InputAxes>,
) {
    for (entity, &fighter, transform) in fighters.iter().filter(|(_, it, _)| !it.is_hero()) {
        let Ok(mut axes) = sticks.get_mut(entity) else { continue };
        let place = transform.translation.truncate();
        // The nearest hero, and a living one if there is any.
        let heroes = fighters.iter().filter(|(_, it, _)| it.is_hero()).map(|(hero, it, at)| {
            let distance = at.translation.truncate().distance(place) as u32;
            ((abilities.has_tag(hero, Status::Down::Dead), distance, it.number), at)
        });
        let Some(((is_dead, ..), target)) = heroes.min_by_key(|&(rank, _)| rank) else { return };
        let value = |attribute| abilities.value(entity, attribute).unwrap_or(0.0);
        let bot = Bot {
            fighter,
            place,
            to_hero: target.translation.truncate() - place,
            is_wounded: value(Stats::HEALTH) < value(Stats::MAX_HEALTH) / 2.0,
            // Each keeps its own time, or they would all act at once.
            clock: abilities.system().tick() + u64::from(fighter.number) * 47,
        };
        let crowding: Vec2 = fighters
            .iter()
            .map(|(_, _, other)| place - other.translation.truncate())
            .filter(|away| away.length() < ELBOW_ROOM)
            .map(Vec2::normalize_or_zero)
            .sum();
        axes.set(Input::Move, (bot.heading() + crowding).normalize_or_zero());

        // The aim stays where it was during the warning, which is what lets the hero dodge.
        if abilities.is_running(entity, Fire) {
            abilities.release(entity, Input::Fire).ok();
            continue;
        }
        axes.set(Input::Cursor, bot.to_hero / THROW_RANGE);
        if abilities.has_tag(entity, Status::Busy::Aiming) {
            abilities.confirm(entity).ok();
        } else if let Some(button) = bot.button().filter(|_| !is_dead) {
            abilities.press(entity, button).and_then(|()| abilities.release(entity, button)).ok();
        }
    }
}

struct Bot {
    fighter: Fighter,
    place: Vec2,
    to_hero: Vec2,
    is_wounded: bool,
    clock: u64,
}

impl Bot {
    fn every(&self, seconds: f32) -> bool {
        self.clock.is_multiple_of((seconds * TICK_RATE as f32) as u64)
    }

    fn sees_hero(&self) -> bool {
        Dir2::new_and_length(self.to_hero).is_ok_and(|(direction, distance)| {
            map::clear_distance(self.place, direction, GUN_RANGE) >= distance
        })
    }

    /// Circles the hero at the distance that its class likes.
    fn heading(&self) -> Vec2 {
        let liked = if self.fighter.class == Class::Bomber { 310.0 } else { 210.0 };
        let (towards, distance) = self.to_hero.normalize_and_length();
        let clockwise = (self.clock / u64::from(3 * TICK_RATE)).is_multiple_of(2);
        let sideways = if clockwise { towards.perp() } else { -towards.perp() };
        towards * ((distance - liked) / 60.0).clamp(-1.0, 1.0) + sideways * 0.8
    }

    fn button(&self) -> Option<Tag> {
        let can_throw = self.to_hero.length() < THROW_RANGE;
        match self.fighter.class {
            Class::Gunner if self.is_wounded && self.every(1.1) => Some(Input::Dash),
            Class::Gunner | Class::Bomber if self.is_wounded && self.every(2.3) => {
                Some(Input::Heal)
            }
            Class::Bomber if can_throw && self.every(2.1) => Some(Input::Grenade),
            Class::Bomber => (self.every(3.7) && self.sees_hero()).then_some(Input::Fire),
            _ => (self.every(1.7) && self.sees_hero()).then_some(Input::Fire),
        }
    }
}
