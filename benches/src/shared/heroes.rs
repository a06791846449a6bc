//! The kit of the brawl: seven abilities on keys, one trigger and three passives.

use prowess::prelude::*;
use prowess::target::Confirmation::Instant;

#[gameplay_tags]
pub(super) mod tags {
    enum Key {
        Shoot,
        Sweep,
        Nova,
        Bash,
        Rally,
        Dash,
        Mend,
    }
    enum State {
        Bleeding,
        Busy,
        Dazed,
        Slowed,
    }
    enum Alarm {
        Shot,
    }
    enum Show {
        Blood,
        Frost,
    }
}

use tags::{Alarm, Key, Show, State};

#[attributes]
pub(super) struct Traits {
    #[attribute(default = 600.0, min = 0.0, max = Self::MAX_HEALTH)]
    pub(super) health: f32,
    #[attribute(default = 600.0)]
    pub(super) max_health: f32,
    #[attribute(default = 200.0, min = 0.0, max = 200.0)]
    pub(super) mana: f32,
    #[attribute(default = 20.0)]
    pub(super) power: f32,
    #[attribute(default = 10.0, min = 0.0)]
    pub(super) armour: f32,
    #[attribute(default = 4.0, min = 0.0)]
    pub(super) speed: f32,
    #[attribute(default = 0.1)]
    pub(super) lifesteal: f32,
    pub(super) gold: f32,
}

pub(super) fn spawn_hero(system: &mut AbilitySystem) -> ActorId {
    let kit = AbilitySet::new("Hero").with_attributes(Traits::default()).with_effect(Recovery);
    let kit = kit.with_ability(Shoot).with_ability(Sweep).with_ability(Nova).with_ability(Bash);
    let kit = kit.with_ability(Rally).with_ability(Dash).with_ability(Mend).with_ability(Riposte);
    let kit = kit.with_ability(Frenzy).with_ability(Banner).with_ability(LastStand);
    let hero = system.spawn();
    system.grant_set(hero, &kit).unwrap();
    hero
}

#[effect(execution, cues = [Show::Blood])]
struct Strike {
    share: f32,
}

impl Execution for Strike {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let critical = if cx.chance(0.2) { 2.0 } else { 1.0 };
        let blow = self.share * critical * cx.source_value(Traits::POWER);
        let blow = blow * 100.0 / (100.0 + cx.target_value(Traits::ARMOUR));
        let wound = -cx.add_to_target(Traits::HEALTH, -blow);
        cx.add_to_source(Traits::HEALTH, wound * cx.source_value(Traits::LIFESTEAL));
    }
}

#[effect(modifiers = [add(Traits::GOLD, -1.0)])]
pub(super) struct Gash;

#[effect(
    duration = secs(4.0),
    period = secs(1.0),
    stacking = Stacking::by_target(5).keep_period(),
    grants = [State::Bleeding],
    modifiers = [add(Traits::HEALTH, -2.0)],
)]
pub(super) struct Bleed;

#[effect(
    infinite,
    period = secs(1.0),
    modifiers = [add(Traits::MANA, 12.0), add(Traits::HEALTH, 5.0).unless(&[State::Bleeding])],
)]
struct Recovery;

#[effect(duration = secs(2.0), grants = [State::Slowed], cues = [Show::Frost], modifiers = [multiply(Traits::SPEED, 0.7)])]
struct Chill;

#[effect(
    duration = millis(750),
    stacking = Stacking::by_target(1),
    grants = [State::Dazed],
    modifiers = [set_to(Traits::SPEED, 0.0)],
    on_expire = [Steeled],
)]
struct Daze;

#[effect(duration = secs(3.0), immune_to = [EffectQuery::of(Daze)])]
struct Steeled;

#[effect(
    duration = secs(4.0),
    inhibited_by = [State::Dazed],
    modifiers = [add(Traits::ARMOUR, of_source(Traits::POWER).times(0.5).live())],
)]
struct Rallied;

#[effect(infinite, inhibited_by = [State::Slowed], modifiers = [multiply(Traits::SPEED, 1.5)])]
struct Dashing;

#[effect(duration = secs(2.0), stacking = Stacking::by_target(8), modifiers = [add_percent(Traits::POWER, 4.0)])]
struct Fury;

#[effect(duration = millis(1250), stacking = Stacking::by_target(1), modifiers = [add(Traits::ARMOUR, 5.0)])]
struct Heartened;

#[effect(modifiers = [add(Traits::HEALTH, Self::AMOUNT)])]
struct Heal {
    amount: f32,
}

