//! Maps a game's actions to input tags.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::tag::Tag;

/// Where an action's input goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Route {
    Native(Tag),
    Ability(Tag),
}

impl Route {
    fn tag(self) -> Tag {
        let (Self::Native(tag) | Self::Ability(tag)) = self;
        tag
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Binding {
    pub(crate) action: Tag,
    pub(crate) route: Route,
}

/// Binds a game's actions to input tags, for one situation such as on foot or in a car.
///
/// Of an actor's configs that bind an action, only the one with the highest priority hears it;
/// among equals, the one added last. Clones share their bindings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputConfig {
    name: Tag,
    priority: i32,
    bindings: Arc<Vec<Binding>>,
}

impl InputConfig {
    /// A config with no bindings and priority 0. An actor has at most one of each `name`.
    pub fn new(name: Tag) -> Self {
        Self { name, priority: 0, bindings: Arc::default() }
    }

    /// Sets the priority.
    #[must_use]
    pub fn with_priority(mut self, priority: i32) -> Self {
        self.priority = priority;
        self
    }

    /// Sends `action` back to the game, as events that carry `input` and the axis value.
    #[must_use]
    pub fn native(self, action: Tag, input: Tag) -> Self {
        self.bind(Binding { action, route: Route::Native(input) })
    }

    /// Makes `action` press and release `input`, for the abilities that have it.
    #[must_use]
    pub fn ability(self, action: Tag, input: Tag) -> Self {
        self.bind(Binding { action, route: Route::Ability(input) })
    }

    fn bind(mut self, binding: Binding) -> Self {
        if !self.bindings.contains(&binding) {
            Arc::make_mut(&mut self.bindings).push(binding);
        }
        self
    }

    /// The tag that names it.
    pub fn name(&self) -> Tag {
        self.name
    }

    /// The first action that is bound to exactly `input`.
    pub fn action_for(&self, input: Tag) -> Option<Tag> {
        self.bindings.iter().find(|bound| bound.route.tag() == input).map(|bound| bound.action)
    }
}

/// One actor's configs, in the order in which they are asked.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Configs {
    pub(crate) stack: Vec<InputConfig>,
}

clone_in_place!(Configs { stack });

impl Configs {
    pub(crate) fn add(&mut self, config: InputConfig) {
        self.remove(config.name);
        let place = self.stack.partition_point(|other| other.priority > config.priority);
        self.stack.insert(place, config);
    }

    pub(crate) fn remove(&mut self, name: Tag) {
        self.stack.retain(|config| config.name != name);
    }

    /// Where `action` goes.
    pub(crate) fn resolve(&self, action: Tag) -> impl Iterator<Item = Route> {
        let binds = move |binding: &&Binding| binding.action == action;
        let winner = self.stack.iter().find(|config| config.bindings.iter().any(|b| binds(&b)));
        winner.into_iter().flat_map(|config| &*config.bindings).filter(binds).map(|it| it.route)
    }
}
