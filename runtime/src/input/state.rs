//! One actor's configs, what it holds down, and what the next input pass will deliver.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::config::{Configs, InputConfig, Route};
use super::keys::{KeyState, Keys};
use super::value::{AxisValue, InputPhase};
use crate::id::Key;
use crate::tag::Tag;
use crate::time::{Moment, Now};

/// One thing that a player does, as data that can be sent and replayed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum InputCommand {
    Press(Tag),
    Release(Tag),
    ReleaseAll,
    Action(Tag, AxisValue),
}

/// A native input for the game to hear.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Native {
    pub(crate) tag: Tag,
    pub(crate) phase: InputPhase,
    pub(crate) value: AxisValue,
}

pub(crate) type Natives = SmallVec<[Native; 4]>;

/// Something that is down. It keeps the route that it was pressed by, so its release goes the same
/// way whatever the configs have become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hold {
    /// `None` if the game pressed the input tag itself.
    pub(crate) action: Option<Tag>,
    pub(crate) route: Route,
}

/// A press that came too early for its grant.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Buffered {
    pub(crate) grant: Key,
    pub(crate) until: Moment,
}

/// The ability inputs that changed since the last pass.
#[derive(Debug, Default)]
pub(crate) struct Edges {
    pub(crate) pressed: SmallVec<[Tag; 8]>,
    pub(crate) released: SmallVec<[Tag; 8]>,
}

impl Edges {
    pub(crate) fn is_empty(&self) -> bool {
        self.pressed.is_empty() && self.released.is_empty()
    }
}

/// One actor's input.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct InputState {
    pub(crate) configs: Configs,
    pub(crate) held: Vec<Hold>,
    pub(crate) pressed: Vec<Tag>,
    pub(crate) released: Vec<Tag>,
    pub(crate) buffer: Vec<Buffered>,
    pub(crate) keys: Keys,
}

clone_in_place!(InputState { configs, held, pressed, released, buffer, keys });
blank!(InputState);

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
    let new = !list.contains(&item);
    if new {
        list.push(item);
    }
    new
}

impl InputState {
    /// Whether the next input pass has anything to do.
    pub(crate) fn needs_pass(&self) -> bool {
        self.has_pending() || self.held.iter().any(|hold| matches!(hold.route, Route::Ability(_)))
    }

    /// Whether a press or a release is still to be dealt with.
    pub(crate) fn has_pending(&self) -> bool {
        !(self.pressed.is_empty() && self.released.is_empty() && self.buffer.is_empty())
    }

    pub(crate) fn key(&self, tag: Tag) -> KeyState {
        self.keys.get(tag)
    }

    pub(crate) fn is_held(&self, tag: Tag) -> bool {
        self.held.iter().any(|hold| hold.route == Route::Ability(tag))
    }

    /// The ability inputs that are down.
    #[cfg(feature = "net")]
    pub(crate) fn keys_down(&self) -> impl Iterator<Item = Tag> {
        self.held.iter().filter_map(|hold| match hold.route {
            Route::Ability(tag) => Some(tag),
            Route::Native(_) => None,
        })
    }

    pub(crate) fn configs(&self) -> &[InputConfig] {
        &self.configs.stack
    }

    pub(crate) fn apply(&mut self, command: InputCommand) -> Natives {
        match command {
            InputCommand::Press(tag) => {
                add_once(&mut self.held, Hold { action: None, route: Route::Ability(tag) });
                add_once(&mut self.pressed, tag);
                Natives::new()
            }
            InputCommand::Release(tag) => {
                self.release_where(|_, hold| hold.route == Route::Ability(tag))
            }
            InputCommand::ReleaseAll => self.release_where(|_, _| true),
            InputCommand::Action(action, value) => self.report(action, value),
        }
    }

    /// Only an action that leaves rest is a press, so a game may report it on every frame.
    fn report(&mut self, action: Tag, value: AxisValue) -> Natives {
        if value.is_at_rest() {
            return self.release_where(|_, hold| hold.action == Some(action));
        }
        let mut natives = Natives::new();
        for route in self.configs.resolve(action) {
            let new = add_once(&mut self.held, Hold { action: Some(action), route });
            match route {
                Route::Native(tag) => {
                    let phase = if new { InputPhase::Pressed } else { InputPhase::Held };
                    natives.push(Native { tag, phase, value });
                }
                Route::Ability(tag) if new => _ = add_once(&mut self.pressed, tag),
                Route::Ability(_) => {}
            }
        }
        natives
    }

    pub(crate) fn add_config(&mut self, config: InputConfig) -> Natives {
        self.configs.add(config);
        self.release_unbound()
    }

    pub(crate) fn remove_config(&mut self, name: Tag) -> Natives {
        self.configs.remove(name);
        self.release_unbound()
    }

    fn release_unbound(&mut self) -> Natives {
        self.release_where(|configs, hold| {
            hold.action.is_some_and(|action| configs.resolve(action).all(|live| live != hold.route))
        })
    }

    /// Ends the chosen holds. A tag is released when the last thing that holds it lets go.
    fn release_where(&mut self, ends: impl Fn(&Configs, Hold) -> bool) -> Natives {
        let mut natives = Natives::new();
        while let Some(place) = self.held.iter().position(|&hold| ends(&self.configs, hold)) {
            match self.held.remove(place).route {
                route if self.held.iter().any(|hold| hold.route == route) => {}
                Route::Ability(tag) => _ = add_once(&mut self.released, tag),
                Route::Native(tag) => {
                    let (phase, value) = (InputPhase::Released, AxisValue::default());
                    natives.push(Native { tag, phase, value });
                }
            }
        }
        natives
    }

    /// Drops the holds that fail `keep`, with no release for the next pass to deliver.
    pub(crate) fn retain_holds(&mut self, keep: impl Fn(Route) -> bool) -> Natives {
        let natives = self.release_where(|_, hold| !keep(hold.route));
        self.released.clear();
        natives
    }

    /// The avatar is gone: nothing is down or pending any more. The configs stay.
    pub(crate) fn clear(&mut self) -> Natives {
        let natives = self.apply(InputCommand::ReleaseAll);
        self.pressed.clear();
        self.released.clear();
        self.buffer.clear();
        self.keys.keys.iter_mut().for_each(|(_, key)| key.release());
        natives
    }

    /// Starts a pass: delivers the presses, or drops them and the buffer if input is `blocked`.
    pub(crate) fn begin_pass(&mut self, now: Now, blocked: bool) -> Edges {
        let mut edges = Edges::default();
        for tag in self.pressed.drain(..) {
            if blocked {
                self.keys.edit(tag).hold(now.on(false));
            } else {
                self.keys.edit(tag).press(now.on(false));
                edges.pressed.push(tag);
            }
        }
        edges.released.extend(self.released.drain(..));
        self.buffer.retain(|press| !blocked && !now.has_passed(press.until));
        edges
    }

    /// Ends a pass: delivers its releases.
    pub(crate) fn end_pass(&mut self, edges: &Edges, now: Now) {
        for &tag in &edges.released {
            let pressed_again = self.is_held(tag);
            let key = self.keys.edit(tag);
            key.release();
            if pressed_again {
                key.hold(now.on(false));
            }
        }
    }

    pub(crate) fn buffered_until(&self, grant: Key) -> Option<Moment> {
        self.buffer.iter().find(|press| press.grant == grant).map(|press| press.until)
    }

    pub(crate) fn set_buffered(&mut self, grant: Key, until: Option<Moment>) {
        self.buffer.retain(|press| press.grant != grant);
        self.buffer.extend(until.map(|until| Buffered { grant, until }));
    }
}
