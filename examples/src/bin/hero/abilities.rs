//! What the hero can do.

use prowess::prelude::*;

use crate::tags::{InputTag, Status};

/// What the abilities ask of the game.
#[derive(Clone)]
pub(crate) enum Deed {
    Wave,
    Shoot(Option<ActorId>),
    Explode(Vec<ActorId>),
}

#[ability(input = InputTag::Ability::Emote)]
struct Emote;

#[script]
impl Ability for Emote {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.emit(Deed::Wave);
        cx.wait(millis(500)).await;
        Ok(())
    }
}

#[ability(
    input = InputTag::Ability::Dash,
    grants = [Status::Dashing],
    blocked_by = [Status::Stunned],
)]
struct Dash;

#[script]
impl Ability for Dash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(millis(200)).await;
        Ok(())
    }
}

#[ability(
    input = InputTag::Ability::Fire,
    activation = Activation::WhileInputActive,
    blocked_by = [Status::Stunned],
)]
struct Fire;

#[script]
impl Ability for Fire {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let hit = cx.wait_target(LineTrace::new(50.0), Confirmation::Instant).await?;
        cx.emit(Deed::Shoot(hit.actor()));
        cx.wait(per_minute(400.0)).await;
        Ok(())
    }
}

#[ability(input = InputTag::Ability::Grenade, blocked_by = [Status::Stunned])]
struct Grenade;

#[script]
impl Ability for Grenade {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let spot = GroundPoint::new(20.0).area(3.0);
        let caught = cx.wait_target(spot, Confirmation::UserConfirmed).await?;
        cx.wait(millis(400)).await;
        cx.emit(Deed::Explode(caught.actors().collect()));
        Ok(())
    }
}

/// Granted once, to the player rather than the pawn, so it outlives a death.
pub(crate) fn hero_set() -> AbilitySet {
    AbilitySet::new("Hero")
        .with_ability(Emote)
        .with_ability(Dash)
        .with_ability(Fire)
        .with_ability(Grenade)
}
