// The builders that are not deprecated make the same entities, but need the asset server.
#![allow(deprecated)]

use bevy::prelude::*;
use bevy_diesel::effect::go_off_on_entry;
use bevy_diesel::gearbox::GearboxSchedule;
use bevy_diesel::prelude::*;
use bevy_diesel::target::Target;
use prowess_benches::Case;
use prowess_benches::workload::BATCH;

use crate::frame;

/// A game with no space, so that targeting costs nothing.
#[derive(Clone)]
struct Nowhere;

type Targets = Vec<(Target<f32>, Scope)>;

impl SpatialBackend for Nowhere {
    type Pos = f32;
    type Offset = ();
    type Gatherer = ();
    type Filter = ();
    type Context<'w, 's> = ();

    fn apply_offset((): &mut (), position: f32, (): &()) -> f32 {
        position
    }

    fn distance(_: &f32, _: &f32) -> f32 {
        0.0
    }

    fn position_of((): &(), _: Entity) -> Option<f32> {
        Some(0.0)
    }

    fn gather((): &mut (), _: f32, (): &(), _: Entity) -> Targets {
        Vec::new()
    }

    fn apply_filter((): &mut (), targets: Targets, (): &(), _: Entity, _: f32) -> Targets {
        targets
    }

    fn insert_position(_: &mut EntityCommands, (): &(), _: f32, _: Option<Entity>) {}
}

fn spawn_caster(world: &mut World) -> (Entity, Entity) {
    let caster = world.spawn((Attributes::new(), bevy_gauge::attributes! { "Mana" => 0.0 })).id();
    world.entity_mut(caster).insert(InvokerTarget::entity(caster, 0.0_f32));
    let pay = template_single_shot::<Nowhere, _>(|fire| {
        fire.insert(bevy_gauge::instant! { "Mana" -= 1.0 });
    });
    let zap = world.spawn(InvokedBy(caster)).id();
    template_invoked::<f32, _>(&mut world.commands(), Some(zap), frame::tick() * 2, pay);
    world.flush();
    (caster, zap)
}

/// A whole batch of casters shares one run of the schedule. It has no call that resets a
/// cooldown, so the frames that wait for those are not timed.
pub fn activate() -> Case {
    let mut app = frame::app();
    app.add_plugins(Nowhere::plugin()).add_systems(
        GearboxSchedule,
        (go_off_on_entry::<Nowhere>, propagate_observer::<Nowhere>)
            .chain()
            .in_set(DieselSet::Propagation),
    );
    let casters: Vec<_> = (0..BATCH).map(|_| spawn_caster(app.world_mut())).collect();
    let mut spent = 0.0;
    Case::partly_timed(BATCH, move || {
        (0..4).for_each(|_| app.update());
        let world = app.world_mut();
        let time = Case::time(&mut || {
            world.write_message_batch(
                casters
                    .iter()
                    .map(|&(caster, zap)| StartInvoke::new(zap, Target::entity(caster, 0.0_f32))),
            );
            world.run_schedule(Update);
        });
        spent += 1.0;
        for &(caster, _) in &casters {
            assert_eq!(world.get::<Attributes>(caster).unwrap().value("Mana"), -spent);
        }
        time
    })
}
