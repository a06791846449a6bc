//! A headless firing range. The hero stands at the origin, inside a collider, and aims along +X.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::prelude::*;
use prowess::ability::AbilitySelector;
use prowess::target::{Game, Hit, OverlapQuery, TraceQuery};

use super::avian::prelude::{Gravity, PhysicsPlugins};
use super::ball;
use super::plugin::ProwessAvianPlugin;
use crate::game::*;

pub(crate) fn app(plugin: ProwessAvianPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default()))
        .add_plugins((ProwessPlugin::new(60), plugin))
        .insert_resource(Gravity::ZERO)
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app
}

pub(crate) fn fighter(world: &mut World, bundle: impl Bundle) -> Entity {
    let mut commands = world.commands();
    let mut fighter = commands.spawn((Actor, bundle));
    fighter.add_attributes(Vitals::default()).grant(Snipe).grant(Blast).grant(Shoot).grant(Place);
    let entity = fighter.id();
    world.flush();
    entity
}

pub(crate) fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

#[track_caller]
pub(crate) fn assert_near(found: [f32; 3], wanted: [f32; 3]) {
    assert!(Vec3::from(found).abs_diff_eq(wanted.into(), 0.005), "{found:?} is not {wanted:?}");
}

pub(crate) struct Range {
    pub(crate) app: App,
    pub(crate) hero: Entity,
}

impl Range {
    pub(crate) fn new() -> Self {
        Self::with(ProwessAvianPlugin::default())
    }

    pub(crate) fn with(plugin: ProwessAvianPlugin) -> Self {
        let mut app = app(plugin);
        app.finish();
        app.update();
        let hero = fighter(app.world_mut(), (at(0.0, 0.0), ball(0.5), Aim(Vec3::X)));
        Self { app, hero }
    }

    pub(crate) fn fighter(&mut self, bundle: impl Bundle) -> Entity {
        fighter(self.app.world_mut(), bundle)
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub(crate) fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub(crate) fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.app.update());
    }

    pub(crate) fn cast(&mut self, ability: impl Into<AbilitySelector>) {
        self.app.world_mut().commands().entity(self.hero).activate(ability);
        self.app.world_mut().flush();
        self.frames(15);
    }

    pub(crate) fn health(&self, entity: Entity) -> f32 {
        self.app.world().resource::<Prowess>().value(entity, Vitals::HEALTH).unwrap()
    }

    pub(crate) fn ask<T>(&self, ask: impl FnOnce(&Prowess, &dyn Game, ActorId) -> T) -> T {
        self.app.world().view_game(|it, game| ask(it, game, it.actor(self.hero).unwrap()))
    }

    pub(crate) fn entity(&self, hit: Hit) -> Option<Entity> {
        self.app.world().resource::<Prowess>().entity(hit.actor?)
    }

    pub(crate) fn trace(&self, radius: f32) -> Option<Hit> {
        self.ask(|_, game, hero| {
            game.trace(&TraceQuery::new(hero, [0.0; 3], [1.0, 0.0, 0.0], 50.0).with_radius(radius))
        })
    }

    pub(crate) fn struck(&self, radius: f32) -> Option<Entity> {
        self.entity(self.trace(radius)?)
    }

    /// In the order of the actors, each once.
    pub(crate) fn around(&self, center: Vec3, radius: f32) -> Vec<Entity> {
        self.ask(|prowess, game, hero| {
            let mut found = std::collections::BTreeSet::new();
            let query = OverlapQuery::new(hero, center.into(), radius);
            game.overlap(&query, &mut |actor| _ = found.insert(actor));
            found.into_iter().map(|actor| prowess.entity(actor).unwrap()).collect()
        })
    }
}
