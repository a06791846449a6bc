//! The declarations that the tests share.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy_prowess::Pose;
use bevy_prowess::prelude::*;
use serde::{Deserialize, Serialize};

#[gameplay_tags]
pub(crate) mod tags {
    enum Input {
        Move,
        Jab,
        Charge,
        Snipe,
        Blink,
    }
    enum Status {
        Stunned,
        Burning,
    }
    mod Fx {
        enum Fire {
            Small,
        }
    }
    enum Action {
        Space,
    }
    enum Config {
        OnFoot,
    }
}

#[attributes]
pub(crate) struct Vitals {
    #[attribute(default = 100.0, min = 0.0)]
    pub(crate) health: f32,
    #[attribute(default = 0.0)]
    pub(crate) jabs: f32,
}

#[effect(duration = ticks(10), grants = [tags::Status::Burning], cues = [tags::Fx::Fire::Small])]
pub(crate) struct Burn;

#[effect(modifiers = [add(Vitals::HEALTH, -10.0)])]
pub(crate) struct Wound;

#[effect(modifiers = [add(Vitals::JABS, 1.0)])]
pub(crate) struct Count;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Jabbed;

/// Counts itself, and is over at once.
#[ability(input = tags::Input::Jab, blocked_by = [tags::Status::Stunned])]
pub(crate) struct Jab;

#[script]
impl Ability for Jab {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Count);
        cx.emit(Jabbed);
        Ok(())
    }
}

#[ability(input = tags::Input::Charge)]
pub(crate) struct Charge;

#[script]
impl Ability for Charge {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_release().await;
        Ok(())
    }
}

#[ability(input = tags::Input::Snipe)]
pub(crate) struct Snipe;

#[script]
impl Ability for Snipe {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let line = LineTrace::new(30.0).filter(Filter::enemies());
        let targets = cx.wait_target(line, Confirmation::UserConfirmed).await?;
        cx.apply(&targets, Wound);
        Ok(())
    }
}

/// Moves its actor 5 along Y, ten ticks after it starts.
#[ability(input = tags::Input::Blink, blocked_by = [tags::Status::Stunned])]
pub(crate) struct Blink;

#[script]
impl Ability for Blink {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(ticks(10)).await;
        cx.state_mut::<Pose>().translation[1] += 5.0;
        Ok(())
    }
}

#[game_data]
#[derive(Component, Copy, Debug, Default, PartialEq)]
pub(crate) struct Skin(pub(crate) u8);

pub(crate) fn walk(mut walkers: Query<(&InputAxes, &mut Transform)>) {
    for (axes, mut transform) in &mut walkers {
        transform.translation += axes.get(tags::Input::Move).extend(0.0) * 0.125;
    }
}

/// Whom an actor hunts.
#[game_data]
#[derive(Component, Debug, Default, PartialEq)]
pub(crate) struct Quarry(#[entities] pub(crate) Option<Bits>);

impl Quarry {
    pub(crate) fn new(entity: Entity) -> Self {
        Self(Some(Bits(entity)))
    }

    pub(crate) fn entity(&self) -> Entity {
        self.0.unwrap().0
    }
}

/// An `Entity` as Bevy's `serialize` feature writes it, which these tests are built without.
#[derive(Clone, Copy, Debug, PartialEq, MapEntities, Serialize, Deserialize)]
#[serde(into = "u64", from = "u64")]
pub(crate) struct Bits(#[entities] Entity);

impl From<Bits> for u64 {
    fn from(bits: Bits) -> Self {
        bits.0.to_bits()
    }
}

impl From<u64> for Bits {
    fn from(bits: u64) -> Self {
        Self(Entity::from_bits(bits))
    }
}
