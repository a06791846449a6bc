//! What the system reports, as Bevy messages and as events for observers.

use std::error::Error;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemId;
use prowess::cue::{Cue, CueRouter};
use prowess::prelude::Refusal;
use prowess::{Emitted, Fault, Key};

use crate::{Prowess, Spawned, mirror, spawn};

/// Something that happened to an actor. Read it as a message, or observe it.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActorEvent {
    /// Whom it happened to. It may be despawned by now.
    pub entity: Entity,
    /// What happened. Faults come as [`FaultEvent`] instead.
    pub kind: prowess::Event,
}

/// A cue to play. Read it as a message, observe it, or
/// [handle it by tag](crate::ProwessApp::add_cue_handler).
#[derive(Message, EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CueEvent {
    /// Whom it plays on. It may be despawned by now. It is [`Entity::PLACEHOLDER`] if that actor
    /// has no entity, as with a spawn that came and went within one tick.
    pub entity: Entity,
    /// Who caused it.
    pub source: Option<Entity>,
    /// What to play.
    pub cue: Cue,
}

/// What a script sent with `cx.emit` or `cx.emit_to`, for a type given to
/// [`add_ability_message`](crate::ProwessApp::add_ability_message).
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AbilityMessage<M: Send + Sync + 'static> {
    /// Whose script sent it, or [`Entity::PLACEHOLDER`] if that actor has no entity, as when its
    /// message reaches a client before it does.
    pub entity: Entity,
    /// The same on the client that predicts it and on the server.
    pub key: Key,
    /// What the script said.
    pub message: M,
}

/// A mistake that the system has contained. It is also logged as an error.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
pub struct FaultEvent {
    /// Whom it happened to, if anyone.
    pub entity: Option<Entity>,
    /// What went wrong.
    pub fault: Fault,
}

/// The system was replaced, and entities now match it. Rebuild what is drawn from past events,
/// such as the loops of `active_cues`.
#[derive(Message, Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Restored;

/// A queued call changed nothing. Unless it is a refusal, it is also logged as a warning.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CallFailed {
    /// Whom it was for.
    pub entity: Entity,
    /// [`NotAnActor`](crate::NotAnActor), or the error of the runtime's call.
    pub error: Arc<dyn Error + Send + Sync>,
}

impl CallFailed {
    /// Why an ability did not start, if that is what failed.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.error.downcast_ref()
    }

    pub(crate) fn send(
        world: &mut World,
        entity: Entity,
        error: impl Error + Send + Sync + 'static,
    ) {
        let failed = Self { entity, error: Arc::new(error) };
        if failed.refusal().is_none() {
            log::warn!("a call on {entity} failed: {}", failed.error);
        }
        report(world, failed, |it| Some(&mut it.entity));
    }
}

/// Sends `event` as a message, and triggers its observers.
pub(crate) fn announce<E>(world: &mut World, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    world.write_message(event.clone());
    world.trigger(event);
    world.flush();
}

/// Announces what a tick did. Under rollback, observers are part of the simulation and hear of it on
/// each run of the frame, while the message waits until the frame is confirmed.
fn report<E>(world: &mut World, event: E, entity: fn(&mut E) -> Option<&mut Entity>)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    let mut prowess = world.resource_mut::<Prowess>();
    let Prowess { journal, actors, .. } = prowess.bypass_change_detection();
    let Some(journal) = journal.as_mut().filter(|it| it.is_in_frame()) else {
        return announce(world, event);
    };
    let mut message = event.clone();
    let actor = entity(&mut message).and_then(|entity| actors.actor(*entity).ok());
    journal.hold(Box::new(move |world| {
        // A rollback may have given the actor another entity since.
        let now = actor.and_then(|actor| world.resource::<Prowess>().entity(actor));
        if let Some((then, now)) = entity(&mut message).zip(now) {
            *then = now;
        }
        world.write_message(message);
    }));
    world.trigger(event);
    world.flush();
}

/// One type of script message on its way out.
trait Relay: Send + Sync {
    /// Says whether there was any.
    fn take(&mut self, prowess: &mut Prowess) -> bool;
    fn send(&mut self, world: &mut World);
    fn discard(&mut self);
}

struct RelayOf<M: Send + Sync + 'static> {
    taken: Vec<Emitted<M>>,
    addressed: Vec<AbilityMessage<M>>,
}

impl<M: Clone + Send + Sync + 'static> Relay for RelayOf<M> {
    fn take(&mut self, prowess: &mut Prowess) -> bool {
        prowess.system.take_messages(&mut self.taken);
        self.addressed.extend(self.taken.drain(..).map(|emitted| {
            let Emitted { actor, key, message, .. } = emitted;
            let entity = prowess.actors.last_entity(actor).unwrap_or(Entity::PLACEHOLDER);
            AbilityMessage { entity, key, message }
        }));
        !self.addressed.is_empty()
    }

    fn send(&mut self, world: &mut World) {
        for message in self.addressed.drain(..) {
            report(world, message, |it| Some(&mut it.entity));
        }
    }

    fn discard(&mut self) {
        self.addressed.clear();
    }
}

