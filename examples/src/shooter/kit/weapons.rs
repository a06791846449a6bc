//! Guns, which are items with magazines of their own, and the bow.

use prowess::prelude::*;

use super::Damage;
use super::tags::{Action, Fx, Input, Reason, Status, Stock};

/// A gun's numbers. The default is the rifle.
#[attributes]
pub struct Gun {
    /// What is left in the magazine.
    #[attribute(default = 20.0, min = 0.0, max = Self::CAPACITY)]
    pub rounds: f32,
    /// The size of the magazine.
    #[attribute(default = 20.0)]
    pub capacity: f32,
    /// The rate of fire.
    #[attribute(default = 650.0, min = 1.0)]
    pub rounds_a_minute: f32,
    /// For each pellet.
    #[attribute(default = 9.0)]
    pub damage: f32,
    /// How many a round holds.
    #[attribute(default = 1.0, min = 1.0)]
    pub pellets: f32,
    /// How far a pellet can stray, in degrees.
    #[attribute(default = 3.5, min = 0.0)]
    pub spread: f32,
}

impl Gun {
    /// Slow, wide and deadly up close.
    pub const SHOTGUN: Self = Self {
        rounds: 2.0,
        capacity: 2.0,
        rounds_a_minute: 80.0,
        damage: 6.0,
        pellets: 6.0,
        spread: 9.0,
    };
}

/// Fires the gun for as long as the trigger is held.
#[ability(
    input = Input::Fire,
    activation = Activation::WhileInputActive,
    tags = [Action::Attack],
    blocked_by = [Status::Reloading],
    cost = [spend_item(Gun::ROUNDS, 1.0)],
    range = 40.0,
    manual_commit,
)]
pub struct Shoot;

#[script]
impl Ability for Shoot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.commit()?;
            cx.cue(Fx::Muzzle);
            let round = LineTrace::new(cx.range())
                .spread(cx.item_value(Gun::SPREAD))
                .pellets(cx.item_value(Gun::PELLETS) as u8)
                .filter(Filter::enemies());
            let struck = cx.wait_target(round, Confirmation::Instant).await?;
            for pellet in struck.hits() {
                cx.apply(pellet, Damage { amount: cx.item_value(Gun::DAMAGE) });
            }
            cx.every(per_minute(cx.item_value(Gun::ROUNDS_A_MINUTE))).await;
            if !cx.is_held() {
                return Ok(());
            }
        }
    }
}

/// Fills a gun's magazine.
#[effect(modifiers = [set_to(Gun::ROUNDS, of_target(Gun::CAPACITY))])]
pub struct Refill;

/// Takes a second and a half, and gives nothing if it is cut short.
#[ability(input = Input::Reload, grants = [Status::Reloading], cancels = [Action::Attack])]
pub struct Reload;

#[script]
impl Ability for Reload {
    fn can_activate(&self, cx: &CheckContext<'_>) -> Result<(), Tag> {
        let is_full = cx.item_value(Gun::ROUNDS) == cx.item_value(Gun::CAPACITY);
        if is_full { Err(Reason::MagazineFull) } else { Ok(()) }
    }

    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(1.5)).labelled(Status::Reloading).await;
        cx.apply(cx.item(), Refill);
        Ok(())
    }
}

/// Hold to draw, for up to a second, and release to shoot. A mere twitch keeps the arrow.
#[ability(
    input = Input::Bow,
    tags = [Action::Attack],
    grants = [Status::Drawing],
    cost = [spend_tag(Stock::Arrows, 1.0)],
    range = 60.0,
    manual_commit,
)]
pub struct Bow;

#[script]
impl Ability for Bow {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(1.0)).labelled(Status::Drawing).or(cx.wait_release()).await;
        cx.wait_release().await;
        let draw = cx.elapsed().secs().min(1.0);
        if draw < 0.2 {
            return Err(Abort::Cancelled);
        }
        cx.commit()?;
        let arrow = LineTrace::new(cx.range() * draw).filter(Filter::enemies());
        let struck = cx.wait_target(arrow, Confirmation::Instant).await?;
        cx.apply(&struck, Damage { amount: 60.0 * draw });
        Ok(())
    }
}
