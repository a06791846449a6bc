//! A headless app whose frames hold as many fixed steps as a test asks for.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_prowess::prelude::*;

use crate::game::*;

pub(crate) fn app() -> App {
    app_with(())
}

pub(crate) fn app_with<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    set_up(App::new(), plugins)
}

pub(crate) fn set_up<M>(mut app: App, plugins: impl bevy::app::Plugins<M>) -> App {
    app.add_plugins((TimePlugin, InputPlugin, ProwessPlugin::new(60), plugins));
    app.sync_component::<Skin>().sync_component::<Quarry>();
    app.add_systems(ProwessTick, walk.in_set(TickSystems::BeforeStep));
    app.finish();
    app.frame(0);
    app
}

#[derive(Resource)]
struct Heard<M>(Vec<M>);

pub(crate) trait Rig {
    fn app(&mut self) -> &mut App;

    fn frame(&mut self, steps: u32) {
        self.app().insert_resource(TimeUpdateStrategy::FixedTimesteps(steps)).update();
    }

    fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.frame(1));
    }

    fn command(&mut self, entity: Entity, call: impl FnOnce(&mut EntityCommands)) {
        let world = self.app().world_mut();
        call(&mut world.commands().entity(entity));
        world.flush();
    }

    /// An actor with every ability.
    fn fighter(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.app().world_mut().spawn((Actor, bundle)).id();
        self.command(entity, |fighter| {
            fighter.add_attributes(Vitals::default());
            fighter.grant(Jab).grant(Charge).grant(Snipe).grant(Blink);
        });
        entity
    }

    fn prowess(&mut self) -> &mut Prowess {
        self.app().world_mut().resource_mut::<Prowess>().into_inner()
    }

    /// An attribute, as a query sees it.
    fn value(&mut self, entity: Entity, attribute: Attribute) -> f32 {
        self.app().world().get::<ActorAttributes>(entity).unwrap().get(attribute).unwrap()
    }

    fn place(&mut self, entity: Entity) -> Vec3 {
        self.app().world().get::<Transform>(entity).unwrap().translation
    }

    fn actors(&mut self) -> Vec<Entity> {
        let world = self.app().world_mut();
        world.query_filtered::<Entity, With<Actor>>().iter(world).collect()
    }

    fn key(&mut self, key_code: KeyCode, down: bool) {
        self.app().world_mut().write_message(KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state: if down { ButtonState::Pressed } else { ButtonState::Released },
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    fn tap(&mut self, key: KeyCode) {
        self.key(key, true);
        self.key(key, false);
    }

    /// Keeps each message of a type from now on, for [`heard`](Self::heard).
    fn listen<M: Message + Clone>(&mut self) {
        let keep = |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(messages.read().cloned());
        };
        self.app().insert_resource(Heard::<M>(Vec::new())).add_systems(Last, keep);
    }

    fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.app().world_mut().resource_mut::<Heard<M>>().0)
    }
}

impl Rig for App {
    fn app(&mut self) -> &mut App {
        self
    }
}
