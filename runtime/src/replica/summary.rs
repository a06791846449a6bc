//! Works out what an owner must know of its hidden effects and runs in order to predict.
//!
//! On a client, the summary that it was sent is folded in with the hidden effects that it has applied
//! itself, which gives what the server gets from its whole record.

use std::collections::BTreeMap;

use super::rules::{Audience, Rules};
use crate::ability::listen::Topic;
use crate::ability::{Group, NetPolicy, Run};
use crate::actor::Actor;
use crate::attribute::{Attribute, Contribution, Operation};
use crate::effect::{ActiveEffect, Body, ServerRun, Summary};
use crate::id::ActorId;

pub(super) fn of(id: ActorId, whole: &Actor, rules: &Rules) -> Summary {
    let (own, known) = (&*whole.abilities, whole.body.summary());
    let hidden_runs = || own.runs.iter().filter(|run| run.def.net == NetPolicy::Server);
    let client_grants = || own.grants.iter().filter(|grant| grant.def.net != NetPolicy::Server);

    let blocking = whole.body.effects.iter().filter(|it| !is_shown(it) && !it.inhibited);
    let blocks = blocking.flat_map(|effect| effect.spec.def().blocks).chain(&known.blocks).copied();
    let mut blocks: Vec<_> = blocks.chain(hidden_runs().flat_map(Run::blocks)).collect();
    blocks.sort_unstable_by_key(|tag| tag.name());
    blocks.dedup();
    blocks.retain(|&tag| {
        rules.shows_tag(tag, Audience::Owner) && client_grants().any(|grant| grant.is_tagged(tag))
    });
    let is_blocking = |run: &Run| run.group == Group::ExclusiveBlocking;
    let blocks_groups = (known.blocks_groups || hidden_runs().any(is_blocking))
        && client_grants().any(|grant| grant.def.group != Group::Independent);

    let runs = hidden_runs().filter_map(|run| {
        let grant = own.grants.get(run.grant.0).filter(|grant| grant.is_reported())?;
        let hears_input = run.listens(id, Topic::Input);
        Some(ServerRun {
            key: run.key,
            grant: grant.key,
            hears_input,
            awaits_press: run.awaits_press(),
        })
    });
    let flips = known.flips.iter().filter(|&&(tag, _)| rules.shows_tag(tag, Audience::Owner));
    Summary {
        modifiers: modifiers(&whole.body),
        blocks,
        blocks_groups,
        runs: known.runs.iter().copied().chain(runs).collect(),
        ends: known.ends.clone(),
        flips: flips.copied().collect(),
        ..Summary::default()
    }
}

fn is_shown(effect: &ActiveEffect) -> bool {
    Audience::Owner >= effect.spec.def().audience().into()
}

fn modifiers(body: &Body) -> Vec<(Attribute, Contribution)> {
    let hidden = body.effects.iter().filter(|effect| !is_shown(effect));
    let all = hidden.flat_map(ActiveEffect::contributions).chain(body.summary().modifiers.clone());
    let mut by_attribute = BTreeMap::<_, (_, Vec<_>)>::new();
    for (attribute, modifier) in all.filter(|(it, _)| Audience::Owner >= it.replication().into()) {
        if let Some(at) = body.attributes.position(attribute) {
            by_attribute.entry(at).or_insert((attribute, Vec::new())).1.push(modifier);
        }
    }
    let mut folded = Vec::new();
    for (attribute, all) in by_attribute.into_values() {
        for mut modifier in attribute.fold(all) {
            if modifier.operation == Operation::SetTo {
                modifier.order = shown_order(body, attribute, modifier.order);
            }
            folded.push((attribute, modifier));
        }
    }
    folded
}

/// The least order that puts a hidden override after the shown ones that it beats, given that a view
/// numbers its effects from 0.
fn shown_order(body: &Body, attribute: Attribute, order: u64) -> u64 {
    let shown = body.effects.iter().filter(|effect| is_shown(effect)).zip(0_u64..);
    let beaten = shown.filter(|(effect, _)| {
        let mut modifiers = (0..effect.amounts.len()).map(|index| effect.spec.modifier(index));
        u64::from(effect.order) << 32 < order
            && modifiers.any(|modifier| modifier == (attribute.into(), Operation::SetTo))
    });
    beaten.last().map_or(0, |(_, at)| at << 32 | u64::from(u32::MAX))
}
