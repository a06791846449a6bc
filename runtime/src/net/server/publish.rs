//! Sends each client what has changed among the actors that it sees.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::outbox::{SendState, State};
use super::peer::{Peer, Stage};
use super::{Server, ServerEvent};
use crate::ability::NetPolicy;
use crate::id::ActorId;
use crate::net::packet::{self, MAX_FRAGMENT, MAX_PAYLOAD, Message, ServerPacket, ServerRefusal};
use crate::replica::happening::Noted;
use crate::replica::reason::Reason;
use crate::replica::rules::{Audience, GRACE, ServerConfig, in_ticks};
use crate::replica::view::View;
use crate::system::AbilitySystem;

/// Refusals are dropped for a client that has this many chunks waiting.
const MAX_REFUSAL_BACKLOG: usize = 256;
/// What a delta or a chunk takes besides its bytes.
const OVERHEAD: usize = 16;

/// Each slot's view for each audience, encoded once for all clients until it next changes.
pub(super) type Views = BTreeMap<(u32, Audience), Option<State>>;

/// One tick's datagrams for one client, as they fill.
struct Batch {
    header: ServerPacket,
    limit: usize,
    packets: Vec<OpenPacket>,
}

struct OpenPacket {
    packet: ServerPacket,
    states: Vec<(u32, State)>,
    size: usize,
}

impl Batch {
    /// Reserves `size` bytes in the first datagram with room. `None` if the batch is full.
    fn reserve(&mut self, size: usize) -> Option<&mut OpenPacket> {
        let roomy = self.packets.iter().position(|open| open.size + size <= MAX_PAYLOAD);
        let at = roomy.unwrap_or(self.packets.len());
        if roomy.is_none() && at < self.limit {
            let number = self.header.number + at as u32;
            let packet = ServerPacket { number, ..self.header.clone() };
            self.packets.push(OpenPacket { packet, states: Vec::new(), size: 0 });
        }
        let open = self.packets.get_mut(at)?;
        open.size += size;
        Some(open)
    }
}

/// The state that all clients' packets are built from.
struct Publisher<'a> {
    system: &'a AbilitySystem,
    config: &'a ServerConfig,
    priorities: &'a BTreeMap<ActorId, f32>,
    changed: &'a BTreeSet<u32>,
    cues: &'a BTreeMap<ActorId, Vec<Noted>>,
    views: &'a mut Views,
    events: &'a mut VecDeque<ServerEvent>,
}

impl Server {
    /// Notes what the tick did and, when it is time, makes each client's datagrams.
    pub fn after_step(&mut self, system: &mut AbilitySystem) {
        self.tick = system.tick();
        if *system.tuning() != self.tuning {
            self.tuning = system.tuning().clone();
            self.broadcast(&Message::Tuning { tick: self.tick, tuning: self.tuning.clone() });
        }
        self.send_refusals(system);
        let since = self.tick.saturating_sub(in_ticks(GRACE, self.rate));
        if let Some((remote, world)) = system.remote_mut() {
            remote.backdating.late.clear();
            remote.claims.prune(since, |actor| world.actors.get(actor).ok());
            remote.backdating.recovered.retain(|_, at| at.tick() >= since);
        }
        let interval = in_ticks(self.config.send_interval, self.rate);
        // A load may have put the clock back.
        if self.tick >= self.next_send || self.tick + interval < self.next_send {
            self.next_send = self.tick + interval;
            self.publish(system);
        }
    }

    fn send_refusals(&mut self, system: &mut AbilitySystem) {
        let refusals = system.serving_mut().map(|serving| std::mem::take(&mut serving.refusals));
        for (actor, ability, refusal) in refusals.unwrap_or_default() {
            let peer = self.owners.get(&actor).and_then(|owner| self.peers.get_mut(owner));
            let Some(peer) = peer.filter(|peer| {
                peer.is_playing() && peer.outbox.stream.backlog() < MAX_REFUSAL_BACKLOG
            }) else {
                continue;
            };
            let grants = system.world().abilities(actor).select(actor, ability.into()).into_iter();
            let grants = grants.filter_map(|grant| system.world().granted(grant));
            let predicted = grants.filter(|grant| grant.def.net == NetPolicy::Predicted);
            let activations = predicted.map(|grant| (grant.key, grant.activations)).collect();
            let reason = Reason::of(&refusal, ability.0.definition(), &self.config.rules);
            let refusal = ServerRefusal { actor, ability, tick: self.tick, activations, reason };
            peer.outbox.stream.push(&Message::Refusal(refusal));
        }
    }

