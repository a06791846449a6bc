//! One actor's state as plain data.

use super::log::{EventLog, LoggedEvent};
use crate::ability::Refusal;
use crate::actor::{AbilityView, RunView, TagHolder};
use crate::attribute::Attribute;
use crate::effect::breakdown::{Breakdown, BreakdownPart};
use crate::effect::{Body, EffectView, Scope, Stat, Value};
use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, FeatureRef, GrantId, RunId, StaleActor};
use crate::init::{Controller, Role, Stall};
use crate::system::{AbilitySystem, Giver};
use crate::tag::Tag;
use crate::target::{Game, Preview};
use crate::time::{Elapsed, Progress};

/// One actor's state, with the reasons for it. It prints as text, and so does each of its rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Whom it is about.
    pub actor: ActorId,
    /// When it was made.
    pub tick: u64,
    /// This machine's part in simulating the actor.
    pub role: Role,
    /// Who controls the actor.
    pub controller: Controller,
    /// Whether it has an avatar.
    pub has_avatar: bool,
    /// How fast its time runs.
    pub time_scale: f32,
    /// The modifiers of that, oldest first.
    pub time_scale_modifiers: Vec<BreakdownPart>,
    /// Its tags by name, without the ancestors that they imply.
    pub tags: Vec<TagReport>,
    /// Its attributes, in the order in which they were added.
    pub attributes: Vec<AttributeReport>,
    /// Its lasting effects, oldest first.
    pub effects: Vec<EffectReport>,
    /// Its grants, oldest first.
    pub abilities: Vec<AbilityReport>,
    /// What it is aiming at, if it is.
    pub aiming: Option<Preview>,
    /// Its init features, in the order in which they advance.
    pub features: Vec<FeatureReport>,
    /// What happened to it lately, oldest first. [`with_events`](Self::with_events) fills it.
    pub events: Vec<LoggedEvent>,
}

impl Report {
    /// Takes the actor's recent events from `log`.
    #[must_use]
    pub fn with_events(self, log: &EventLog) -> Self {
        Self { events: log.of(self.actor).cloned().collect(), ..self }
    }
}

/// A tag, and what keeps it on the actor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TagReport {
    /// The tag.
    pub tag: Tag,
    /// How many times it is counted, apart from the tags under it.
    pub count: u32,
    /// Who holds it, as far as this machine knows.
    pub holders: Vec<TagHolder>,
}

/// An attribute, and how its value was reached.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttributeReport {
    /// The attribute.
    pub attribute: Attribute,
    /// Its base, modifiers, range and value.
    pub breakdown: Breakdown,
    /// What gave it, unless the game did.
    pub giver: Option<Giver>,
}

/// A lasting effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectReport {
    /// Which effect.
    pub effect: EffectRef,
    /// Its handle.
    pub id: EffectId,
    /// Who applied it.
    pub source: Option<ActorId>,
    /// Its level.
    pub level: f32,
    /// Its stacks.
    pub stacks: u32,
    /// Whether tags or a rival have switched it off for now.
    pub inhibited: bool,
    /// The stronger rival that counts in its place.
    pub outranked_by: Option<EffectRef>,
    /// Whether its duration stands still.
    pub frozen: bool,
    /// What each of its interceptors is run for, in words.
    pub intercepts: Vec<String>,
    /// Its fields, which an interceptor may have changed.
    pub fields: Vec<(&'static str, Value)>,
    /// What gave it, unless the game did.
    pub giver: Option<Giver>,
    /// How much of its duration is left, or `None` if it is infinite.
    pub progress: Option<Progress>,
}

/// A granted ability.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityReport {
    /// Which ability.
    pub ability: AbilityRef,
    /// Its handle.
    pub id: GrantId,
    /// Its level.
    pub level: f32,
    /// The input that it is bound to.
    pub input: Option<Tag>,
    /// The item that it was granted with.
    pub item: Option<ActorId>,
    /// How many charges it has left.
    pub charges: u32,
    /// How many it has when it is fully recovered.
    pub max_charges: u32,
    /// How far its cooldown has come towards the next charge, if one is missing.
    pub cooldown: Option<Progress>,
    /// The modifiers of its cost, cooldown, range, charges and numbers, oldest first.
    pub modifiers: Vec<(Stat, BreakdownPart)>,
    /// Whether a run of it waits for its input to be pressed.
    pub awaits_press: bool,
    /// What gave it, unless the game did.
    pub giver: Option<Giver>,
    /// Every reason why it cannot start now; none if it can.
    pub refusals: Vec<Refusal>,
    /// Its runs, oldest first.
    pub runs: Vec<RunReport>,
}

