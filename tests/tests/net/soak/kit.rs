//! Abilities of every net policy, and the little that the game itself does.

use prowess::prelude::*;
use tags::Soak::{Button, Look, Signal, State};

use super::plan::{Churn, Dice, Size};

#[gameplay_tags]
pub mod tags {
    mod Soak {
        enum Button {
            Flick,
            Siphon,
            Flurry,
            Summon,
            Squint,
        }
        enum State {
            Dazed,
            Seeping,
            Siphoning,
        }
        enum Signal {
            Opening,
        }
        enum Look {
            Cut,
            Drip,
            Shimmer,
            Beam,
            Circle,
            Lens,
        }
    }
}

pub const BUTTONS: [Tag; 5] =
    [Button::Flick, Button::Siphon, Button::Flurry, Button::Summon, Button::Squint];

#[attributes]
pub struct Reserves {
    #[attribute(default = 100_000.0)]
    pub blood: f32,
    #[attribute(default = 100.0, min = 0.0, max = 100.0, replication = Replication::Owner)]
    pub focus: f32,
    pub guard: f32,
    /// Only the server sets it, to see that clients still hear it.
    pub beacon: f32,
}

#[effect(modifiers = [add(Reserves::BLOOD, -8.0)], cues = [Look::Cut])]
pub struct Gash;

#[effect(
    duration = secs(1.0),
    period = millis(200),
    grants = [State::Seeping],
    modifiers = [add(Reserves::BLOOD, -1.0)],
    cues = [Look::Drip],
)]
pub struct Seep;

#[effect(infinite, period = millis(500), modifiers = [add(Reserves::BLOOD, 2.0)])]
pub struct Knit;

#[effect(
    duration = millis(700),
    stacking = Stacking::by_target(3),
    modifiers = [add(Reserves::GUARD, 5.0)],
    cues = [Look::Shimmer],
    replication = Replication::Everyone,
)]
pub struct Bulwark;

#[effect(infinite, period = millis(150), modifiers = [add(Reserves::FOCUS, 6.0)])]
pub struct Inflow;

#[effect(duration = millis(400), grants = [State::Dazed])]
pub struct Dazzle;

#[ability(input = Button::Flick, cost = [spend(Reserves::FOCUS, 10.0)], cooldown = millis(300))]
struct Flick {
    foe: ActorId,
}

#[script]
impl Ability for Flick {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to(self.foe, Gash);
        cx.apply_to_self(Seep);
        Ok(())
    }
}

#[ability(
    input = Button::Siphon,
    grants = [State::Siphoning],
    blocked_by = [State::Dazed],
    cancelled_by = [State::Dazed],
)]
struct Siphon;

#[script]
impl Ability for Siphon {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold_cue(Look::Beam);
        cx.hold(Inflow);
        cx.wait(secs(1.0)).labelled(State::Siphoning).or(cx.wait_release()).await;
        Ok(())
    }
}

#[ability(input = Button::Flurry, concurrent, cooldown = millis(600), charges = 2)]
struct Flurry;

#[script]
impl Ability for Flurry {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..3 {
            cx.cue(Look::Cut);
            cx.wait(millis(150)).await;
        }
        cx.send_event(cx.actor(), GameplayEvent::new(Signal::Opening));
        Ok(())
    }
}

#[ability(triggers = [StartOn::Event(Signal::Opening)])]
struct Gird;

#[script]
impl Ability for Gird {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Bulwark);
        cx.wait(millis(100)).await;
        Ok(())
    }
}

#[ability(input = Button::Summon, net = NetPolicy::Server, cooldown = millis(500))]
struct Conjure {
    foe: ActorId,
}

#[script]
impl Ability for Conjure {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold_cue(Look::Circle);
        cx.wait(millis(300)).await;
        cx.apply_to_self(Bulwark);
        cx.apply_to(self.foe, Seep);
        cx.apply_to(self.foe, Dazzle);
        Ok(())
    }
}

/// What a local ability's script and its `end` say.
#[derive(Clone, Copy, Debug)]
pub enum Said {
    Began(RunId),
    Ended(RunId),
}

#[ability(input = Button::Squint, net = NetPolicy::Local, cancelled_by = [State::Dazed])]
struct Squint;

#[script]
impl Ability for Squint {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.emit(Said::Began(cx.run()));
        cx.hold_cue(Look::Lens);
        cx.wait(secs(1.0)).or(cx.wait_release()).await;
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        cx.emit(Said::Ended(cx.run()));
    }
}

#[ability(net = NetPolicy::Local, triggers = [StartOn::TagAdded(State::Seeping)])]
struct Wince;

#[script]
impl Ability for Wince {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.emit(Said::Began(cx.run()));
        cx.wait(millis(250)).await;
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        cx.emit(Said::Ended(cx.run()));
    }
}

/// The game's own input.
#[game_data]
#[derive(Copy, PartialEq)]
pub struct Tiller(pub i8);

#[game_data]
#[derive(Copy, Debug, Default, PartialEq)]
pub struct Mileage(pub i64);

/// Pages of text, which a debug build encodes far faster than numbers.
#[game_data]
#[derive(Default, PartialEq)]
pub struct Freight(pub Vec<String>);

impl Freight {
    pub fn new(bytes: usize, dice: &mut Dice) -> Self {
        const PAGE: usize = 1000;
        Self((0..bytes).step_by(PAGE).map(|at| dice.noise(PAGE.min(bytes - at))).collect())
    }
}

/// Any of the abilities, aimed at `foe`. The server's own is left out of a match with no contest.
pub fn random_grant(dice: &mut Dice, foe: ActorId, is_contested: bool) -> Grant {
    match dice.within(0..6 + u64::from(is_contested)) {
        0 => Flick { foe }.into(),
        1 => Siphon.into(),
        2 => Flurry.into(),
        3 => Gird.into(),
        4 => Squint.into(),
        5 => Wince.into(),
        _ => Conjure { foe }.into(),
    }
}

/// What the game does to an actor before each step, on each machine that simulates it.
pub fn advance(system: &mut AbilitySystem, actor: ActorId, size: Size) {
    let stride = i64::from(size.marches) + system.state(actor).map_or(0, |&Tiller(by)| by.into());
    if stride != 0 {
        system.state_mut::<Mileage>(actor).unwrap().0 += stride;
    }
    let pages = system.state(actor).map_or(0, |Freight(pages)| pages.len());
    let turn = system.tick() as usize;
    match size.churn {
        Churn::TwoPages if pages > 1 => {
            system.state_mut::<Freight>(actor).unwrap().0.swap(turn % pages, turn * 7 % pages);
        }
        Churn::Everything if pages > 1 => {
            system.state_mut::<Freight>(actor).unwrap().0.rotate_left(1);
        }
        _ => {}
    }
}