    fn publish(&mut self, system: &mut AbilitySystem) {
        let changed: BTreeSet<u32> =
            system.world().actors.changed_since(self.mark.0).map(|slot| slot as u32).collect();
        self.mark = system.mark();
        for &slot in &changed {
            self.views.remove(&(slot, Audience::Owner));
            self.views.remove(&(slot, Audience::Everyone));
        }
        let is_there =
            |actor: &ActorId| !changed.contains(&(actor.index() as u32)) || system.contains(*actor);
        self.owners.retain(|actor, _| is_there(actor));
        self.priorities.retain(|actor, _| is_there(actor));
        self.exceptions.retain(|actor, _| is_there(actor));
        if let Some(serving) = system.serving_mut().filter(|it| it.owners.len() > self.owners.len())
        {
            serving.owners.retain(|actor, _| self.owners.contains_key(actor));
        }

        let mut cues: BTreeMap<ActorId, Vec<Noted>> = BTreeMap::new();
        for noted in Noted::take_all(system) {
            cues.entry(noted.actor()).or_default().push(noted);
        }
        let Self { config, priorities, views, events, .. } = self;
        let mut publisher =
            Publisher { system, config, priorities, changed: &changed, cues: &cues, views, events };
        for (&client, peer) in
            self.peers.iter_mut().filter(|(_, peer)| peer.stage != Stage::Expected)
        {
            let names = peer.is_playing().then_some(&self.names[..]);
            for packet in publisher.build_packets(peer) {
                let datagram = packet::write(&packet, peer.epoch, names);
                peer.stats.traffic.count_sent(&datagram);
                self.datagrams.push_back((client, datagram));
            }
        }
    }
}

