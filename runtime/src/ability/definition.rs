//! What `#[ability]` expands to.

use std::any::Any;
use std::panic::RefUnwindSafe;

use super::cooldown::SharedCooldown;
use super::cost::Cost;
use super::instance::Prototype;
use super::number::Number;
use crate::attribute::Attribute;
use crate::effect::{Magnitude, Timing};
use crate::id::AbilityRef;
use crate::init::{Controller, Ownership, Role};
use crate::input::Activation;
use crate::tag::{Tag, TagQuery, TagRequirement};
use crate::time::Span;
use crate::tuning::Row;

/// Which other abilities may run beside an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Group {
    /// Runs beside any other.
    #[default]
    Independent,
    /// Is cancelled when another exclusive ability starts.
    ExclusiveReplaceable,
    /// Keeps other exclusive abilities from starting.
    ExclusiveBlocking,
}

/// Where an ability's script runs in a networked game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetPolicy {
    /// On the owning client at once, and on the server, which has the last word.
    #[default]
    Predicted,
    /// Only on the server.
    Server,
    /// Only on the machine that controls the actor.
    Local,
}

/// What starts an ability besides input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StartOn {
    /// A gameplay event with this tag, or one under it.
    Event(Tag),
    /// The owner gains this tag.
    TagAdded(Tag),
    /// The owner gains this tag. Losing it cancels the ability.
    TagPresent(Tag),
}

/// The values of the fields that an ability's declaration names.
pub type FieldNumbers = smallvec::SmallVec<[f32; 4]>;

/// The definition of an ability. Each builder method is the macro argument of the same name.
#[derive(Clone, Copy)]
pub struct AbilityDef {
    pub(crate) ability: AbilityRef,
    /// The Rust type that has its fields and script. For a declared ability, that is itself.
    pub(crate) base: AbilityRef,
    /// The fields that a pack gives it.
    pub(crate) prototype: Option<&'static Prototype>,
    /// How to make and decode its fields and script, which only the system understands.
    pub(crate) code: &'static (dyn Any + Sync + RefUnwindSafe),
    pub(crate) tags: &'static [Tag],
    pub(crate) grants: &'static [Tag],
    pub(crate) blocks: &'static [Tag],
    pub(crate) cancels: &'static [Tag],
    pub(crate) cancelled_by: &'static [Tag],
    pub(crate) requires: &'static [Tag],
    pub(crate) blocked_by: &'static [Tag],
    pub(crate) requires_query: Option<TagQuery>,
    pub(crate) on_source: TagRequirement,
    pub(crate) on_target: TagRequirement,
    pub(crate) input: Option<Tag>,
    pub(crate) activation: Activation,
    pub(crate) input_buffer: Option<Span>,
    pub(crate) triggers: &'static [StartOn],
    pub(crate) group: Group,
    pub(crate) cost: &'static [Cost],
    pub(crate) cooldown: Option<Timing>,
    pub(crate) charges: u32,
    pub(crate) recharge_rate: Option<Attribute>,
    pub(crate) shared_cooldowns: &'static [SharedCooldown],
    pub(crate) range: Option<Magnitude>,
    pub(crate) numbers: &'static [Number],
    /// Reads those of its fields that the declaration names as magnitudes.
    pub(crate) read_fields: Option<fn(&dyn Any) -> FieldNumbers>,
    pub(crate) manual_commit: bool,
    pub(crate) cooldown_at_end: bool,
    pub(crate) concurrent: bool,
    pub(crate) retrigger: bool,
    pub(crate) uncancellable: bool,
    pub(crate) survives_death: bool,
    pub(crate) net: NetPolicy,
    pub(crate) client_starts: bool,
    pub(crate) only_server_starts: bool,
    pub(crate) only_server_cancels: bool,
}

