//! Who fights: the heroes and the classes of bot, which differ only in their numbers.

use std::fmt;

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::abilities::{Dash, Die, Fire, Heal};
use super::effects::{Recharge, Shield};
use super::grenade::Grenade;
use super::map::STARTS;
use super::tags::Side;

pub const RADIUS: f32 = 17.0;

#[attributes]
pub struct Stats {
    #[attribute(default = 100.0, min = 0.0, max = Self::MAX_HEALTH)]
    pub health: f32,
    #[attribute(default = 100.0, min = 1.0)]
    pub max_health: f32,
    #[attribute(default = 100.0, min = 0.0, max = 100.0)]
    pub energy: f32,
    #[attribute(min = 0.0)]
    pub speed: f32,
    /// Scales the damage that it deals.
    #[attribute(default = 1.0, min = 0.0)]
    pub power: f32,
    pub kills: f32,
    pub deaths: f32,
}

impl Stats {
    /// By how much an event changed health, if it did.
    pub fn health_change(event: &ActorEvent) -> Option<f32> {
        match event.kind {
            prowess::Event::AttributeChanged { attribute, old, new, .. } => {
                (attribute == Self::HEALTH).then_some(new - old)
            }
            _ => None,
        }
    }
}

#[game_data]
#[derive(Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    #[default]
    Hero,
    Turret,
    Gunner,
    Bomber,
}

#[game_data]
#[derive(Component, Copy, Debug, Default, PartialEq)]
pub struct Fighter {
    pub class: Class,
    /// Tells bots apart, and heroes. The host's hero is 0.
    pub number: u32,
}

impl Fighter {
    pub fn is_hero(self) -> bool {
        self.class == Class::Hero
    }

    /// Where a hero starts.
    pub fn start(self) -> Vec2 {
        STARTS[self.number as usize % STARTS.len()]
    }

    fn kit(self) -> AbilitySet {
        let (health, speed, power) = match self.class {
            Class::Hero => (150.0, 230.0, 1.0),
            Class::Turret => (80.0, 0.0, 0.8),
            Class::Gunner => (60.0, 135.0, 1.0),
            Class::Bomber => (110.0, 90.0, 0.6),
        };
        let stats = Stats { health, max_health: health, speed, power, ..Stats::default() };
        AbilitySet::new("Fighter")
            .with_attributes(stats)
            .with_effect(Recharge)
            .with_effect(Shield { seconds: if self.is_hero() { 3.0 } else { 0.8 } })
            .with_ability(Fire {
                warning: if self.is_hero() { 0.0 } else { 0.65 },
                bolts: self.class == Class::Turret,
            })
            .with_ability(Dash)
            .with_ability(Heal)
            .with_ability(Grenade { homing: self.is_hero() })
            .with_ability(Die { respawns: self.is_hero() })
    }

    pub fn spawn(self, place: Vec2, commands: &mut Commands) -> Entity {
        let transform = Transform::from_translation(place.extend(0.0));
        let side = if self.is_hero() { Side::Hero } else { Side::Bot };
        commands
            .spawn((Actor, self, transform, SyncTransform))
            .grant_set(self.kit())
            .add_tag(side)
            .id()
    }
}

impl fmt::Display for Fighter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            Class::Hero if self.number == 0 => write!(f, "Hero"),
            Class::Hero => write!(f, "Guest {}", self.number),
            class => write!(f, "{class:?} {}", self.number),
        }
    }
}

/// Adds what is not saved, whether the fighter was spawned here, loaded or sent by the server.
pub fn give_body(added: On<Insert, Fighter>, fighters: Query<&Fighter>, mut commands: Commands) {
    let Ok(fighter) = fighters.get(added.entity) else { return };
    // The bots are one team, and each hero another.
    let team = OnTeam(if fighter.is_hero() { fighter.number.saturating_add(1) } else { 0 });
    commands
        .entity(added.entity)
        .insert((team, Hurtbox::new(RADIUS + 3.0), Name::new(fighter.to_string())))
        .insert_if_new(InputAxes::default());
}

/// Whom a fighter can hit.
pub fn foes() -> Filter {
    Filter::enemies().without(super::tags::Status::Down::Dead)
}
