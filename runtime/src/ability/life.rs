//! The life of a run: it starts, lends its code to be run, waits, and ends.

use super::caster::Caster;
use super::commit::Commit;
use super::definition::Group;
use super::granted::Granted;
use super::instance::Instance;
use super::quote::Quote;
use super::run::{Held, Run, RunIds};
use super::state::Abilities;
use crate::cue::{Cue, CuePhase};
use crate::effect::{Record, Retime};
use crate::event::{EndReason, Event, Refusal};
use crate::id::{Key, RunId};
use crate::store::Table;
use crate::tag::TagSet;
use crate::time::NEVER;
use crate::trigger::GameplayEvent;

/// Who asked for a run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Starter {
    Game,
    /// The owner's client, itself or through its predicted scripts. It may cancel the run.
    Client,
}

impl<R: Record> Caster<'_, R> {
    /// Begins a run of a grant that has passed its checks, and pays `quote` unless it commits by
    /// hand.
    pub(crate) fn start(
        &mut self,
        grant: Key,
        event: Option<&GameplayEvent>,
        starter: Starter,
        quote: &Quote,
    ) -> Result<RunId, Refusal> {
        let now = self.world.now(self.actor).on(false);
        let Abilities { grants, runs, mapping, .. } = &mut *self.own;
        let grant = grants.get_mut(grant.0).ok_or(Refusal::NotGranted)?;
        let (actor, def, payer) = (self.actor, grant.def, grant.payer(self.actor));
        grant.activations = grant.activations.wrapping_add(1);
        grant.running += 1;
        let key = Key(runs.free_key(grant.key.child(grant.activations.into()).0));
        let run = runs.push(Run::new(key, grant.key, def, now));
        run.by_client = starter == Starter::Client;
        if def.concurrent {
            run.instance = grant.instance.clone();
        }
        if let Some(instance) = run.instance.as_mut().or(grant.instance.as_mut()) {
            instance.0.restart();
        }
        if event.is_some() {
            run.extras.trigger = event.cloned();
        }
        if grant.relationships(mapping).next().is_some() {
            let blocks = grant.relationships(mapping).flat_map(|row| row.blocks.as_slice());
            let blocks: TagSet = blocks.copied().collect();
            run.extras.held.extend(blocks.as_slice().iter().copied().map(Held::Block));
            self.world.hold_blocks(actor, blocks.as_slice(), true);
        }

        let run = RunId { actor, key };
        self.world.hold_tags(actor, def.grants, true);
        self.world.events.push(Event::AbilityStarted { actor, ability: def.ability, run });
        self.world.hold_blocks(actor, def.blocks, true);
        if !def.manual_commit {
            self.pay(key, def, payer, quote, Commit::All);
        }
        Ok(run)
    }

    /// Takes back the code of a run that waits, and books its timers.
    pub(crate) fn suspend(&mut self, run: Key, code: Instance) {
        let Abilities { grants, runs, .. } = &mut *self.own;
        let due = runs.update(run.0, |run| {
            run.put_code(grants, code);
            // Its waits have looked at all that came before it was last woken.
            if let Some(extras) = run.extras.used_mut() {
                extras.inbox.tidy(run.woken);
            }
            run.due = run.next_timer();
            run.due
        });
        self.world.book(self.actor, due.unwrap_or(NEVER));
    }

    /// Removes a run whose `end` hook has had `code`, and releases all that it held. Returns the
    /// runs of the grants that it held, which must end too.
    pub(crate) fn end(&mut self, key: Key, code: Option<Instance>, reason: EndReason) -> RunIds {
        let mut revoked = RunIds::new();
        let Some(mut run) = self.own.runs.remove(key.0) else { return revoked };
        code.into_iter().for_each(|code| run.put_code(&mut self.own.grants, code));
        let Run { def, grant, extras, .. } = run;
        let (actor, ability) = (self.actor, def.ability);
        let held = extras.used().map_or(&[][..], |it| &it.held);
        // The cooldown is worked out while the run's own effects are still in force.
        if held.iter().any(|held| matches!(held, Held::Charge)) {
            self.spend_held_charge(grant);
        }
        held.iter().rev().for_each(|&held| revoked.extend(self.release(held)));
        self.own.grants.get_mut(grant.0).into_iter().for_each(|grant| grant.running -= 1);
        self.world.hold_tags(actor, def.grants, false);
        self.world.hold_blocks(actor, def.blocks, false);
        let run = RunId { actor, key };
        self.world.events.push(Event::AbilityEnded { actor, ability, run, reason });
        self.remove_if_left(grant);
        revoked
    }

    /// Gives up one thing that a run held. Returns the runs that must end with it.
    pub(crate) fn release(&mut self, held: Held) -> RunIds {
        match held {
            Held::Effect(effect) => self.world.release(effect),
            Held::Tag(tag) => self.world.hold_tags(self.actor, &[tag], false),
            Held::Block(tag) => self.world.hold_blocks(self.actor, &[tag], false),
            Held::Cue(tag, key) if self.has_avatar() => {
                Cue::lasting(self.actor, tag, key).play(&[CuePhase::Removed], &mut self.world.cues);
            }
            // Either may have gone already.
            Held::Freeze(effect) => _ = self.world.retime(effect, Retime::Thaw),
            Held::Grant(grant) => return self.revoke(grant).unwrap_or_default(),
            Held::Cue(..) | Held::Charge | Held::Settled => {}
        }
        RunIds::new()
    }
}

