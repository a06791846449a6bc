//! Init features and tags as Mermaid flowcharts. Names appear only in labels, escaped.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use super::text::{controller_name, role_name};
use crate::id::{ActorId, FeatureRef, StaleActor};
use crate::init::support::InitRule;
use crate::init::{Condition, Controller, FeatureDefinition, InitGroup, Ownership, Role};
use crate::system::AbilitySystem;
use crate::tag::Tag;

/// Tags and their ancestors as a Mermaid tree. `tag_tree(Tag::all())` draws every tag.
pub fn tag_tree(tags: impl IntoIterator<Item = Tag>) -> String {
    let tags = sorted(tags.into_iter().flat_map(Tag::lineage));
    flowchart(|f| {
        tags.iter().enumerate().try_for_each(|(node, &tag)| {
            let parent = tag.parent().and_then(|parent| tags.binary_search(&parent).ok());
            let edge = parent.map_or_else(String::new, |parent| format!("t{parent} --> "));
            writeln!(f, "  {edge}t{node}[{}]", label(last_segment(tag)))
        })
    })
}

/// A group's features, their states and their waits, as a Mermaid flowchart.
///
/// A dotted arrow leads from what is waited for to the state that it holds back.
pub fn init_graph<G: InitGroup>(_group: G) -> String {
    let features: Vec<_> = G::features().map(|feature| (feature, None)).collect();
    flowchart(|f| draw_features(f, &features, |_| false))
}

impl AbilitySystem {
    /// The [`init_graph`] of the features that an avatar has, with a thick border on the states
    /// that it has reached and the facts that are provided.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn init_graph(&self, actor: ActorId) -> Result<String, StaleActor> {
        self.world().actors.get(actor)?;
        let features: Vec<_> = self.init_states(actor).collect();
        Ok(flowchart(|f| draw_features(f, &features, |fact| self.has_fact(actor, fact))))
    }
}

fn flowchart(body: impl Fn(&mut Formatter<'_>) -> fmt::Result) -> String {
    format!("flowchart LR\n{}", fmt::from_fn(body))
}

fn sorted(tags: impl Iterator<Item = Tag>) -> Vec<Tag> {
    tags.collect::<BTreeSet<_>>().into_iter().collect()
}

fn last_segment(tag: Tag) -> &'static str {
    tag.name().rsplit_once('.').map_or(tag.name(), |(_, last)| last)
}

fn draw_features(
    f: &mut Formatter<'_>,
    features: &[(FeatureRef, Option<Tag>)],
    is_provided: impl Fn(Tag) -> bool,
) -> fmt::Result {
    let plans: Vec<_> = features.iter().map(|row| FeatureDefinition::of(row.0).plan).collect();
    let mut reached = Vec::new();
    for (owner, (plan, &(feature, state))) in plans.iter().zip(features).enumerate() {
        writeln!(f, "  subgraph f{owner}[{}]", label(feature.name()))?;
        let current = state.and_then(|state| plan.chain.position(state));
        for (place, &state) in plan.chain.states.iter().enumerate() {
            let before = place.checked_sub(1);
            let edge = before.map_or_else(String::new, |before| format!("f{owner}s{before} --> "));
            writeln!(f, "    {edge}f{owner}s{place}[{}]", label(last_segment(state)))?;
            reached.extend((Some(place) <= current).then(|| format!("f{owner}s{place}")));
        }
        writeln!(f, "  end")?;
    }

    let rules = plans.iter().flat_map(|plan| plan.rules);
    let facts = sorted(rules.filter_map(|rule| match rule.condition {
        Condition::Fact(fact) => Some(fact),
        _ => None,
    }));
    for (node, &fact) in facts.iter().enumerate() {
        writeln!(f, "  fact{node}([{}])", label(fact.name()))?;
        reached.extend(is_provided(fact).then(|| format!("fact{node}")));
    }

    for (owner, plan) in plans.iter().enumerate() {
        for rule in plan.rules {
            let state_of = |other, place| format!("f{other}s{place}");
            let awaited: Vec<_> = match rule.condition {
                Condition::Fact(fact) => {
                    facts.binary_search(&fact).iter().map(|node| format!("fact{node}")).collect()
                }
                Condition::Transition => {
                    vec![format!("f{owner}m{}{{{{\"explicit transition\"}}}}", rule.before)]
                }
                Condition::Feature(feature, place) => {
                    vec![match plans.iter().position(|other| other.is(feature)) {
                        Some(other) => state_of(other, place),
                        None => format!("absent{:x}[/{}/]", feature.0.id, label(feature.name())),
                    }]
                }
                Condition::AllFeatures(place) => (0..plans.len())
                    .filter(|&other| other != owner && plans[other].chain.is(plan.chain))
                    .map(|other| state_of(other, place))
                    .collect(),
            };
            let (label, held) = (condition_label(rule), state_of(owner, rule.before));
            awaited.iter().try_for_each(|node| writeln!(f, "  {node} -.->{label} {held}"))?;
        }
    }

    if !reached.is_empty() {
        writeln!(f, "  classDef reached stroke-width:4px")?;
        writeln!(f, "  class {} reached", reached.join(","))?;
    }
    Ok(())
}

/// The label of a wait that does not apply to every actor.
fn condition_label(rule: &InitRule) -> String {
    const ROLES: [Role; 3] = [Role::Authority, Role::Owner, Role::Proxy];
    const CONTROLLERS: [Controller; 4] =
        [Controller::None, Controller::LocalPlayer, Controller::RemotePlayer, Controller::Bot];
    let applies = |role, controller| rule.applies(Ownership { role, controller });
    let excused = ROLES.into_iter().filter(|&role| !CONTROLLERS.iter().any(|&c| applies(role, c)));
    let excused: Vec<_> = excused.map(role_name).collect();
    let bound = CONTROLLERS.into_iter().filter(|&c| ROLES.iter().any(|&role| applies(role, c)));
    let bound: Vec<_> = bound.map(controller_name).collect();

    let mut words = Vec::new();
    if (1..CONTROLLERS.len()).contains(&bound.len()) {
        words.push(format!("only for {}", bound.join(" or ")));
    }
    if !excused.is_empty() {
        words.push(format!("unless {}", excused.join(" or ")));
    }
    if words.is_empty() { String::new() } else { format!("|\"{}\"|", words.join(", ")) }
}

/// Quotes `text`, with an entity code for all that Mermaid, Markdown or HTML could read as syntax.
/// That includes spaces, since Mermaid obeys `direction TB` even between quotes.
fn label(text: &str) -> String {
    let mut quoted = String::from('"');
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let joins_words = matches!(character, '.' | '_')
            && before.ends_with(char::is_alphanumeric)
            && after.starts_with(char::is_alphanumeric)
            // Markdown makes a link of what follows `www.`.
            && !before.ends_with("www");
        if character.is_alphanumeric() || joins_words {
            quoted.push(character);
        } else {
            quoted.push_str(&format!("#{};", u32::from(character)));
        }
    }
    quoted + "\""
}
