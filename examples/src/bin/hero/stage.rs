//! The game's loop: it steps the system, handles what comes out, and prints it.

use prowess::Event;
use prowess::input::AxisValue;
use prowess::prelude::*;

use crate::Played;
use crate::abilities::Deed;
use crate::body::{Body, Mode};

const TICK_RATE: u32 = 60;

pub(crate) struct Stage {
    pub(crate) system: AbilitySystem,
    pub(crate) game: Sandbox,
    pub(crate) hero: ActorId,
    pub(crate) goblin: ActorId,
    body: Body,
}

impl Stage {
    pub(crate) fn new() -> Self {
        let (mut system, mut game) = (AbilitySystem::new(TICK_RATE), Sandbox::default());
        let (hero, goblin) = (system.spawn(), system.spawn());
        game.set_ground(0.0);
        game.place(hero, [0.0, 1.0, 0.0]);
        game.place(goblin, [10.0, 1.0, 0.0]);
        game.aim(hero, [1.0, 0.0, 0.0]);
        Self { system, game, hero, goblin, body: Body::default() }
    }

    pub(crate) fn say(&self, line: impl std::fmt::Display) {
        println!("{:5.2} s  {line}", self.system.tick() as f32 / TICK_RATE as f32);
    }

    /// Moves a key or a stick, holds it for some ticks, and lets go.
    pub(crate) fn hold(&mut self, key: Tag, value: impl Into<AxisValue>, ticks: u32) -> Played {
        self.system.set_action(self.hero, key, value)?;
        self.run(ticks)?;
        Ok(self.system.set_action(self.hero, key, false)?)
    }

    /// Taps a key, and lets some ticks pass.
    pub(crate) fn tap(&mut self, key: Tag, ticks: u32) -> Played {
        self.hold(key, true, 1)?;
        self.run(ticks - 1)
    }

    pub(crate) fn run(&mut self, ticks: u32) -> Played {
        let (mut events, mut deeds) = (Vec::new(), Vec::new());
        for _ in 0..ticks {
            self.system.step(&self.game);
            self.system.take_events(&mut events);
            events.drain(..).try_for_each(|event| self.handle(event))?;
            self.system.take_messages(&mut deeds);
            deeds.drain(..).for_each(|deed| self.perform(deed.message));
            self.show_mode()?;
        }
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Played {
        match event {
            Event::InitStateChanged { feature, new: to, .. } => {
                self.say(format!("{feature} enters {to}"))
            }
            Event::NativeInput { tag, phase, value, .. } => {
                if let Some(change) = self.body.handle(tag, phase, value) {
                    self.say(format!("{tag}: {change}"));
                }
            }
            // `Movement` and `Status` change along with their children, and would only be noise.
            Event::TagChanged { tag, old: 0, .. } if tag.parent().is_some() => {
                self.say(format!("the hero is {tag}"));
            }
            Event::AbilityStarted { ability, .. } => self.say(format!("{ability} starts")),
            Event::AbilityEnded { ability, reason, .. } => {
                self.say(format!("{ability} ends: {reason:?}"));
            }
            Event::AbilityRefused { ability, refusal, .. } => {
                self.say(format!("{ability} is refused: {refusal}"));
            }
            Event::Detached { .. } => {
                self.body = Body::default();
                self.say("the hero dies");
            }
            Event::Attached { .. } => self.say("the hero respawns"),
            Event::Fault { fault, .. } => return Err(fault.into()),
            _ => {}
        }
        Ok(())
    }

    fn perform(&self, deed: Deed) {
        match deed {
            Deed::Wave => self.say("the hero waves"),
            Deed::Shoot(hit) => self.say(format!("a shot hits {}", self.describe(hit))),
            Deed::Explode(caught) => self.say(format!("the blast hits {}", self.describe(caught))),
        }
    }

    pub(crate) fn describe(&self, actors: impl IntoIterator<Item = ActorId>) -> &'static str {
        if actors.into_iter().any(|actor| actor == self.goblin) { "the goblin" } else { "nobody" }
    }

    /// Keeps exactly one movement tag on a living hero, for abilities to test.
    fn show_mode(&mut self) -> Played {
        if self.system.has_avatar(self.hero) {
            self.system.set_tagged(self.hero, &self.body.mode())?;
        } else {
            self.system.clear_tagged::<Mode>(self.hero)?;
        }
        Ok(())
    }
}
