//! Runs a lowered script in a real system, which is replaced by a copy at every tick.

use std::fmt::Debug;
use std::task::Poll;

use prowess::prelude::*;

use crate::script::{Log, Trace};

pub(crate) fn roll(cx: &mut AbilityContext<'_>, sides: u32) -> u32 {
    cx.state_mut::<Trace>().roll(sides)
}

pub(crate) fn note(cx: &mut AbilityContext<'_>, value: impl Debug) {
    cx.state_mut::<Trace>().note(value);
}

/// Gives `count` after that many ticks, or at once if it is zero.
pub(crate) fn pause(cx: &mut AbilityContext<'_>, count: u32) -> impl Wait<Output = u32> + use<> {
    Pause((count > 0).then(|| cx.wait(ticks(count.into()))), count)
}

#[game_data]
struct Pause<W>(Option<W>, u32);

impl<W: Wait<Output = ()>> Wait for Pause<W> {
    type Output = u32;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<u32> {
        self.0.as_mut().map_or(Poll::Ready(()), |delay| delay.poll(cx)).map(|()| self.1)
    }
}

/// Saves and loads a wait before each poll.
#[game_data]
pub(crate) struct Reloaded<W>(pub(crate) W);

impl<W: Wait> Wait for Reloaded<W> {
    type Output = W::Output;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<W::Output> {
        self.0 = serde_json::from_str(&serde_json::to_string(&self.0).unwrap()).unwrap();
        self.0.poll(cx)
    }
}

/// A system in which `ability` has just started.
pub(crate) fn start(ability: impl Ability) -> (AbilitySystem, ActorId) {
    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    let grant = system.grant(actor, ability).unwrap();
    system.activate(actor, grant, &Sandbox::default()).unwrap();
    (system, actor)
}

/// What the ability notes on each tick until it ends, for at most one tick past `expected`.
pub(crate) fn run(ability: impl Ability, expected: usize) -> Log {
    let (mut system, actor) = start(ability);
    let (mut spare, game, mut log) = (system.clone(), Sandbox::default(), Log::new());
    loop {
        log.push(std::mem::take(&mut system.state_mut::<Trace>(actor).unwrap().notes));
        if system.runs(actor).next().is_none() || log.len() > expected {
            return log;
        }
        // Once into new memory, and once over the state of the tick before.
        spare.clone_from(&system.clone());
        std::mem::swap(&mut system, &mut spare);
        system.step(&game);
    }
}
