//! Makes, lists and takes away the actors that scripts spawn.

use std::array::from_fn;
use std::borrow::Cow;

use smallvec::SmallVec;

use super::AbilitySystem;
use crate::ability::spawn::{Facing, MAX_SPAWN_DEPTH, MAX_SPAWNS, SpawnSpec};
use crate::actor::{Actor, Lineage, Made, Origin, SpawnView};
use crate::effect::{Body, Record};
use crate::event::{EndReason, Event, Fault};
use crate::id::{ActorId, Key, RunId};
use crate::init::Role;
use crate::store::Sparse;
use crate::target::{ActorQuery, Game, Path, Presence, Survey};
use crate::time::{Length, Now};

impl AbilitySystem {
    /// The actor as a spawn, if a script made it. A client shows one that it does not predict in
    /// the past, as it does the other actors that it does not predict.
    pub fn spawned(&self, actor: ActorId) -> Option<SpawnView<'_>> {
        let record = self.world.actors.get(actor).ok()?;
        let (origin, now) = (record.origin()?, self.world.now_for(&record.body));
        let lag = self.shown(actor).and_then(|it| it.lag).filter(|_| record.is_moved_by_server());
        let tick = now.tick.saturating_sub(lag.unwrap_or(0));
        Some(SpawnView { origin, now: Now { tick, ..now } })
    }

    /// The spawns that the actor's scripts have made and that are still there, oldest first. A
    /// client knows them only for its own actors.
    pub fn spawns(&self, maker: ActorId) -> impl Iterator<Item = ActorId> {
        let listed = self.world.actors.get(maker).into_iter().flat_map(|it| &it.lineage.spawns);
        listed.map(|made| made.id).filter(move |&id| self.is_made_by(id, maker))
    }

    fn is_made_by(&self, spawn: ActorId, maker: ActorId) -> bool {
        self.spawned(spawn).is_some_and(|it| it.maker() == maker && !it.origin.is_going)
    }

    #[inline]
    fn origin_mut(&mut self, actor: ActorId) -> Option<&mut Origin> {
        self.world.actors.get(actor).ok()?.origin()?;
        self.world.actors.edit(actor).ok()?.lineage.origin.as_mut()
    }

    /// Makes a spawn for a run, which `holds` it or not. A mistake ends the run with a fault.
    pub(crate) fn make_spawn(
        &mut self,
        (run, key): (RunId, Key),
        mut spawn: SpawnSpec,
        holds: bool,
        game: &dyn Game,
    ) -> Option<ActorId> {
        let life = self.check_spawn(run, &mut spawn)?;
        self.make_room(run.actor, &spawn)?;
        let id = self.id_for_spawn(run, key)?;
        let origin = self.origin_for(run, &spawn, life, game)?;
        let grant = self.world.abilities(run.actor).grant_of(run.key)?;
        for listed in &mut spawn.set.abilities {
            listed.0.level = if listed.0.level == 1.0 { grant.level } else { listed.0.level };
        }
        spawn.set.item = spawn.set.item.or(grant.item);

        let (instigator, ends) = (origin.presence.instigator, origin.ends);
        let mut lineage = Sparse::<Lineage>::default();
        lineage.origin = Some(origin);
        let role = if self.predicting().is_some() { Role::Owner } else { Role::Authority };
        let body = Body { seed: key.0, has_avatar: true, ..Body::default() };
        self.world.actors.put(id, Some(Actor { body, role, lineage, ..Actor::default() }));
        ends.into_iter().for_each(|end| self.world.book(id, end.due()));
        let made = Made { id, holder: holds.then_some(run.key) };
        self.world.actors.edit(run.actor).ok()?.lineage.spawns.push_back(made);
        self.change(|system| {
            system.world.events.push(Event::Spawned { actor: id, instigator });
            system.lend(id, |caster| caster.grant_set(key.child(0), &spawn.set)).ok();
            system.follow_attribute_sets(id);
        });
        Some(id)
    }

    /// Brings the spawn's set up to date and gives its life, unless it cannot be made.
    fn check_spawn(&mut self, run: RunId, spawn: &mut SpawnSpec) -> Option<Option<Length>> {
        let ability = self.world.run(run).filter(|run| run.ending.is_none())?.def.ability;
        let depth = self.spawned(run.actor).map(|maker| maker.origin.depth);
        let most = if depth.is_some() { MAX_SPAWNS / 2 } else { MAX_SPAWNS };
        if self.world.actors.spawns >= most || depth >= Some(MAX_SPAWN_DEPTH - 1) {
            self.fault(run.actor, Fault::RunawaySpawns(ability));
            self.stop(run, EndReason::Faulted);
            return None;
        }
        let life = spawn.life.map(|life| life.length(self.world.rate)).transpose();
        let mut admitted = self.world.admit_set(&spawn.set).map(|set| match set {
            Cow::Owned(newer) => Some(newer),
            Cow::Borrowed(_) => None,
        });
        if let Some(newer) = admitted.as_mut().ok().and_then(Option::take) {
            spawn.set = newer;
        }
        let problem = match (life, admitted) {
            (Err(error), _) => error.to_string(),
            (_, Err(error)) => error.to_string(),
            _ if !spawn.is_finite() => "its place or its aim is not finite".into(),
            _ if spawn.never_starts => "that never starts; give it `Activation::OnSpawn`".into(),
            (Ok(life), Ok(_)) => return Some(life),
        };
        self.abandon(run, format_args!("spawns `{}`, but {problem}", spawn.set.name));
        None
    }

    /// Recalls the spawns that one more would put over its cap. There is no room under a cap of 0.
    fn make_room(&mut self, maker: ActorId, spawn: &SpawnSpec) -> Option<()> {
        let Some(cap) = spawn.at_most else { return Some(()) };
        let is_alike =
            |&id: &ActorId| self.spawned(id).is_some_and(|it| it.kind() == spawn.set.name);
        let alike: SmallVec<[ActorId; 8]> = self.spawns(maker).filter(is_alike).collect();
        let excess = alike.len().saturating_sub(cap.checked_sub(1)? as usize);
        alike[..excess].iter().for_each(|&id| self.dismiss(id));
        Some(())
    }

    fn origin_for(
        &self,
        run: RunId,
        spawn: &SpawnSpec,
        life: Option<Length>,
        game: &dyn Game,
    ) -> Option<Origin> {
        let (maker, grant) = (run.actor, self.world.abilities(run.actor).grant_of(run.key)?);
        let capture = self.world.bequeath(maker, grant.item, grant.scope());

        let (survey, query) = (Survey { game, roster: self }, &ActorQuery::new(maker));
        let now = self.world.now_for(&Body::default());
        let path = spawn.place.or_else(|| survey.eye(query)).map(|from| {
            let facing = match spawn.facing {
                Facing::AsMaker => None,
                Facing::Along(direction) => Some(direction),
                Facing::Toward(point) => Some(from_fn(|axis| point[axis] - from[axis])),
            };
            let facing = facing.filter(|it| *it != [0.0; 3]).or_else(|| survey.aim(query));
            Path::at_rest(from, facing.unwrap_or_default(), now.on(false))
        });
        let parent = self.spawned(maker);
        let instigator = parent.map_or(maker, SpawnView::instigator);
        let (team, has_body) = (survey.team(query), spawn.has_body);
        Some(Origin {
            kind: spawn.set.name.into(),
            depth: parent.map_or(0, |parent| parent.origin.depth + 1),
            ends: life.map(|life| now.after(life)),
            is_going: false,
            capture,
            presence: Presence { maker, instigator, team, has_body, path, course: None },
        })
    }

    /// Has a spawn despawned as soon as no script is executing, since that may be its own.
    pub(crate) fn dismiss(&mut self, spawn: ActorId) {
        if self.world.actors.get(spawn).is_ok_and(|record| !record.is_proxy())
            && let Some(origin) = self.origin_mut(spawn)
        {
            origin.is_going = true;
            self.agenda.woken.add(spawn.index());
        }
    }

    /// Dismisses a spawn whose life is over, or that has nothing left to do.
    #[inline]
    pub(super) fn dismiss_if_done(&mut self, actor: ActorId) {
        let Ok(record) = self.world.actors.get(actor) else { return };
        let is_over = |end| self.world.now_for(&record.body).has_reached(end);
        if record.origin().is_some_and(|it| it.ends.is_some_and(is_over) || record.is_spent()) {
            self.dismiss(actor);
        }
    }

    /// Despawns the actor if it has been dismissed, and says whether it was.
    pub(super) fn despawn_if_dismissed(&mut self, actor: ActorId) -> bool {
        self.spawned(actor).is_some_and(|it| it.origin.is_going) && self.despawn(actor).is_ok()
    }

    /// Stops the flight that a run steers.
    #[inline]
    pub(crate) fn land(&mut self, run: RunId) {
        self.move_spawn(run.actor, |presence, now| presence.land(run.key, now));
    }

    /// Changes the actor's presence, if it is a spawn.
    #[inline]
    pub(crate) fn move_spawn(&mut self, actor: ActorId, change: impl FnOnce(&mut Presence, Now)) {
        if let Some(now) = self.spawned(actor).map(|_| self.world.now(actor))
            && let Some(origin) = self.origin_mut(actor)
        {
            change(&mut origin.presence, now);
        }
    }

    /// Sees to what ends with a run: its flight, the spawns that it held, and perhaps its own actor.
    #[inline]
    pub(crate) fn end_spawns_with(&mut self, run: RunId) {
        let record = self.world.actors.get(run.actor).ok();
        let Some(lineage) = record.and_then(|record| record.lineage.used()) else { return };
        let held = lineage.spawns.iter().filter(|made| made.holder == Some(run.key));
        let held: SmallVec<[ActorId; 4]> = held.map(|made| made.id).collect();
        if !lineage.leases.presses.is_empty()
            && let Ok(record) = self.world.actors.edit(run.actor)
        {
            record.lineage.leases.presses.retain(|&(key, _)| key != run.key);
        }
        held.into_iter().for_each(|id| self.dismiss(id));
        self.land(run);
        self.dismiss_if_done(run.actor);
    }

    /// Takes a spawn that is about to be despawned off its maker's list.
    pub(super) fn unlist(&mut self, spawn: ActorId) {
        let Some(maker) = self.spawned(spawn).map(SpawnView::maker) else { return };
        let Ok(Actor { lineage, .. }) = self.world.actors.edit(maker) else { return };
        if let Some(at) = lineage.spawns.iter().position(|made| made.id == spawn) {
            lineage.spawns.remove(at);
        }
    }
}