/// Buffers that are reused from frame to frame, and where their contents go.
#[derive(Resource, Default)]
pub(crate) struct Outbox {
    events: Vec<prowess::Event>,
    cues: Vec<Cue>,
    addressed_events: Vec<(Option<Entity>, prowess::Event)>,
    addressed_cues: Vec<CueEvent>,
    relays: Vec<Box<dyn Relay>>,
    pub(crate) cue_handlers: CueRouter<SystemId<In<CueEvent>>>,
}

impl Outbox {
    pub(crate) fn relay<M: Clone + Send + Sync + 'static>(&mut self) {
        self.relays.push(Box::new(RelayOf::<M> { taken: Vec::new(), addressed: Vec::new() }));
    }

    /// Finds every entity before any observer runs, since an observer may despawn one. Says whether
    /// there was an event or a message.
    fn take(&mut self, prowess: &mut Prowess) -> bool {
        prowess.system.take_events(&mut self.events);
        prowess.system.take_cues(&mut self.cues);
        let mut has_news = !self.events.is_empty();
        self.relays.iter_mut().for_each(|relay| has_news |= relay.take(prowess));
        let entity = |actor| prowess.actors.last_entity(actor);
        let events = self.events.drain(..);
        self.addressed_events.extend(events.map(|event| (event.actor().and_then(entity), event)));
        self.addressed_cues.extend(self.cues.drain(..).map(|cue| CueEvent {
            entity: entity(cue.actor).unwrap_or(Entity::PLACEHOLDER),
            source: cue.source.and_then(entity),
            cue,
        }));
        prowess.actors_mut().forget_departed();
        has_news
    }

    fn send(&mut self, world: &mut World) {
        let mut gone = Vec::new();
        for addressed in self.addressed_events.drain(..) {
            match addressed {
                (entity, prowess::Event::Fault { fault, .. }) => {
                    log::error!("{fault}");
                    let fault = Arc::unwrap_or_clone(fault);
                    report(world, FaultEvent { entity, fault }, |it| it.entity.as_mut());
                }
                (Some(entity), kind) => {
                    if let prowess::Event::Despawned { actor, .. } = kind
                        && world.resource::<Prowess>().entity(actor).is_some()
                    {
                        gone.push(actor);
                    }
                    report(world, ActorEvent { entity, kind }, |it| Some(&mut it.entity));
                }
                // The actor came and went without ever having an entity.
                (None, _) => {}
            }
        }
        sift_cues(world, &mut self.addressed_cues);
        for event in self.addressed_cues.drain(..) {
            announce(world, event);
            for &handler in self.cue_handlers.route(event.cue.tag) {
                if let Err(error) = world.run_system_with(handler, event) {
                    log::warn!("a handler of the cue {} did not run: {error}", event.cue.tag);
                }
            }
        }
        self.relays.iter_mut().for_each(|relay| relay.send(world));
        if world.resource::<Prowess>().is_client {
            gone.extend(spawn::orphans(world));
        }
        mirror::despawn_lost(world, gone);
    }
}

/// Under rollback, leaves the cues that the game has not had, and adds those that mend its mistakes.
fn sift_cues(world: &mut World, cues: &mut Vec<CueEvent>) {
    let Some(mut journal) =
        world.resource_mut::<Prowess>().bypass_change_detection().journal.take()
    else {
        return;
    };
    journal.sift(cues, |it| it == Entity::PLACEHOLDER || world.get::<Spawned>(it).is_some());
    world.resource_mut::<Prowess>().bypass_change_detection().journal = Some(journal);
}

/// Brings entities up to date with the system, then sends what it has reported.
pub(crate) fn publish(world: &mut World) {
    publish_news(world);
}

/// As [`publish`], and says whether there was an event or a message, whose observers may have caused
/// more.
pub(crate) fn publish_news(world: &mut World) -> bool {
    mirror::follow_system(world);
    let mut outbox = std::mem::take(&mut *world.resource_mut::<Outbox>());
    let has_news = outbox.take(world.resource_mut::<Prowess>().bypass_change_detection());
    outbox.send(world);
    *world.resource_mut::<Outbox>() = outbox;
    has_news
}

/// Drops what the system has reported.
pub(crate) fn discard_news(world: &mut World) {
    world.resource_scope(|world, mut outbox: Mut<Outbox>| {
        outbox.take(world.resource_mut::<Prowess>().bypass_change_detection());
        outbox.addressed_events.clear();
        outbox.addressed_cues.clear();
        outbox.relays.iter_mut().for_each(|relay| relay.discard());
    });
}
