//! Bevy's prelude and ours can be glob-imported together.

// A clash between globs is silent until the name is used, unless they are exported.
#![deny(ambiguous_glob_reexports)]

/// Bevy's names with the runtime's.
pub mod runtime {
    pub use bevy::prelude::*;
    pub use prowess::prelude::*;
}

/// Bevy's names with the plugin's.
pub mod plugin {
    pub use bevy::prelude::*;
    pub use bevy_prowess::prelude::*;
}

use plugin::*;

#[test]
fn the_preludes_share_no_name() {
    let mut app = App::new();
    let hero = app.add_plugins(ProwessPlugin::default()).world_mut().spawn(Actor).id();
    let actor: runtime::ActorId = app.world().resource::<Prowess>().actor(hero).unwrap();
    assert!(app.world().resource::<Prowess>().system().contains(actor));
}