/// One run of an ability.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunReport {
    /// Its handle.
    pub id: RunId,
    /// How long it has run.
    pub elapsed: Elapsed,
    /// The source file and line of the `.await` at which it waits. See [`RunView::waiting_at`].
    pub waiting_at: Option<(&'static str, u32)>,
    /// The label and progress of the labelled wait that it is in.
    pub progress: Option<(Tag, Progress)>,
}

/// An init feature.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FeatureReport {
    /// Which feature.
    pub feature: FeatureRef,
    /// The tag of its state, if it has entered one.
    pub state: Option<Tag>,
    /// What keeps it from its next state, if anything does.
    pub stall: Option<Stall>,
}

impl AbilitySystem {
    /// The actor's state, with the reasons for it.
    ///
    /// It allocates, and asks every `can_activate` and init guard, so it is for tools and tests.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn inspect(&self, actor: ActorId, game: &dyn Game) -> Result<Report, StaleActor> {
        let attributes = self.values(actor).filter_map(|(attribute, _)| {
            let (breakdown, giver) =
                (self.breakdown(actor, attribute).ok()?, self.giver_of_attribute(actor, attribute));
            Some(AttributeReport { attribute, breakdown, giver })
        });
        let (body, no_tags) = (self.world().body(actor)?, Scope::default());
        let time_scale_modifiers =
            body.scoped(&no_tags).filter(|&(_, stat, _)| stat == Stat::TimeScale);
        let stalls = self.stalls(actor);
        let features = self.init_states(actor).map(|(feature, state)| {
            let stall = stalls.iter().find(|stall| stall.feature == feature).cloned();
            FeatureReport { feature, state, stall }
        });
        Ok(Report {
            actor,
            tick: self.tick(),
            role: self.role(actor)?,
            controller: self.controller(actor)?,
            has_avatar: self.has_avatar(actor),
            time_scale: self.time_scale(actor),
            time_scale_modifiers: time_scale_modifiers
                .map(|(effect, _, it)| effect.part(actor, it))
                .collect(),
            tags: tag_reports(self, actor)?,
            attributes: attributes.collect(),
            effects: self.effects(actor).map(|view| effect_report(self, body, view)).collect(),
            abilities: self.abilities(actor).map(|view| ability_report(self, view, game)).collect(),
            aiming: self.preview(actor),
            features: features.collect(),
            events: Vec::new(),
        })
    }
}

fn tag_reports(system: &AbilitySystem, actor: ActorId) -> Result<Vec<TagReport>, StaleActor> {
    let report = |(tag, count)| {
        let under = system.tag_holders(actor, tag).into_iter();
        let holders = under.filter(|&(held, _)| held == tag).map(|(_, holder)| holder);
        TagReport { tag, count, holders: holders.collect() }
    };
    let mut reports: Vec<_> = system.tags(actor)?.iter().map(report).collect();
    reports.sort_by_key(|report| report.tag);
    Ok(reports)
}

fn effect_report(system: &AbilitySystem, body: &Body, view: EffectView<'_>) -> EffectReport {
    let rival = view.is_inhibited().then(|| body.stronger_than(view.effect)).flatten();
    EffectReport {
        effect: view.effect(),
        id: view.id(),
        source: view.spec().source(),
        level: view.spec().level(),
        stacks: view.stacks(),
        inhibited: view.is_inhibited(),
        outranked_by: rival.map(|rival| rival.spec.effect()),
        frozen: view.is_frozen(),
        intercepts: view.spec().def().intercepts.iter().map(ToString::to_string).collect(),
        fields: view.spec().named_fields().collect(),
        giver: system.giver_of_effect(view.id()),
        progress: view.progress(),
    }
}

fn ability_report(system: &AbilitySystem, view: AbilityView<'_>, game: &dyn Game) -> AbilityReport {
    let id = view.id();
    AbilityReport {
        ability: view.ability(),
        id,
        level: view.level(),
        input: view.input(),
        item: view.item(),
        charges: view.charges(),
        max_charges: view.max_charges(),
        cooldown: view.cooldown(),
        modifiers: view.modifiers().collect(),
        awaits_press: view.awaits_press(),
        giver: system.giver_of_grant(id),
        refusals: system.refusals(id.actor(), id, game),
        runs: system.runs(id.actor()).filter(|run| run.grant() == id).map(run_report).collect(),
    }
}

fn run_report(view: RunView<'_>) -> RunReport {
    RunReport {
        id: view.id(),
        elapsed: view.elapsed(),
        waiting_at: view.waiting_at(),
        progress: view.progress(),
    }
}
