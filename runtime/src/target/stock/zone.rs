//! A volume that says who enters and who leaves.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::id::ActorId;
use crate::target::claim::require;
use crate::target::scene::{Nearby, is_size};
use crate::target::vector::{Vector, is_finite};
use crate::target::{
    Filter, Producer, Scene, SeriesKind, TargetData, TargetError, Targeter, Verdict,
};
use crate::time::Span;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Center {
    Owner,
    Point(Vector),
    Actor(ActorId),
}

/// A ball that gives a result whenever actors enter it or leave it. Use it in a loop, under
/// [`CustomMulti`](crate::target::Confirmation::CustomMulti).
///
/// A result's [`actors`](TargetData::actors) have entered, and its [`left`](TargetData::left) have
/// left. An actor also leaves when it loses its avatar, is despawned, goes out of sight or stops
/// passing the filter. When the zone is over everyone leaves, and the next wait gives
/// [`TargetError::NoTarget`].
///
/// A wait keeps the radius that it was made with. To follow a range that may change, race the wait
/// against a timer with `or`: the next wait remembers who is inside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Zone {
    radius: f32,
    center: Center,
    life: Option<Span>,
    needs_sight: bool,
    filter: Filter,
}

impl Zone {
    /// A ball that follows the owner, for as long as the script waits on it. It is empty while the
    /// owner has no place.
    pub const fn new(radius: f32) -> Self {
        Self {
            radius,
            center: Center::Owner,
            life: None,
            needs_sight: true,
            filter: Filter::others(),
        }
    }

    /// Puts it at a fixed place.
    pub fn at(self, center: [f32; 3]) -> Self {
        Self { center: Center::Point(center), ..self }
    }

    /// Has it follow another actor. It is over when that one is despawned, and empty while that one
    /// has no place.
    pub fn following(self, actor: ActorId) -> Self {
        Self { center: Center::Actor(actor), ..self }
    }

    /// Ends it after `life`, which cannot count turns.
    pub fn lasting(self, life: Span) -> Self {
        Self { life: Some(life), ..self }
    }

    /// Also takes actors behind scenery.
    pub fn through_walls(self) -> Self {
        Self { needs_sight: false, ..self }
    }

    /// Sets which actors count. By default, all but the owner.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    fn is_over(&self, scene: &Scene<'_>) -> Result<bool, TargetError> {
        let is_lost = matches!(self.center, Center::Actor(actor) if scene.tags(actor).is_none());
        Ok(self.life.map_or(Ok(false), |life| scene.has_lasted(life))? || is_lost)
    }

    fn center(&self, scene: &Scene<'_>) -> Result<Option<Vector>, TargetError> {
        match self.center {
            Center::Owner => Ok(scene.position_of(scene.actor)),
            Center::Point(it) => {
                require(is_finite(&it), TargetError::InvalidNumber).map(|()| Some(it))
            }
            Center::Actor(actor) => Ok(scene.position_of(actor)),
        }
    }
}

impl Targeter for Zone {
    const __SERIES: SeriesKind = SeriesKind::Occupants;

    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        require(is_size(self.radius), TargetError::InvalidNumber)?;
        let (is_over, mut nearby) = (self.is_over(scene)?, Nearby::new());
        if let Some(center) = self.center(scene)?.filter(|_| !is_over) {
            scene.find_nearby(center, self.radius, &self.filter, &mut nearby);
            nearby.retain(|&mut (_, actor, at)| {
                scene.roster.is_embodied(actor) && (!self.needs_sight || scene.in_sight(center, at))
            });
            targets.set_origin(center);
        }
        let mut inside: SmallVec<[ActorId; 32]> = nearby.iter().map(|&(_, it, _)| it).collect();
        targets.extend(inside.iter().copied().filter(|&actor| !scene.was_targeted(actor)));
        inside.sort_unstable();
        let earlier = scene.targeted.iter().copied();
        targets.left.extend(earlier.filter(|actor| inside.binary_search(actor).is_err()));
        match targets.is_empty() {
            false => Ok(Verdict::Confirm),
            true if is_over => Err(TargetError::NoTarget),
            true => Ok(Verdict::Searching),
        }
    }

    fn range(&self) -> f32 {
        self.radius
    }

    fn actor_filter(&self) -> &Filter {
        &self.filter
    }

    fn producer(&self) -> Producer {
        Producer::Server
    }

    fn is_autonomous(&self) -> bool {
        true
    }
}
