//! Matches cues to the game's handlers by tag hierarchy.

use std::collections::BTreeMap;

use crate::tag::Tag;

/// Maps cue tags to whatever the game plays them with: a function, an enum or an asset.
#[derive(Clone, Debug)]
pub struct CueRouter<H> {
    routes: BTreeMap<Tag, Route<H>>,
}

#[derive(Clone, Debug)]
struct Route<H> {
    handler: H,
    overrides: bool,
}

impl<H> Default for CueRouter<H> {
    fn default() -> Self {
        Self { routes: BTreeMap::new() }
    }
}

impl<H> CueRouter<H> {
    /// A router with no handlers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Handles `tag` and the tags under it. Handlers of its ancestors run afterwards.
    #[must_use]
    pub fn on(mut self, tag: Tag, handler: H) -> Self {
        self.routes.insert(tag, Route { handler, overrides: false });
        self
    }

    /// Handles `tag` and the tags under it, in place of the handlers of its ancestors.
    #[must_use]
    pub fn overriding(mut self, tag: Tag, handler: H) -> Self {
        self.routes.insert(tag, Route { handler, overrides: true });
        self
    }

    /// The handlers of a cue, most specific first.
    pub fn route(&self, cue: Tag) -> impl Iterator<Item = &H> {
        let mut overridden = false;
        cue.lineage()
            .filter_map(|tag| self.routes.get(&tag))
            .take_while(move |route| !std::mem::replace(&mut overridden, route.overrides))
            .map(|route| &route.handler)
    }
}
