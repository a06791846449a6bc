//! Hooks for a rollback library, such as `prowess_ggrs` gives to bevy_ggrs.
//!
//! The library owns the entities: it despawns those that are newer than the frame that it loads, and
//! brings back the others. Frames count up from 0, which is the state before the first one.
//!
//! Observers of events and script messages are part of the simulation, and run on each run of a
//! frame. Bevy's messages are written once, when their frame is confirmed. Cues are sent at once and
//! never again, and a wrong one is corrected or retracted.

use std::collections::VecDeque;

use bevy_app::App;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use prowess::ActorId;
use prowess::snapshot::Snapshot;

use crate::app::plugin_part;
use crate::events::{discard_news, publish, publish_news};
use crate::input::Order;
use crate::journal::Journal;
use crate::{Actor, Prowess, mirror, synced};

/// How long a chain of observers, each causing the next one's event, may be within one frame.
const MAX_ROUNDS: usize = 64;

#[derive(Default)]
struct Saved {
    frame: i64,
    system: Snapshot,
    /// In the order of the actors.
    entities: Vec<(ActorId, Entity)>,
    input: Vec<(ActorId, Order)>,
}

#[derive(Resource, Default)]
struct SavedFrames {
    /// Oldest first.
    kept: VecDeque<Saved>,
    /// Buffers to fill again.
    spare: Vec<Saved>,
}

impl SavedFrames {
    fn forget_from(&mut self, frame: i64) {
        let first = self.kept.partition_point(|it| it.frame < frame);
        self.spare.extend(self.kept.drain(first..));
    }
}

/// Prepares an app for the other calls, which panic without it. Add the plugin first.
pub fn enable(app: &mut App) {
    plugin_part::<Prowess>(app).journal = Some(Journal::default());
    app.init_resource::<SavedFrames>();
}

fn journal(slot: &mut Option<Journal>) -> &mut Journal {
    slot.as_mut().expect("call `rollback::enable` first")
}

fn journal_in(world: &mut World) -> &mut Journal {
    journal(&mut world.resource_mut::<Prowess>().into_inner().journal)
}

/// Call it before the game's systems simulate a frame, whether for the first time or again.
pub fn begin_frame(world: &mut World, frame: i64) {
    journal_in(world).begin_frame(frame);
}

/// Call it after them.
pub fn end_frame(world: &mut World) {
    settle(world);
    let Prowess { journal: slot, system, actors, .. } =
        world.resource_mut::<Prowess>().into_inner();
    if journal(slot).end_frame(system, actors) {
        publish(world);
    }
}

/// Leaves nothing unstored or unsent. No snapshot holds those, so a replay would lack them.
fn settle(world: &mut World) {
    for _ in 0..MAX_ROUNDS {
        synced::store(world);
        if !publish_news(world) {
            return;
        }
    }
    log::error!("observers still cause events after {MAX_ROUNDS} rounds, so the rest are dropped");
    synced::store(world);
    discard_news(world);
}

/// Keeps the present as `frame`. Call it before the library saves entities or takes checksums.
pub fn save_frame(world: &mut World, frame: i64) {
    settle(world);
    world.resource_scope(|world, mut frames: Mut<SavedFrames>| {
        frames.forget_from(frame);
        let mut saved = frames.spare.pop().unwrap_or_default();
        let Prowess { system, actors, input, .. } = world.resource::<Prowess>();
        saved.frame = frame;
        system.snapshot(&mut saved.system);
        saved.entities.clear();
        saved.entities.extend(system.actors().filter_map(|it| Some((it, actors.entity(it)?))));
        saved.input.clear();
        saved.input.extend(input.orders());
        frames.kept.push_back(saved);
    });
}

/// Call it before the library despawns entities for a rollback, so that this ends no ability.
pub fn begin_load(world: &mut World) {
    world.resource_mut::<Prowess>().is_clearing = true;
}

/// Call it when the library has brought entities back, and before it gives them their components.
/// `entities` says what each entity of `frame` is now.
///
/// Those that came back get [`Actor`] again, so that the game's observers dress them. Whatever the
/// observers do to the state is undone by the rest of the load.
///
/// # Panics
/// If the frame was not saved, or a later one is confirmed.
pub fn load_entities(world: &mut World, frame: i64, entities: &EntityHashMap<Entity>) {
    world.resource_scope(|world, mut frames: Mut<SavedFrames>| {
        let saved = go_back(&mut frames, frame);
        let now = |&(actor, then): &(ActorId, Entity)| Some((actor, *entities.get(&then)?));
        let wanted = |actor: ActorId| {
            let place = saved.entities.binary_search_by_key(&actor.index(), |(it, _)| it.index());
            now(&saved.entities[place.ok()?])
        };
        // These were there before they became actors, so they stay.
        let ties = world.resource::<Prowess>().actors.all();
        let mut newer: Vec<_> = ties.filter(|&tie| wanted(tie.0) != Some(tie)).collect();
        newer.sort_unstable();
        for (_, entity) in newer {
            world.get_entity_mut(entity).into_iter().for_each(|mut it| _ = it.remove::<Actor>());
        }
        world.flush();

        let prowess = world.resource::<Prowess>();
        let ties = saved.entities.iter().filter_map(now);
        let back: Vec<_> = ties.filter(|&(actor, _)| prowess.entity(actor).is_none()).collect();
        if !back.is_empty() {
            restore(world, saved);
            mirror::adopt(world, back);
            world.flush();
        }
    });
}

/// Call it when the library has loaded its components. It puts the system back as it was on `frame`.
///
/// # Panics
/// If the frame was not saved, or a later one is confirmed.
pub fn end_load(world: &mut World, frame: i64) {
    world.resource_scope(|world, mut frames: Mut<SavedFrames>| {
        restore(world, go_back(&mut frames, frame));
    });
    mirror::follow_system(world);
    discard_news(world);
    world.resource_mut::<Prowess>().is_clearing = false;
    journal_in(world).rewind(frame);
}

fn go_back(frames: &mut SavedFrames, frame: i64) -> &Saved {
    frames.forget_from(frame + 1);
    let saved = frames.kept.back().filter(|it| it.frame == frame);
    saved.unwrap_or_else(|| panic!("frame {frame} cannot be loaded, since it is not kept"))
}

fn restore(world: &mut World, saved: &Saved) {
    let mut prowess = world.resource_mut::<Prowess>();
    prowess.restore(&saved.system).expect("a whole system's snapshot always fits");
    saved.input.iter().for_each(|&(actor, order)| prowess.input.push(actor, order));
}

/// Call it between rollbacks, with the latest frame whose input is certain. It writes the messages
/// and retracts the wrong cues of the frames that cannot run again.
pub fn confirm_frame(world: &mut World, frame: i64) {
    let SavedFrames { kept, spare } = world.resource_mut::<SavedFrames>().into_inner();
    // A library that saves only some frames goes back to the last of them.
    let older = kept.partition_point(|it| it.frame <= frame).saturating_sub(1);
    spare.extend(kept.drain(..older));
    let certain = kept.front().map_or(frame, |oldest| oldest.frame.min(frame));
    send_up_to(world, certain);
}

/// Call it when a session is over. What its last frames did stands, and frames count from 0 again.
pub fn end_session(world: &mut World) {
    world.resource_mut::<SavedFrames>().forget_from(i64::MIN);
    send_up_to(world, i64::MAX);
    journal_in(world).restart();
}

fn send_up_to(world: &mut World, frame: i64) {
    journal_in(world).confirm(frame).into_iter().for_each(|write| write(world));
    publish(world);
}
