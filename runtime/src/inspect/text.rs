//! A report as text. Each row prints as one line, and the report sets the details under it.

use std::fmt::{self, Display, Formatter, Write};

use super::log::LoggedEvent;
use super::report::{
    AbilityReport, AttributeReport, EffectReport, FeatureReport, Report, RunReport, TagReport,
};
use crate::actor::TagHolder;
use crate::attribute::Operation;
use crate::effect::breakdown::{Breakdown, BreakdownPart};
use crate::init::{Controller, Role};
use crate::system::Giver;
use crate::target::Preview;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (role, controller) = (role_name(self.role), controller_name(self.controller));
        let avatar = if self.has_avatar { "" } else { ", no avatar" };
        write!(f, "{} at tick {} ({role}, {controller}{avatar})", self.actor, self.tick)?;
        if self.time_scale != 1.0 || !self.time_scale_modifiers.is_empty() {
            line(f, "", format_args!("time scale {}", self.time_scale))?;
            self.time_scale_modifiers.iter().try_for_each(|part| line(f, "  ", part))?;
        }
        section(f, "tags", &self.tags, |_, _| Ok(()))?;
        section(f, "attributes", &self.attributes, |f, row| {
            details(f, &row.breakdown.parts)?;
            details(
                f,
                row.breakdown.for_tags.iter().map(|(tags, part)| format!("for {tags}: {part}")),
            )
        })?;
        section(f, "effects", &self.effects, |f, row| {
            details(f, row.intercepts.iter().map(|what| format!("intercepts {what}")))?;
            let changeable = row.fields.iter().filter(|_| !row.intercepts.is_empty());
            details(f, changeable.map(|(name, value)| format!("{name} = {value}")))
        })?;
        section(f, "abilities", &self.abilities, |f, row| {
            details(f, row.modifiers.iter().map(|(stat, part)| format!("{stat} {part}")))?;
            details(f, &row.runs)?;
            details(f, &row.refusals)
        })?;
        section(f, "aiming", self.aiming.as_slice(), |_, _| Ok(()))?;
        section(f, "init", &self.features, |f, row| {
            details(f, row.stall.iter().flat_map(|stall| &stall.blockers))
        })?;
        section(f, "events", &self.events, |_, _| Ok(()))
    }
}

fn section<T: Display>(
    f: &mut Formatter<'_>,
    title: &str,
    rows: &[T],
    under: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    if !rows.is_empty() {
        line(f, "", title)?;
    }
    rows.iter().try_for_each(|row| line(f, "  ", row).and_then(|()| under(f, row)))
}

fn details(f: &mut Formatter<'_>, rows: impl IntoIterator<Item: Display>) -> fmt::Result {
    rows.into_iter().try_for_each(|row| line(f, "    ", row))
}

/// Escapes control characters, so that a guard's reason or a panic's message stays in its line.
fn line(f: &mut Formatter<'_>, indent: &str, text: impl Display) -> fmt::Result {
    write!(f, "\n{indent}")?;
    text.to_string().chars().try_for_each(|character| {
        if character.is_control() {
            write!(f, "{}", character.escape_debug())
        } else {
            f.write_char(character)
        }
    })
}

/// Writes `value` after `words`, if there is one.
pub(super) fn write_optional(
    f: &mut Formatter<'_>,
    words: &str,
    value: Option<impl Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, "{words}{value}"))
}

pub(super) fn role_name(role: Role) -> &'static str {
    match role {
        Role::Authority => "authority",
        Role::Owner => "owner",
        Role::Proxy => "proxy",
    }
}

pub(super) fn controller_name(controller: Controller) -> &'static str {
    match controller {
        Controller::None => "no controller",
        Controller::LocalPlayer => "local player",
        Controller::RemotePlayer => "remote player",
        Controller::Bot => "bot",
    }
}

fn unless_one(count: u32) -> Option<u32> {
    (count != 1).then_some(count)
}

fn unless_level_one(level: f32) -> Option<f32> {
    (level != 1.0).then_some(level)
}

impl Display for TagReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.tag)?;
        write_optional(f, " x", unless_one(self.count))?;
        self.holders.iter().enumerate().try_for_each(|(index, holder)| {
            write!(f, "{}{holder}", if index == 0 { ": held by " } else { ", " })
        })
    }
}

