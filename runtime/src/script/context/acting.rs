//! What a run can change.

use super::RunContext;
use super::reading::LIVES;
use crate::ability::{AbilitySelector, Group, Held, NetPolicy, Refusal};
use crate::attribute::Replication;
use crate::cue::{Cue, CuePhase, one_off_key, switched};
use crate::effect::{EffectQuery, EffectSpec, Tenure};
use crate::event::{Fault, SendError};
use crate::id::data::Data;
use crate::id::{ActorId, EffectId, GameData, Key};
use crate::system::{Emitted, Note};
use crate::tag::Tag;
use crate::target::{Hit, TargetData};
use crate::time::Span;
use crate::trigger::GameplayEvent;

/// Whom an effect is applied to: target data, a hit, an actor, or an option or slice of actors.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name targets",
    note = "pass `&targets`, `&hit`, an `ActorId`, an `Option` of one, or a borrowed list of them",
    note = "`wait_target` gives a `Result`, so write `.await?`"
)]
pub trait Targets {
    /// Each actor once, with where it was hit if that is known.
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)>;
}

impl Targets for &TargetData {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        TargetData::places(self)
    }
}

/// One pellet's victim, so that an effect can be applied for each hit rather than each actor.
impl Targets for &Hit {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.actor.map(|actor| (actor, Some(self.point))).into_iter()
    }
}

impl Targets for ActorId {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        Some(self).places()
    }
}

impl Targets for Option<ActorId> {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.into_iter().map(|actor| (actor, None))
    }
}

impl Targets for &[ActorId] {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.iter().map(|&actor| (actor, None))
    }
}

impl Targets for &Vec<ActorId> {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.as_slice().places()
    }
}

impl<const N: usize> Targets for &[ActorId; N] {
    fn places(self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.as_slice().places()
    }
}

