//! Puts turns, orders and events into words.

use prowess::Event;
use prowess::effect::RemovalReason;
use prowess::prelude::*;

use super::kit::{Loot, Pack, Poison};
use super::{Cast, Order};

fn name(cast: Cast, creature: Option<ActorId>) -> &'static str {
    let names = [(cast.hero, "the hero"), (cast.rat, "the rat"), (cast.ogre, "the ogre")];
    names.into_iter().find(|&(id, _)| Some(id) == creature).map_or("nothing", |(_, name)| name)
}

pub(super) fn of_turn(system: &AbilitySystem, cast: Cast, creature: ActorId) -> String {
    format!("turn {} of {}", system.turn(creature) + 1, name(cast, Some(creature)))
}

pub(super) fn of_order(
    system: &AbilitySystem,
    cast: Cast,
    creature: ActorId,
    order: Order,
) -> Option<String> {
    Some(match order {
        Order::AimAt(_) => {
            format!("  aims at {}", name(cast, system.preview(creature)?.targets.actor()))
        }
        Order::Cancel => "  thinks better of it".to_owned(),
        Order::Use(ability) if ability == Loot.into() => {
            let affixes = system.state::<Pack>(creature)?.blade.as_ref()?.affixes.iter();
            let affixes: Vec<_> = affixes.map(|(affix, roll)| format!("{affix} {roll}")).collect();
            format!("  finds a blade: {}", affixes.join(", "))
        }
        _ => return None,
    })
}

pub(super) fn of_event(cast: Cast, event: &Event) -> Option<String> {
    let who = name(cast, event.actor());
    Some(match *event {
        Event::AbilityCommitted { ability, .. } => format!("  uses {ability}"),
        Event::AttributeChanged { attribute, old, new, .. } => {
            format!("    {who}'s {}: {old} -> {new}", attribute.field())
        }
        Event::EffectApplied { effect, .. } if effect == Poison.into() => {
            format!("    {who} is poisoned")
        }
        Event::EffectHit { effect, .. } => format!("      from {effect}"),
        Event::EffectRemoved { effect, reason: RemovalReason::Expired, .. } => {
            format!("    {who}'s {effect} wears off")
        }
        Event::Despawned { .. } => format!("    {who} dies"),
        _ => return None,
    })
}
