//! What a script asks to be spawned.

use super::grant::Grant;
use super::set::AbilitySet;
use crate::input::Activation;
use crate::time::Span;

/// The most spawns that a system holds at once. Spawns can make spawns only up to half of this, so
/// that a chain which runs away leaves room for the rest of the game.
pub const MAX_SPAWNS: usize = 1 << 16;
/// How long a chain of spawns making spawns may be.
pub const MAX_SPAWN_DEPTH: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Facing {
    AsMaker,
    Along([f32; 3]),
    Toward([f32; 3]),
}

/// A projectile, a zone or a summon, for [`spawn`](crate::AbilityContext::spawn). Any
/// [`AbilitySet`] converts into one.
#[derive(Clone, Debug)]
#[must_use]
pub struct SpawnSpec {
    pub(crate) set: AbilitySet,
    pub(crate) place: Option<[f32; 3]>,
    pub(crate) facing: Facing,
    pub(crate) life: Option<Span>,
    pub(crate) at_most: Option<u32>,
    pub(crate) has_body: bool,
    /// Whether it is made of one ability that nothing would start.
    pub(crate) never_starts: bool,
}

impl SpawnSpec {
    /// An actor with this set. It starts at its maker's eye, and aims as that does.
    pub fn new(set: AbilitySet) -> Self {
        Self {
            set,
            place: None,
            facing: Facing::AsMaker,
            life: None,
            at_most: None,
            has_body: false,
            never_starts: false,
        }
    }

    /// An actor with one ability, whose name is its kind. The ability must be `OnSpawn`, or have a
    /// trigger.
    pub fn of(ability: impl Into<Grant>) -> Self {
        let grant = ability.into();
        let def = grant.0.def;
        let never_starts = def.activation != Activation::OnSpawn && def.triggers.is_empty();
        Self { never_starts, ..Self::new(AbilitySet::new(def.ability.name()).with_ability(grant)) }
    }

    /// Starts it at this place.
    pub fn at(self, place: [f32; 3]) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Aims it along a direction of any length.
    pub fn along(self, direction: [f32; 3]) -> Self {
        Self { facing: Facing::Along(direction), ..self }
    }

    /// Aims it at a point.
    pub fn toward(self, point: [f32; 3]) -> Self {
        Self { facing: Facing::Toward(point), ..self }
    }

    /// Despawns it after `life` of its own time, at the latest.
    pub fn lasting(self, life: Span) -> Self {
        Self { life: Some(life), ..self }
    }

    /// Recalls the maker's oldest spawns of the same kind, so that it has no more than `count`.
    pub fn at_most(self, count: u32) -> Self {
        Self { at_most: Some(count), ..self }
    }

    /// Lets it be targeted, as a turret or a pet is. The game gives it a body, and may move that.
    pub fn with_body(self) -> Self {
        Self { has_body: true, ..self }
    }

    pub(crate) fn is_finite(&self) -> bool {
        let facing = match self.facing {
            Facing::AsMaker => None,
            Facing::Along(vector) | Facing::Toward(vector) => Some(vector),
        };
        self.place.into_iter().chain(facing).flatten().all(f32::is_finite)
    }
}

impl From<AbilitySet> for SpawnSpec {
    fn from(set: AbilitySet) -> Self {
        Self::new(set)
    }
}
