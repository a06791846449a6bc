//! The dash, the grenade, the combo and the aura.

use prowess::prelude::*;
use prowess::target::Attitude;

use super::tags::{Action, Anim, Fx, Input, Marker, Stock};
use super::{Damage, Heal};

/// Where a body is and how it moves. The system keeps it, so it is saved and rolled back.
#[game_data]
#[derive(Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Where it is.
    pub position: [f32; 3],
    /// Where it faces, at length 1.
    pub facing: [f32; 3],
    /// How fast it goes that way, in units a second.
    pub speed: f32,
}

impl Motion {
    /// The place that is `distance` in front of it.
    pub fn ahead(self, distance: f32) -> [f32; 3] {
        std::array::from_fn(|axis| self.position[axis] + self.facing[axis] * distance)
    }
}

/// Three units forward in a fifth of a second.
#[ability(input = Input::Dash, cooldown = secs(3.0), charges = 3)]
pub struct Dash;

#[script]
impl Ability for Dash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.state_mut::<Motion>().speed = 15.0;
        cx.wait(millis(200)).await;
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        cx.state_mut::<Motion>().speed = 0.0;
    }
}

/// Lobs a grenade.
#[ability(input = Input::Throw, cost = [spend_tag(Stock::Grenades, 1.0)], range = 10.0)]
pub struct Throw;

#[script]
impl Ability for Throw {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let landing = cx.state::<Motion>().ok_or(Abort::Failed)?.ahead(cx.range());
        cx.spawn(SpawnSpec::of(Grenade { landing }));
        Ok(())
    }
}

/// Flies for a second, over any heads, and goes off half a second later. It spares no one.
#[ability(activation = Activation::OnSpawn, range = 3.0)]
pub struct Grenade {
    /// Where it comes down.
    pub landing: [f32; 3],
}

#[script]
impl Ability for Grenade {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let flight = Flight::lob(self.landing, 10.0, secs(1.0)).only_target();
        while cx.wait_target(flight.clone(), Confirmation::CustomMulti).await.is_ok() {}
        cx.wait(millis(500)).await;
        cx.cue(Fx::Blast);
        let blast = SphereOverlap::new(cx.range()).filter(Filter::anyone());
        let caught = cx.wait_target(blast, Confirmation::Instant).await?;
        cx.apply(&caught, Damage { amount: 50.0 });
        Ok(())
    }
}

const QUICK: &[(Span, Tag)] = &[(millis(200), Marker::Strike), (millis(300), Marker::Window)];
const HEAVY: &[(Span, Tag)] = &[(millis(400), Marker::Strike)];
const BLOWS: [(Timeline, f32); 3] = [
    (Timeline::new(Anim::Jab, millis(600), QUICK), 10.0),
    (Timeline::new(Anim::Cross, millis(600), QUICK), 15.0),
    (Timeline::new(Anim::Uppercut, millis(900), HEAVY), 30.0),
];

/// Up to three blows. Each needs a press within the window of the one before.
#[ability(input = Input::Melee, tags = [Action::Attack], range = 2.0)]
pub struct Combo;

#[script]
impl Ability for Combo {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for blow in [0, 1, 2] {
            let (timeline, amount) = BLOWS[blow];
            let mut swing = cx.play(timeline);
            swing.until(Marker::Strike).await?;
            let arc = ConeOverlap::new(cx.range(), 45.0).filter(Filter::enemies());
            let struck = cx.wait_target(arc, Confirmation::Instant).await?;
            cx.apply(&struck, Damage { amount });

            swing.until(Marker::Window).await?;
            if let Either::First(_) = swing.finished().or(cx.wait_press()).await {
                break;
            }
        }
        Ok(())
    }
}

/// Heals the owner and the allies who are near, once a second for five seconds.
#[ability(input = Input::Aura, cooldown = secs(12.0), range = 6.0)]
pub struct Aura;

#[script]
impl Ability for Aura {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold_cue(Fx::Glow);
        for _ in 0..5 {
            cx.every(secs(1.0)).await;
            let circle =
                SphereOverlap::new(cx.range()).filter(Filter::anyone().attitude(Attitude::Ally));
            let friends = cx.wait_target(circle, Confirmation::Instant).await?;
            cx.apply(&friends, Heal { amount: 6.0 });
        }
        Ok(())
    }
}