impl Display for TagHolder {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Game(count) => {
                f.write_str("the game")?;
                write_optional(f, " x", unless_one(count))
            }
            Self::Effect(effect, _) => write!(f, "effect {effect}"),
            Self::Ability(ability, _) => write!(f, "ability {ability}"),
            Self::Cooldown => f.write_str("a shared cooldown"),
        }
    }
}

impl Display for Giver {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set(name) => write!(f, "set {name}"),
            Self::Effect(effect) => write!(f, "effect {effect}"),
            Self::Ability(ability) => write!(f, "ability {ability}"),
            Self::Feature(feature) => write!(f, "feature {feature}"),
        }
    }
}

impl Display for AttributeReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Breakdown { base, current, range: (min, max), ref parts, .. } = self.breakdown;
        write!(f, "{} = {current}", self.attribute)?;
        write_optional(f, ", base ", (base != current || !parts.is_empty()).then_some(base))?;
        write_optional(f, ", min ", (min > f32::MIN).then_some(min))?;
        write_optional(f, ", max ", (max < f32::MAX).then_some(max))?;
        write_optional(f, ", given by ", self.giver.as_ref())
    }
}

impl Display for BreakdownPart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let amount = self.amount;
        match self.operation {
            Operation::Add => write!(f, "{amount:+}"),
            Operation::AddPercent => write!(f, "{amount:+}%"),
            Operation::AddFinal => write!(f, "{amount:+} after multipliers"),
            Operation::Multiply => write!(f, "times {amount}"),
            Operation::Divide => write!(f, "divided by {amount}"),
            Operation::SetTo => write!(f, "set to {amount}"),
        }?;
        write!(f, ": {}", self.effect)?;
        write_optional(f, " x", unless_one(self.stacks))?;
        write_optional(f, " from ", self.source)
    }
}

impl Display for EffectReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.effect)?;
        write_optional(f, " x", unless_one(self.stacks))?;
        write_optional(f, " from ", self.source)?;
        write_optional(f, ", level ", unless_level_one(self.level))?;
        match self.progress {
            Some(progress) => write!(f, ": {} of {} left", progress.left, progress.total),
            None => f.write_str(": infinite"),
        }?;
        f.write_str(if self.frozen { ", frozen" } else { "" })?;
        f.write_str(if self.inhibited { ", inhibited" } else { "" })?;
        write_optional(f, " by the stronger ", self.outranked_by)?;
        write_optional(f, ", given by ", self.giver.as_ref())
    }
}

impl Display for AbilityReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.ability)?;
        write_optional(f, " on ", self.input)?;
        write_optional(f, ", item ", self.item)?;
        write_optional(f, ", level ", unless_level_one(self.level))?;
        f.write_str(match (self.runs.is_empty(), self.refusals.is_empty()) {
            (false, _) if self.awaits_press => ": running, awaits a press",
            (false, _) => ": running",
            (true, true) => ": ready",
            (true, false) => ": cannot start",
        })?;
        unless_one(self.max_charges)
            .map_or(Ok(()), |most| write!(f, ", {} of {most} charges", self.charges))?;
        write_optional(f, ", given by ", self.giver.as_ref())
    }
}

impl Display for RunReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "has run for {}", self.elapsed)?;
        if let Some((file, line)) = self.waiting_at {
            write!(f, ", waits at {file}:{line}")?;
        }
        self.progress.map_or(Ok(()), |(label, done)| write!(f, ", {} of {label} left", done.left))
    }
}

impl Display for Preview {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.can_confirm { "can confirm" } else { "cannot confirm" })?;
        self.targets.points().try_for_each(|point| write!(f, ", at {point:.2?}"))?;
        self.targets.actors().try_for_each(|actor| write!(f, ", on {actor}"))
    }
}

impl Display for FeatureReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.feature, self.state.map_or("no state", |state| state.name()))?;
        write_optional(f, ", cannot enter ", self.stall.as_ref().map(|stall| stall.next))
    }
}

impl Display for LoggedEvent {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}: {}", self.tick, self.event)
    }
}
