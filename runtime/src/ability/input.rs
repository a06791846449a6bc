//! Which grants a press asks for, and how long the input buffer keeps it.

use smallvec::SmallVec;

use super::caster::CasterRef;
use super::definition::AbilityDef;
use super::granted::Granted;
use crate::effect::Record;
use crate::id::{GrantId, Key};
use crate::input::{Activation, Edges, InputState};
use crate::tag::Tag;
use crate::time::{Now, Span};

/// A grant that input asks for on this tick.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) grant: GrantId,
    pub(crate) def: &'static AbilityDef,
    pub(crate) input: Tag,
    /// Whether a press of this tick is behind it, rather than a held key or the buffer.
    is_fresh: bool,
    /// Whether it loses its buffered press if another ability uses that press.
    pub(crate) yields: bool,
    /// Whether an earlier request has the same input. It must then pass its checks before any is
    /// served, or one press would start a stage and also the stage which that opens.
    pub(crate) is_later_stage: bool,
}

impl Request {
    /// Keeps the press for another try if the ability has not started and its buffer allows. Says
    /// whether this was a press's last try.
    pub(crate) fn update_buffer<'a>(
        self,
        input: impl FnOnce() -> Option<&'a mut InputState>,
        has_started: bool,
        now: Now,
    ) -> bool {
        let Some(length) = self.def.buffer().and_then(|span| now.length(span).ok()) else {
            return self.is_fresh;
        };
        let (grant, Some(input)) = (self.grant.key, input()) else { return false };
        let until =
            if self.is_fresh { Some(now.after(length)) } else { input.buffered_until(grant) };
        let until = until.filter(|&until| !has_started && !now.has_reached(until));
        input.set_buffered(grant, until);
        until.is_none()
    }
}

impl AbilityDef {
    fn buffer(&self) -> Option<Span> {
        self.input_buffer.filter(|_| self.activation == Activation::OnInputTriggered)
    }
}

impl<R: Record> CasterRef<'_, R> {
    /// Held abilities first, then pressed ones, each in the order of their grants.
    pub(crate) fn requests(&self, state: &InputState, edges: &Edges) -> SmallVec<[Request; 4]> {
        let (mut requests, mut held) = (SmallVec::<[Request; 4]>::new(), 0);
        for grant in self.own.grants.iter().filter(|grant| !grant.leaving) {
            let (def, Some(input)) = (grant.def, grant.input()) else { continue };
            let is_fresh = edges.pressed.iter().any(|pressed| pressed.is(input));
            let is_asked = match def.activation {
                Activation::WhileInputActive => {
                    grant.running == 0 && (is_fresh || state.is_held(input))
                }
                Activation::OnInputTriggered => {
                    is_fresh || state.buffered_until(grant.key).is_some()
                }
                Activation::OnSpawn => false,
            };
            if is_asked && self.player_may_start(def) {
                let (yields, grant) =
                    (self.yields_press(grant), GrantId { actor: self.actor, key: grant.key });
                let is_held = def.activation == Activation::WhileInputActive;
                let at = if is_held { held } else { requests.len() };
                requests.insert(
                    at,
                    Request { grant, def, input, is_fresh, yields, is_later_stage: false },
                );
                held += usize::from(is_held);
            }
        }
        for at in 1..requests.len() {
            let input = requests[at].input;
            requests[at].is_later_stage = requests[..at].iter().any(|it| it.input == input);
        }
        requests
    }

    /// Whether the grant loses its buffered press when another ability uses it. One that is only on
    /// cooldown keeps it, and fires as well. Any other is another stage of a combo.
    fn yields_press(&self, grant: &Granted) -> bool {
        let only_on_cooldown =
            || self.out_of_charges(grant).is_some() && self.check_tags(grant, &mut Err).is_ok();
        grant.def.buffer().is_some() && !only_on_cooldown()
    }

    /// The grants that lose their buffered press when a script of `taker` hears it.
    pub(crate) fn losers_of_press(&self, state: &InputState, taker: Key) -> SmallVec<[u64; 8]> {
        let input = self.own.grants.get(taker.0).and_then(Granted::input);
        self.own.grants.keys_where(|grant| {
            state.buffered_until(grant.key).is_some()
                && grant.input() == input
                && (grant.key == taker || self.yields_press(grant))
        })
    }
}