impl RunContext<'_> {
    /// Pays the costs and starts the cooldowns of an ability declared with `manual_commit`. It may
    /// be called again and again, as a gun does for each round.
    ///
    /// # Errors
    /// If a cooldown is running or a cost cannot be paid. Nothing is paid.
    pub fn commit(&mut self) -> Result<(), Refusal> {
        // A script that has been ended from outside must not pay, but its `end` hook may.
        if self.record().ending.is_some() && self.system.executing() == Some(self.run) {
            return Err(Refusal::NotGranted);
        }
        let run = self.run.key;
        self.cast(|caster| caster.commit(run))
    }

    /// Applies an effect that outlives this run, and counts the targets that took it. A target
    /// that is gone is skipped, and an unsound number is a fault event.
    pub fn apply(&mut self, targets: impl Targets, effect: impl Into<EffectSpec>) -> usize {
        let (spec, key) = (self.with_run_defaults(effect.into()), self.next_key());
        let mut applied = 0;
        for (actor, place) in targets.places() {
            let spec = EffectSpec { place: spec.place.or(place.map(Into::into)), ..spec.clone() };
            applied += usize::from(
                self.apply_as(EffectId { actor, key }, spec, Tenure::Applied).is_some(),
            );
        }
        applied
    }

    /// Applies an effect to the owner that outlives this run. Returns its id, if it was applied.
    pub fn apply_to_self(&mut self, effect: impl Into<EffectSpec>) -> Option<EffectId> {
        self.apply_to(self.actor(), effect)
    }

    /// As [`apply`](Self::apply), for one target. Returns the effect's id, if it was applied.
    pub fn apply_to(&mut self, target: ActorId, effect: impl Into<EffectSpec>) -> Option<EffectId> {
        let (spec, key) = (self.with_run_defaults(effect.into()), self.next_key());
        self.apply_as(EffectId { actor: target, key }, spec, Tenure::Applied)
    }

    /// Applies an effect to the owner until this run ends.
    pub fn hold(&mut self, effect: impl Into<EffectSpec>) -> Option<EffectId> {
        self.hold_on(self.actor(), effect)
    }

    /// Applies an effect to `target` until this run ends.
    pub fn hold_on(&mut self, target: ActorId, effect: impl Into<EffectSpec>) -> Option<EffectId> {
        let (spec, key) = (self.with_run_defaults(effect.into()), self.next_key());
        let id = self.apply_as(EffectId { actor: target, key }, spec, Tenure::Held)?;
        let mut held = std::mem::take(&mut self.extras().held);
        // A long run that holds timed effects must not pile up their ids.
        held.retain(
            |held| !matches!(*held, Held::Effect(old) if self.system.effect(old).is_none()),
        );
        held.push(Held::Effect(id));
        self.extras().held = held;
        Some(id)
    }

    /// Makes a spec that holds the owner's tags and attributes as they are now, for a projectile
    /// or a trap to apply later.
    pub fn spec(&mut self, effect: impl Into<EffectSpec>) -> EffectSpec {
        let mut spec = self.with_run_defaults(effect.into());
        self.system.capture(&mut spec);
        spec
    }

    #[inline]
    fn with_run_defaults(&self, mut spec: EffectSpec) -> EffectSpec {
        spec.ability = spec.ability.or(Some(self.def.ability));
        if spec.source.is_some() {
            return spec;
        }
        EffectSpec {
            source: Some(self.actor()),
            item: spec.item.or(self.item),
            level: spec.level.or(Some(self.level)),
            ..spec
        }
    }

    fn apply_as(&mut self, id: EffectId, mut spec: EffectSpec, tenure: Tenure) -> Option<EffectId> {
        spec.is_predicted = self.system.client_predicts(self.actor(), self.def, id.actor);
        self.system.change_world(|world| world.apply_or_report(id, spec, tenure))
    }

    /// Removes an effect, and says whether it was there.
    pub fn remove_effect(&mut self, id: EffectId) -> bool {
        self.system.remove_effect(id).is_ok()
    }

    /// Removes an actor's effects that match, and counts them.
    pub fn remove_effects(&mut self, actor: ActorId, query: impl Into<EffectQuery>) -> usize {
        self.system.remove_effects(actor, query)
    }

    /// Removes up to `count` stacks from each of an actor's effects that match, and counts those
    /// effects.
    pub fn remove_stacks_of(
        &mut self,
        actor: ActorId,
        query: impl Into<EffectQuery>,
        count: u32,
    ) -> usize {
        self.system.remove_stacks_of(actor, query, count)
    }

    /// Gives the owner `tag` until this run ends or releases it.
    pub fn hold_tag(&mut self, tag: Tag) {
        self.extras().held.push(Held::Tag(tag));
        self.system.change_world(|world| world.hold_tags(self.run.actor, &[tag], true));
    }

    /// Takes back one [`hold_tag`](Self::hold_tag).
    pub fn release_tag(&mut self, tag: Tag) {
        self.release(|held| matches!(held, Held::Tag(other) if *other == tag));
    }

    /// Plays a one-off cue on the owner.
    pub fn cue(&mut self, tag: Tag) {
        self.play_cue(tag, None);
    }

    /// Plays a one-off cue of the owner's at a place.
    pub fn cue_at(&mut self, tag: Tag, place: [f32; 3]) {
        self.play_cue(tag, Some(place));
    }

    fn play_cue(&mut self, tag: Tag, place: Option<[f32; 3]>) {
        let key = one_off_key(self.next_key());
        let is_local = self.def.net == NetPolicy::Local;
        let cue = Cue { place, is_local, ..Cue::lasting(self.actor(), tag, key) };
        cue.play(&[CuePhase::Executed], self.system.cues_mut());
    }

    /// Keeps a cue on the owner until this run ends or releases it.
    pub fn hold_cue(&mut self, tag: Tag) {
        let key = self.next_key();
        self.extras().held.push(Held::Cue(tag, key));
        if self.system.has_avatar(self.actor()) {
            Cue::lasting(self.actor(), tag, key).play(switched(true), self.system.cues_mut());
        }
    }

    /// Takes back one [`hold_cue`](Self::hold_cue).
    pub fn release_cue(&mut self, tag: Tag) {
        self.release(|held| matches!(held, Held::Cue(other, _) if *other == tag));
    }

    fn release(&mut self, is_it: impl Fn(&Held) -> bool) {
        let held = &mut self.extras().held;
        if let Some(released) = held.iter().rposition(is_it).map(|at| held.remove(at)) {
            self.cast(|caster| caster.release(released));
        }
    }

    /// Tells the game to do something, such as spawn a projectile. The game reads it with
    /// [`take_messages`](crate::AbilitySystem::take_messages), under the key that this returns.
    pub fn emit<M: Clone + Send + Sync + 'static>(&mut self, message: M) -> Key {
        let (actor, key) = (self.actor(), self.next_key());
        self.system.post(self.run, Emitted { actor, key, message });
        key
    }

    /// As [`emit`](Self::emit), and a server also sends the message to the owner's client, or to
    /// every client that sees the owner. Each gets it once, and in order. A client that has
    /// predicted it does not get it again.
    pub fn emit_to<M: GameData>(&mut self, to: Replication, message: M) -> Key {
        let (actor, key) = (self.actor(), self.next_key());
        if self.def.net != NetPolicy::Local {
            let (run, ordinal) = (self.run.key, self.record().ordinal);
            let copy = || Data::new(message.clone());
            self.system.note(|| Note::Message { actor, to, run, ordinal, message: copy() });
        }
        self.system.post(self.run, Emitted { actor, key, message });
        key
    }

    /// Sends a gameplay event to each of `targets`. Unless it names another, its instigator is the
    /// owner. A magnitude that is not finite is a fault event.
    pub fn send_event(&mut self, targets: impl Targets, event: impl Into<GameplayEvent>) {
        let event = event.into();
        let instigator = event.instigator().unwrap_or(self.actor());
        let event = event.with_instigator(instigator);
        for (actor, _) in targets.places() {
            // A target that is gone is skipped, as it is by `apply`.
            if let Err(error @ SendError::NotFinite(_)) =
                self.system.send_event(actor, event.clone())
            {
                return self.system.fault(self.run.actor, Fault::Send(error));
            }
        }
    }

    /// Cancels the runs of one of the owner's abilities, and counts them.
    pub fn cancel(&mut self, ability: impl Into<AbilitySelector>) -> usize {
        let runs = self.system.selected_runs(self.run.actor, ability.into());
        self.system.cancel_runs(runs)
    }

    /// Cancels an actor's running abilities that have `tag`, except this run, and counts them.
    pub fn cancel_tagged(&mut self, actor: ActorId, tag: Tag) -> usize {
        let own = self.system.world().abilities(actor);
        let mut runs = own.runs_of_grants(actor, |grant| grant.is_tagged(tag));
        runs.retain(|run| *run != self.run);
        self.system.cancel_runs(runs)
    }

    /// Gives one of the owner's abilities all its charges back.
    pub fn reset_cooldown(&mut self, ability: impl Into<AbilitySelector>) {
        self.system.reset_cooldown(self.run.actor, ability).expect(LIVES);
    }

    /// Takes `time` off the cooldown of one of the owner's abilities. An invalid span ends the run
    /// with a fault.
    pub fn reduce_cooldown(&mut self, ability: impl Into<AbilitySelector>, time: Span) {
        if let Err(error) = self.system.reduce_cooldown(self.run.actor, ability, time) {
            self.system.abandon(self.run, format_args!("reduces a cooldown, but {error}"));
        }
    }

    /// Says whether this run can be cancelled from now on. Returns false, and changes nothing, if a
    /// replaceable run asks to be uncancellable.
    pub fn set_cancellable(&mut self, cancellable: bool) -> bool {
        self.record_mut().set_cancellable(cancellable)
    }

    /// Moves this run to another group. Returns false, and changes nothing, if another run blocks
    /// that group, or an uncancellable run asks to be replaceable.
    pub fn set_group(&mut self, group: Group) -> bool {
        let run = self.run;
        let is_moved = self.abilities_mut().set_group(run.key, group);
        if is_moved {
            self.system.cancel_runs(self.system.world().abilities(run.actor).replaced_by(run));
        }
        is_moved
    }
}
