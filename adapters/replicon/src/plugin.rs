//! The plugin.

use bevy::prelude::*;
use bevy_prowess::{ClientPlugin, ProwessClient, ServerPlugin};

use crate::{client, datagram, link, server, visibility};

/// Makes the app a server while replicon's runs, and a client while replicon's is connected. At
/// other times it plays alone.
///
/// Add it after `RepliconPlugins` and `ProwessPlugin`, in the same place on every machine. To change
/// the server's settings, add a [`ServerPlugin`] before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProwessRepliconPlugin;

impl Plugin for ProwessRepliconPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<bevy_replicon::prelude::RepliconSharedPlugin>(),
            "add `RepliconPlugins` first"
        );
        assert!(
            !app.world().contains_resource::<ProwessClient>(),
            "replicon says when the app is a client: leave `ClientPlugin` out, or use `on_demand`"
        );
        if !app.is_plugin_added::<ServerPlugin>() {
            app.add_plugins(ServerPlugin::default());
        }
        if !app.is_plugin_added::<ClientPlugin>() {
            app.add_plugins(ClientPlugin::default().on_demand());
        }
        app.add_plugins((datagram::plugin, link::plugin, visibility::plugin))
            .add_plugins((server::plugin, client::plugin));
    }

    fn finish(&self, app: &mut App) {
        link::spare_actors(app.world_mut());
    }
}