impl Run {
    #[inline]
    fn put_code(&mut self, grants: &mut Table<Granted>, code: Instance) {
        if let Some(home) = self.code(grants) {
            *home = Some(code);
        }
        if self.def.read_fields.is_some() {
            grants.get_mut(self.grant.0).into_iter().for_each(Granted::read_fields);
        }
    }

    /// Where its code lies while it is not running.
    #[inline]
    fn code<'a>(&'a mut self, grants: &'a mut Table<Granted>) -> Option<&'a mut Option<Instance>> {
        if self.def.concurrent {
            Some(&mut self.instance)
        } else {
            Some(&mut grants.get_mut(self.grant.0)?.instance)
        }
    }
}

impl Abilities {
    /// Takes a run's code out of the record, so that it can be lent the whole system. Its waits
    /// must ask for their wake-ups anew.
    pub(crate) fn take_code(&mut self, run: Key) -> Option<Instance> {
        let run = self.runs.get_mut(run.0)?;
        let code = run.code(&mut self.grants)?.take()?;
        run.wakes.clear();
        Some(code)
    }

    /// The runs that `run` replaces, which are none unless it is exclusive.
    pub(crate) fn replaced_by(&self, run: RunId) -> RunIds {
        if self.runs.get(run.key.0).is_none_or(|run| run.group == Group::Independent) {
            return RunIds::new();
        }
        self.runs_where(run.actor, |it| {
            it.key != run.key && it.group == Group::ExclusiveReplaceable
        })
    }

    /// The runs that a new run of `grant` cancels by their tags.
    pub(crate) fn cancelled_by(&self, run: RunId, grant: Key) -> RunIds {
        let Some(grant) = self.grants.get(grant.0) else { return RunIds::new() };
        let mapped = || grant.relationships(&self.mapping).flat_map(|row| row.cancels.as_slice());
        let cancels = || mapped().chain(grant.def.cancels);
        if cancels().next().is_none() {
            return RunIds::new();
        }
        let mut runs = self.runs_of_grants(run.actor, |it| cancels().any(|&tag| it.is_tagged(tag)));
        runs.retain(|other| *other != run);
        runs
    }

    /// Whether an exclusive, blocking run other than `except` keeps others out of `group`.
    pub(super) fn is_group_blocked(&self, group: Group, except: Option<Key>) -> bool {
        let blocks = |run: &Run| Some(run.key) != except && run.group == Group::ExclusiveBlocking;
        group != Group::Independent && self.runs.iter().any(blocks)
    }

    /// Moves a run to another group, and says whether the rules of groups allow that.
    pub(crate) fn set_group(&mut self, run: Key, group: Group) -> bool {
        let is_blocked = self.is_group_blocked(group, Some(run));
        let fits = |run: &&mut Run| run.cancellable || group != Group::ExclusiveReplaceable;
        let run = self.runs.get_mut(run.0).filter(|run| !is_blocked && fits(run));
        run.map(|run| run.group = group).is_some()
    }
}
