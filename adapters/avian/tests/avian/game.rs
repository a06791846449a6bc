use bevy_prowess::prelude::*;

#[gameplay_tags]
pub(crate) mod tags {
    enum Input {
        Snipe,
    }
}

#[attributes]
pub(crate) struct Vitals {
    #[attribute(default = 100.0)]
    pub(crate) health: f32,
}

#[effect(modifiers = [add(Vitals::HEALTH, -10.0)])]
struct Wound;

#[ability(input = tags::Input::Snipe)]
pub(crate) struct Snipe;

#[script]
impl Ability for Snipe {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(LineTrace::new(100.0), Confirmation::UserConfirmed).await?;
        cx.apply(&targets, Wound);
        Ok(())
    }
}

#[ability]
pub(crate) struct Blast;

#[script]
impl Ability for Blast {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(SphereOverlap::new(6.0), Confirmation::Instant).await?;
        cx.apply(&targets, Wound);
        Ok(())
    }
}

#[ability]
pub(crate) struct Shoot;

#[script]
impl Ability for Shoot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.spawn(SpawnSpec::of(Bullet));
        Ok(())
    }
}

/// It covers 10 units in a tick, and rebounds once.
#[ability(activation = Activation::OnSpawn)]
struct Bullet;

#[script]
impl Ability for Bullet {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let flight = Flight::straight(600.0, 100.0).radius(0.2).bounces(1, 1.0);
        while let Ok(hit) = cx.wait_target(flight.clone(), Confirmation::CustomMulti).await {
            cx.apply(&hit, Wound);
        }
        Ok(())
    }
}

#[ability]
pub(crate) struct Place;

#[script]
impl Ability for Place {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.spawn(SpawnSpec::of(Idle).at([3.0, 0.0, 0.0]));
        cx.spawn(SpawnSpec::of(Idle).at([6.0, 0.0, 0.0]).with_body());
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Idle;

#[script]
impl Ability for Idle {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(10.0)).await;
        Ok(())
    }
}