#[allow(missing_docs)]
impl AbilityDef {
    pub const fn new(ability: AbilityRef, code: &'static (dyn Any + Sync + RefUnwindSafe)) -> Self {
        Self {
            ability,
            base: ability,
            prototype: None,
            code,
            tags: &[],
            grants: &[],
            blocks: &[],
            cancels: &[],
            cancelled_by: &[],
            requires: &[],
            blocked_by: &[],
            requires_query: None,
            on_source: TagRequirement::NONE,
            on_target: TagRequirement::NONE,
            input: None,
            activation: Activation::OnInputTriggered,
            input_buffer: None,
            triggers: &[],
            group: Group::Independent,
            cost: &[],
            cooldown: None,
            charges: 1,
            recharge_rate: None,
            shared_cooldowns: &[],
            range: None,
            numbers: &[],
            read_fields: None,
            manual_commit: false,
            cooldown_at_end: false,
            concurrent: false,
            retrigger: false,
            uncancellable: false,
            survives_death: false,
            net: NetPolicy::Predicted,
            client_starts: false,
            only_server_starts: false,
            only_server_cancels: false,
        }
    }

    setters! {
        tags(tags: &'static [Tag]) => tags = tags;
        grants(tags: &'static [Tag]) => grants = tags;
        blocks(tags: &'static [Tag]) => blocks = tags;
        cancels(tags: &'static [Tag]) => cancels = tags;
        cancelled_by(tags: &'static [Tag]) => cancelled_by = tags;
        requires(tags: &'static [Tag]) => requires = tags;
        blocked_by(tags: &'static [Tag]) => blocked_by = tags;
        requires_query(query: TagQuery) => requires_query = Some(query);
        input(tag: Tag) => input = Some(tag);
        activation(activation: Activation) => activation = activation;
        input_buffer(span: Span) => input_buffer = Some(span);
        triggers(triggers: &'static [StartOn]) => triggers = triggers;
        group(group: Group) => group = group;
        cost(costs: &'static [Cost]) => cost = costs;
        cooldown(cooldown: Timing) => cooldown = Some(cooldown);
        charges(charges: u32) => charges = charges;
        recharge_rate(attribute: Attribute) => recharge_rate = Some(attribute);
        shared_cooldowns(cooldowns: &'static [SharedCooldown]) => shared_cooldowns = cooldowns;
        range(range: Magnitude) => range = Some(range);
        numbers(numbers: &'static [Number]) => numbers = numbers;
        __read_fields(read: fn(&dyn Any) -> FieldNumbers) => read_fields = Some(read);
        manual_commit() => manual_commit = true;
        cooldown_at_end() => cooldown_at_end = true;
        concurrent() => concurrent = true;
        retrigger() => retrigger = true;
        uncancellable() => uncancellable = true;
        survives_death() => survives_death = true;
        net(policy: NetPolicy) => net = policy;
        client_starts() => client_starts = true;
        only_server_starts() => only_server_starts = true;
        only_server_cancels() => only_server_cancels = true;
    }

    requirement_setters! {
        source_requires(&'static [Tag]) => on_source.all;
        source_blocked_by(&'static [Tag]) => on_source.none;
        target_requires(&'static [Tag]) => on_target.all;
        target_blocked_by(&'static [Tag]) => on_target.none;
    }

    /// The macro calls this last on every definition.
    #[must_use]
    pub const fn finish(self) -> Self {
        self
    }

    /// Whether a machine may begin a run by itself, given what it is to the owner.
    #[inline]
    pub(crate) fn may_start(&self, Ownership { role, controller }: Ownership) -> bool {
        match (role, self.net) {
            (Role::Proxy, _) | (Role::Owner, NetPolicy::Server) => false,
            (Role::Owner, NetPolicy::Predicted) => !self.only_server_starts,
            (Role::Authority, NetPolicy::Local) => controller != Controller::RemotePlayer,
            _ => true,
        }
    }

    /// Whether tags or events start or cancel it.
    pub(crate) fn is_reactive(&self) -> bool {
        !self.triggers.is_empty() || !self.cancelled_by.is_empty()
    }

    /// The tuning rows that it names.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> {
        let shared = self.shared_cooldowns.iter().map(|shared| &shared.length);
        let timings = shared.chain(&self.cooldown).filter_map(Timing::magnitude);
        let amounts = self.cost.iter().map(|cost| &cost.amount);
        let numbers = self.numbers.iter().map(|number| &number.value);
        amounts.chain(timings).chain(&self.range).chain(numbers).flat_map(Magnitude::rows)
    }
}
