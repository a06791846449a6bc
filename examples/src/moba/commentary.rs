//! Puts the fight into words.

use prowess::Event;
use prowess::ability::Price;
use prowess::effect::RemovalReason;
use prowess::prelude::*;

use super::kit::cinder::Ember;
use super::kit::rules::{Harm, Slain, Stats};
use super::kit::spawns::Mired;
use super::kit::tags::{Kind, Number};
use super::world::{Champion, Move};
use crate::Fallible;

pub(super) struct Commentator {
    pub(super) champions: Vec<Champion>,
    pub(super) lines: Vec<String>,
}

impl Commentator {
    pub(super) fn new(champions: Vec<Champion>) -> Self {
        Self { champions, lines: Vec::new() }
    }

    fn name(&self, actor: Option<ActorId>) -> &'static str {
        self.champions.iter().find(|it| Some(it.id) == actor).map_or("someone", |it| it.name)
    }

    pub(super) fn say(&mut self, system: &AbilitySystem, line: &str) {
        let seconds = system.tick() as f32 / system.tick_rate() as f32;
        self.lines.push(format!("{seconds:>6.2} s  {line}"));
    }

    pub(super) fn before_move(&mut self, system: &AbilitySystem, who: usize, planned: Move) {
        let line = match planned {
            Move::Learn(talent) => format!("learns {talent}"),
            Move::Buy(item) => format!("buys: {item}"),
            Move::Tap(key) => {
                let mut abilities = system.abilities(self.champions[who].id);
                match abilities.find(|it| it.input() == Some(key) && it.is_running()) {
                    Some(it) if it.awaits_press() => format!("recasts {}", it.ability()),
                    Some(it) => format!("recasts {}, a little early", it.ability()),
                    None => return,
                }
            }
            Move::Train(_) => return,
        };
        self.say(system, &format!("{} {line}", self.champions[who].name));
    }

    pub(super) fn events(&mut self, system: &AbilitySystem, events: &[Event]) {
        for event in events {
            self.describe(system, event).inspect(|line| self.say(system, line));
        }
    }

    fn describe(&self, system: &AbilitySystem, event: &Event) -> Option<String> {
        let who = self.name(event.actor());
        Some(match *event {
            Event::Spawned { actor, instigator, .. } => {
                let kind = system.spawned(actor)?.kind();
                format!("  {}'s {kind} appears", self.name(Some(instigator)))
            }
            _ if self.champions.iter().all(|it| Some(it.id) != event.actor()) => return None,
            Event::AbilityStarted { ability, .. } => format!("{who} casts {ability}"),
            Event::AbilityRefused { ability, ref refusal, .. } => {
                format!("{who} cannot cast {ability}: {refusal}")
            }
            Event::AbilityGranted { ability, .. } => format!("  {who} gains {ability}"),
            Event::AbilityRevoked { ability, .. } => format!("  {who} loses {ability}"),
            Event::LevelChanged { ability, level, .. } => {
                format!("{who} trains {ability} to rank {level}")
            }
            Event::Hit { effect, source, ref changes, .. } => {
                let (dealer, lost) = (self.name(source), -changes.to_target(Stats::HEALTH));
                let how = if effect.is(Harm) { String::new() } else { format!(" ({effect})") };
                match lost {
                    0.0 => return None,
                    ..0.0 => format!("  {who} heals {:.0}{how}", -lost),
                    _ => format!("  {dealer} hits {who} for {lost:.0}{how}"),
                }
            }
            Event::Intercepted { by, amount, .. } => format!("  {by} spares {who} {amount:.0}"),
            Event::EffectBlocked { by, source, .. } => {
                format!("  {who}'s {by} blocks {}'s spell", self.name(source))
            }
            Event::EffectApplied { effect, source, .. } if effect.is(Slain) => {
                format!("{} slays {who}", self.name(source))
            }
            Event::EffectApplied { effect, .. } if effect.is(Mired) => format!("  {who}: {effect}"),
            Event::EffectApplied { id, effect, .. } => {
                let (view, left) =
                    system.effect(id).and_then(|it| Some((it, it.progress()?.left)))?;
                let weaker = if view.is_inhibited() { ", under a stronger one" } else { "" };
                format!("  {who}: {effect} for {left}{weaker}")
            }
            Event::EffectRemoved { effect, reason: RemovalReason::Early, .. } => {
                format!("  {who}: {effect} is gone")
            }
            Event::InhibitionChanged { effect, inhibited, .. } => {
                format!("  {who}: {effect} {}", if inhibited { "gives way" } else { "takes over" })
            }
            Event::TimeScaleChanged { new, .. } => format!("  {who}'s time runs at {new}"),
            Event::TimelineRateChanged { timeline, rate, .. } => {
                format!("  {timeline} goes on at {rate} times the speed")
            }
            _ => return None,
        })
    }

    /// What the champion's action bar would say.
    pub(super) fn tooltips(&mut self, system: &AbilitySystem, who: usize) -> Fallible {
        for view in system.abilities(self.champions[who].id) {
            let cost = |(price, amount)| match price {
                Price::Attribute(pool) => format!("{amount} {}", pool.field()),
                other => format!("{amount} {other}"),
            };
            let mut parts: Vec<_> = view.cost()?.into_iter().map(cost).collect();
            parts.extend(view.cooldown_length().map(|length| format!("every {length}")));
            parts.extend(
                (view.max_charges() > 1).then(|| format!("{} charges", view.max_charges())),
            );
            parts.extend(view.range().map(|range| format!("range {range}")));
            parts.extend(view.number(Number::Radius).ok().map(|radius| format!("radius {radius}")));
            parts.extend(
                view.is_tagged(Kind::Fire).then(|| format!("power {}", view.value(Stats::POWER))),
            );
            if let Some(ember) = view.fields::<Ember>() {
                let forecast = system
                    .forecast(self.champions[3].id, view.spec(Harm { amount: ember.damage }))?;
                parts.push(format!("{} damage", -forecast.hit.to_target(Stats::HEALTH)));
            }
            self.lines.push(format!("            [{}: {}]", view.ability(), parts.join(", ")));
        }
        Ok(())
    }

    pub(super) fn scores(&mut self, system: &AbilitySystem) -> Fallible {
        self.lines.push(String::new());
        for &Champion { name, id } in &self.champions {
            let value = |attribute| system.value(id, attribute);
            let (health, most, mana) =
                (value(Stats::HEALTH)?, value(Stats::MAX_HEALTH)?, value(Stats::MANA)?);
            self.lines.push(format!("{name:<9} health {health:>3.0} of {most}  mana {mana:>3.0}"));
        }
        Ok(())
    }
}