#[ability(input = Key::Shoot, blocked_by = [State::Dazed], cooldown = millis(400))]
struct Shoot;

#[script]
impl Ability for Shoot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let shot = LineTrace::new(25.0).spread(3.0).filter(Filter::enemies());
        let hit = cx.wait_target(shot, Instant).await?;
        cx.apply(&hit, Strike { share: 1.0 });
        let alarm = GameplayEvent::new(Alarm::Shot).with_instigator(cx.actor());
        cx.send_event(&hit, alarm);
        Ok(())
    }
}

#[ability(
    input = Key::Sweep,
    grants = [State::Busy],
    blocked_by = [State::Dazed, State::Busy],
    cancelled_by = [State::Dazed],
    cooldown = secs(1.5),
)]
struct Sweep;

#[script]
impl Ability for Sweep {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(millis(250)).await;
        let arc = ConeOverlap::new(5.0, 60.0).filter(Filter::enemies());
        let struck = cx.wait_target(arc, Instant).await?;
        cx.apply(&struck, Strike { share: 1.5 });
        cx.apply(&struck, Bleed);
        Ok(())
    }
}

#[ability(input = Key::Nova, blocked_by = [State::Dazed], cost = [spend(Traits::MANA, 30.0)], cooldown = secs(5.0))]
struct Nova;

#[script]
impl Ability for Nova {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let ring = SphereOverlap::new(6.0).filter(Filter::enemies());
        let caught = cx.wait_target(ring, Instant).await?;
        cx.apply(&caught, Strike { share: 1.0 });
        cx.apply(&caught, Chill);
        Ok(())
    }
}

#[ability(input = Key::Bash, blocked_by = [State::Dazed], cost = [spend(Traits::MANA, 20.0)], cooldown = secs(6.0))]
struct Bash;

#[script]
impl Ability for Bash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let reach = LineTrace::new(10.0).filter(Filter::enemies());
        let hit = cx.wait_target(reach, Instant).await?;
        cx.apply(&hit, Daze);
        Ok(())
    }
}

#[ability(input = Key::Rally, blocked_by = [State::Dazed], cost = [spend(Traits::MANA, 25.0)], cooldown = secs(8.0))]
struct Rally;

#[script]
impl Ability for Rally {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let circle = SphereOverlap::new(6.0).filter(Filter::allies());
        let allies = cx.wait_target(circle, Instant).await?;
        cx.apply(&allies, Rallied);
        Ok(())
    }
}

#[ability(input = Key::Dash, cancelled_by = [State::Dazed], cooldown = secs(4.0))]
struct Dash;

#[script]
impl Ability for Dash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold(Dashing);
        cx.wait(secs(1.0)).or(cx.wait_tag(State::Busy)).await;
        Ok(())
    }
}

#[ability(
    input = Key::Mend,
    grants = [State::Busy],
    blocked_by = [State::Dazed, State::Busy],
    cancelled_by = [State::Dazed],
    cost = [spend(Traits::MANA, 20.0)],
    cooldown = secs(7.0),
)]
struct Mend;

#[script]
impl Ability for Mend {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..3 {
            cx.every(millis(300)).await;
            cx.apply_to_self(Heal { amount: 25.0 });
        }
        Ok(())
    }
}

#[ability(triggers = [StartOn::Event(Alarm::Shot)], blocked_by = [State::Dazed], cooldown = secs(2.0))]
struct Riposte;

#[script]
impl Ability for Riposte {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let shooter = cx.event().and_then(GameplayEvent::instigator).ok_or(Abort::Failed)?;
        cx.apply(shooter, Strike { share: 0.5 });
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Frenzy;

#[script]
impl Ability for Frenzy {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.wait_effect_dealt().of(Strike).await;
            cx.apply_to_self(Fury);
        }
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Banner;

#[script]
impl Ability for Banner {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        // Heroes that were made together would otherwise all pulse on one tick.
        let delay = cx.random();
        cx.wait(secs(delay)).await;
        loop {
            let circle = SphereOverlap::new(5.0).filter(Filter::allies());
            let allies = cx.wait_target(circle, Instant).await?;
            cx.apply(&allies, Heartened);
            cx.every(secs(1.0)).await;
        }
    }
}

/// Keeps its hero in the fight.
#[ability(activation = Activation::OnSpawn)]
struct LastStand;

#[script]
impl Ability for LastStand {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.wait_value(Traits::HEALTH, Threshold::Below(150.0)).await;
            cx.apply_to_self(Heal { amount: 400.0 });
        }
    }
}
