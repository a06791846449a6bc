//! Set-up calls on `App`.

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{ReadOnlySystemParam, SystemParamItem, SystemState};
use prowess::GameData;
use prowess::tag::Tag;

use crate::events::Outbox;
use crate::game::GameState;
use crate::sealed::Sealed;
use crate::synced::{Syncers, keep_component};
use crate::{AbilityMessage, CueEvent, Physics};

/// Set-up calls on `App`. Make them after adding [`ProwessPlugin`](crate::ProwessPlugin).
pub trait ProwessApp: Sealed {
    /// Sends each `M` that a script emits, here or on the server, as an [`AbilityMessage`].
    fn add_ability_message<M: Clone + Send + Sync + 'static>(&mut self) -> &mut Self;

    /// Runs `handler` for each cue with `tag` or a tag under it, the most specific handler first.
    /// A tag has one handler, the last that was added.
    fn add_cue_handler<Marker>(
        &mut self,
        tag: Tag,
        handler: impl IntoSystem<In<CueEvent>, (), Marker> + 'static,
    ) -> &mut Self;

    /// Keeps each actor's `C` in its state, so that it is saved, sent to clients and rolled back,
    /// and scripts can change it with `cx.state_mut::<C>()`. Declare `C` with `#[game_data]`.
    ///
    /// Mark each field that holds an `Entity` with Bevy's `#[entities]`, so that it is mapped.
    fn sync_component<C>(&mut self) -> &mut Self
    where
        C: Component<Mutability = Mutable> + GameData + Default + PartialEq;

    /// Lets scripts read a resource with `cx.game::<R>()`.
    fn lend_resource<R: Resource>(&mut self) -> &mut Self;

    /// Answers targeting queries with a system parameter that implements [`Physics`].
    fn use_physics<P: ReadOnlySystemParam + 'static>(&mut self) -> &mut Self
    where
        for<'w, 's> SystemParamItem<'w, 's, P>: Physics;
}

impl ProwessApp for App {
    fn add_ability_message<M: Clone + Send + Sync + 'static>(&mut self) -> &mut Self {
        plugin_part::<Outbox>(self).relay::<M>();
        self.add_message::<AbilityMessage<M>>()
    }

    fn add_cue_handler<Marker>(
        &mut self,
        tag: Tag,
        handler: impl IntoSystem<In<CueEvent>, (), Marker> + 'static,
    ) -> &mut Self {
        let handler = self.register_system(handler);
        let handlers = &mut plugin_part::<Outbox>(self).cue_handlers;
        *handlers = std::mem::take(handlers).on(tag, handler);
        self
    }

    fn sync_component<C>(&mut self) -> &mut Self
    where
        C: Component<Mutability = Mutable> + GameData + Default + PartialEq,
    {
        plugin_part::<Syncers>(self);
        keep_component::<C>(self.world_mut());
        self
    }

    fn lend_resource<R: Resource>(&mut self) -> &mut Self {
        plugin_part::<GameState>(self).lend::<R>();
        self
    }

    fn use_physics<P: ReadOnlySystemParam + 'static>(&mut self) -> &mut Self
    where
        for<'w, 's> SystemParamItem<'w, 's, P>: Physics,
    {
        let state = SystemState::<P>::new(self.world_mut());
        plugin_part::<GameState>(self).use_physics(Box::new(state));
        self
    }
}

#[track_caller]
pub(crate) fn plugin_part<R: Resource<Mutability = Mutable>>(app: &mut App) -> &mut R {
    app.world_mut().get_resource_mut::<R>().expect("add `ProwessPlugin` first").into_inner()
}
