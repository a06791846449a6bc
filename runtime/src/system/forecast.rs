//! Shows what a spec would do, by applying it to copies of the actors that it concerns.

use std::sync::Mutex;

use super::AbilitySystem;
use crate::actor::Actor;
use crate::attribute::Attribute;
use crate::effect::{EffectError, EffectSpec, Tenure};
use crate::event::{Event, HitChange, HitChanges};
use crate::id::{ActorId, EffectId, Key};
use crate::init::Role;
use crate::time::Elapsed;

/// What applying a spec would do. [`AbilitySystem::forecast`] makes one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// What one hit would change, with the effects that follow it at once: the only hit of an instant
    /// effect, or the first of a periodic one.
    pub hit: HitChanges,
    /// Each of the target's attributes that applying it would change, with its current value before
    /// and after.
    pub values: Vec<(Attribute, f32, f32)>,
    /// How long it would last, unless it is instant or infinite.
    pub duration: Option<Elapsed>,
    /// The time between its hits, if it is periodic.
    pub period: Option<Elapsed>,
}

/// An empty system that forecasts are made in. It is kept, since it has a slot for each actor.
#[derive(Default)]
pub(super) struct Scratch(Mutex<Option<Box<AbilitySystem>>>);

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

impl AbilitySystem {
    /// What applying `effect` to `target` would do now, for a tooltip or an AI. Nothing changes.
    ///
    /// Executions, hooks, interceptors and follow-ups all count. An effect's `chance` comes up, and
    /// every other draw is 0.5. What would reach an actor other than the target, the source or the
    /// item is left out. A client works from what it has been sent.
    ///
    /// # Errors
    /// What [`apply`](Self::apply) would give.
    pub fn forecast(
        &self,
        target: ActorId,
        effect: impl Into<EffectSpec>,
    ) -> Result<Forecast, EffectError> {
        let mut spec = effect.into();
        spec.effect.update(&self.world.catalog)?;
        self.world.actors.get(target)?;
        let kept = self.scratch.0.lock().ok().and_then(|mut kept| kept.take());
        let mut scratch = kept.unwrap_or_else(|| Box::new(Self::new(self.world.rate)));
        let world = &mut scratch.world;
        (world.tick, world.rate, world.is_preview) = (self.world.tick, self.world.rate, true);
        world.tuning.clone_from(&self.world.tuning);
        world.catalog.clone_from(&self.world.catalog);

        let concerned = || [Some(target), spec.source(), spec.item()].into_iter().flatten();
        for (id, record) in concerned().filter_map(|id| Some((id, self.world.actors.get(id).ok()?)))
        {
            let (mut body, state) = (record.body.clone(), record.state.clone());
            if record.role == Role::Proxy {
                // Its bases hold its modifiers, which a stack or a rival may replace.
                body.count_modifiers();
                body.attributes.infer_bases();
            }
            scratch.world.actors.put(id, Some(Actor { body, state, ..Actor::default() }));
            scratch.world.watch_all_inputs(id);
        }
        let forecast = scratch.try_out(target, spec.clone());
        concerned().for_each(|id| _ = scratch.world.actors.remove(id));
        scratch.take_events(&mut Vec::new());
        scratch.take_cues(&mut Vec::new());
        if let Ok(mut kept) = self.scratch.0.lock() {
            *kept = Some(scratch);
        }
        forecast
    }

    fn try_out(&mut self, target: ActorId, mut spec: EffectSpec) -> Result<Forecast, EffectError> {
        let (source, hits_at_once) = (spec.source(), spec.def().hits_at_once());
        let before: Vec<_> = self.values(target).collect();
        let key = Key(self.world.body(target)?.effects.free_key(0));
        let id = EffectId { actor: target, key };
        let id = self.change_world(|world| world.apply(id, &mut spec, Tenure::Applied))?;

        let after = before
            .into_iter()
            .filter_map(|(it, old)| Some((it, old, self.value(target, it).ok()?)));
        let mut forecast =
            Forecast { values: after.filter(|it| it.1 != it.2).collect(), ..Forecast::default() };
        if let Some(view) = self.effect(id).filter(|_| id.actor == target) {
            forecast.duration = view.progress().map(|progress| progress.left);
            forecast.period = view.effect.hit.map(|hit| view.now.elapsed(hit.length));
        }
        if forecast.period.is_some() && !hits_at_once {
            self.change_world(|world| world.hit_periodic(id));
        }
        forecast.hit = HitChanges::new(&sum_hits(&self.world.events.unread, target, source));
        Ok(forecast)
    }
}

/// What the hits among `events` did to `target`, and to `source`.
fn sum_hits(events: &[Event], target: ActorId, source: Option<ActorId>) -> Vec<HitChange> {
    let mut sums = Vec::<HitChange>::new();
    for event in events {
        let Event::Hit { actor, source: dealer, changes, .. } = event else { continue };
        for HitChange { attribute, amount, on_source } in changes.iter() {
            let whose = if on_source { *dealer } else { Some(*actor) };
            // Where the two are one actor, a write to the source still counts as that.
            let on_source = whose == source && (on_source || whose != Some(target));
            match sums.iter_mut().find(|it| (it.attribute, it.on_source) == (attribute, on_source))
            {
                _ if !on_source && whose != Some(target) => {}
                Some(sum) => sum.amount += amount,
                None => sums.push(HitChange { attribute, amount, on_source }),
            }
        }
    }
    sums
}