impl Publisher<'_> {
    fn build_packets(&mut self, peer: &mut Peer) -> Vec<ServerPacket> {
        let tick = self.system.tick();
        peer.outbox.detect_loss(tick, self.system.tick_rate());
        let header = ServerPacket {
            number: peer.outbox.number + 1,
            tick,
            performed: peer.inbox.performed,
            waiting: peer.inbox.waiting(),
            echo: peer.echo.take().map(|(number, came)| (number, tick.saturating_sub(came) as u32)),
            ..ServerPacket::default()
        };
        let limit = self.config.datagrams_per_send;
        let mut batch = Batch { header, limit, packets: Vec::new() };
        batch.reserve(0);
        let (mut own, mut cues_dropped) = (None, false);
        if peer.is_playing() {
            self.note_changes(peer);
            // Each kind leaves room for those after it, so that none starves.
            batch.limit = limit.div_ceil(2);
            own = self.add_states(peer, &mut batch, true);
            cues_dropped = !self.add_cues(peer, &mut batch);
        }
        batch.limit = (batch.packets.len() + 1).max(limit - limit / 4).min(limit);
        add_chunks(peer, &mut batch);
        batch.limit = limit;
        if peer.is_playing() {
            self.add_states(peer, &mut batch, false);
        }

        peer.outbox.number += batch.packets.len() as u32;
        let packets = batch.packets.into_iter().map(|OpenPacket { packet, states, .. }| {
            peer.outbox.record_packet(&packet, states);
            ServerPacket { own, cues_dropped, ..packet }
        });
        packets.collect()
    }

    fn view(&mut self, actor: ActorId, audience: Audience) -> Option<State> {
        let (actors, rules) = (&self.system.world().actors, &self.config.rules);
        let cached = self.views.entry((actor.index() as u32, audience)).or_insert_with(|| {
            let view = View::of(actor, actors.get(actor).ok()?, audience, rules);
            let state = view.encode_checked(rules).map(State::from);
            let event = state.as_ref().err().map(|&error| ServerEvent::Unsendable { actor, error });
            self.events.extend(event.filter(|event| !self.events.contains(event)));
            state.ok()
        });
        cached.clone()
    }

    fn note_changes(&self, peer: &mut Peer) {
        let is_new = std::mem::replace(&mut peer.stage, Stage::Playing) == Stage::Joining;
        for &actor in peer.owned.iter().chain(&peer.exceptions) {
            if is_new || self.changed.contains(&(actor.index() as u32)) {
                peer.outbox.mark_dirty(actor.index() as u32);
            }
        }
        peer.owned.retain(|&actor| self.system.contains(actor));
        peer.exceptions.retain(|&actor| self.system.contains(actor));
        if self.config.relevant_by_default {
            let all = is_new.then(|| self.system.actors().map(|actor| actor.index() as u32));
            let slots = all.into_iter().flatten().chain(self.changed.iter().copied());
            slots.for_each(|slot| peer.outbox.mark_dirty(slot));
        }
    }

    /// Adds the client's own actors, or else the others, most urgent first. Returns how many it
    /// added, or `None` if any was left for later.
    fn add_states(&mut self, peer: &mut Peer, batch: &mut Batch, own: bool) -> Option<u32> {
        let mut due = Vec::new();
        for (&slot, waited) in &mut peer.outbox.dirty {
            let actor = self.system.world().actors.id_at(slot as usize);
            if actor.is_some_and(|actor| peer.owned.contains(&actor)) == own {
                *waited = waited.saturating_add(1);
                let priority = actor.and_then(|actor| self.priorities.get(&actor)).unwrap_or(&1.0);
                due.push((*waited as f32 * priority, slot, actor));
            }
        }
        due.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut count, mut whole) = (0, true);
        let audience = if own { Audience::Owner } else { Audience::Everyone };
        for (_, slot, actor) in due {
            let seen = actor.filter(|&actor| peer.sees(actor, self.config.relevant_by_default));
            let state =
                seen.map_or_else(|| Some(State::default()), |actor| self.view(actor, audience));
            let Some(state) = state else {
                whole = false;
                continue;
            };
            match peer.outbox.send_state(slot, &state) {
                SendState::Acked => _ = peer.outbox.dirty.remove(&slot),
                SendState::Blocked => whole = false,
                // Own actors are resent, since a client checks its prediction only on a tick for
                // which it has them all.
                SendState::InFlight if !own => {}
                SendState::InFlight | SendState::Unsent => {
                    let (delta, base) = peer.outbox.pack(slot, &state);
                    if delta.bytes.len() > MAX_FRAGMENT {
                        let (number, tick) = (batch.header.number, batch.header.tick);
                        let delta = delta.carried_by(number, base);
                        let end = peer.outbox.stream.push(&Message::Large { number, tick, delta });
                        peer.outbox.note_sent(slot, state, number, Some(end));
                        whole = false;
                    } else {
                        let open = batch.reserve(delta.bytes.len() + OVERHEAD)?;
                        open.states.push((slot, state));
                        open.packet.deltas.push(delta.carried_by(open.packet.number, base));
                        count += 1;
                    }
                }
            }
        }
        whole.then_some(count)
    }

    /// Says whether they all fitted.
    fn add_cues(&self, peer: &Peer, batch: &mut Batch) -> bool {
        let seen: Vec<ActorId> = if self.config.relevant_by_default {
            self.cues.keys().copied().filter(|&actor| peer.sees(actor, true)).collect()
        } else {
            peer.owned.union(&peer.exceptions).copied().collect()
        };
        seen.into_iter().filter_map(|actor| self.cues.get(&actor)).flatten().all(|cue| {
            let audience = if peer.owned.contains(&cue.actor()) {
                Audience::Owner
            } else {
                Audience::Everyone
            };
            cue.encode(audience, &self.config.rules).ok().flatten().is_none_or(|bytes| {
                batch
                    .reserve(bytes.len() + 8)
                    .map(|open| open.packet.cues.push((cue.actor(), bytes)))
                    .is_some()
            })
        })
    }
}

fn add_chunks(peer: &Peer, batch: &mut Batch) {
    for (number, bytes) in peer.outbox.stream.unsent() {
        let Some(open) = batch.reserve(bytes.len() + OVERHEAD) else { return };
        open.packet.chunks.push((number, bytes.to_vec()));
    }
}
