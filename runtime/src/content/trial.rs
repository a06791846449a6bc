//! Tries an effect between two new actors.

use std::error::Error;
use std::io::Write;

use super::Content;
use crate::effect::{EffectDef, Origin};
use crate::event::Event;
use crate::id::{DeclarationKind, registry};
use crate::system::AbilitySystem;
use crate::tuning::Tuning;

const TICK_RATE: u32 = 100;

pub(super) struct Trial<'a> {
    pub(super) effect: &'a str,
    pub(super) level: f32,
    pub(super) seconds: f32,
}

/// Whether the effect may need attributes that no pack defines.
fn needs_declared_sets(def: &EffectDef, depth: usize) -> bool {
    let inputs = def.modifiers.iter().flat_map(|modifier| modifier.magnitude().inputs());
    let read = inputs
        .filter_map(|it| if let Origin::Attribute(_, it) = it.origin { Some(it) } else { None });
    let mut follow_ups =
        [def.on_apply, def.on_overflow, def.on_expire].into_iter().flatten().take(8);
    !def.base.0.is_loaded()
        || def.modified().chain(read).any(|attribute| !attribute.set().is_loaded())
        || depth > 0 && follow_ups.any(|make| needs_declared_sets(make().def(), depth - 1))
}

impl Trial<'_> {
    /// Prints what happens, and then each of the target's attributes. Those that changed come last.
    pub(super) fn run(
        &self,
        content: &Content,
        tuning: Tuning,
        out: &mut dyn Write,
    ) -> Result<(), Box<dyn Error>> {
        let (mut system, effect) = (AbilitySystem::new(TICK_RATE), content.effect(self.effect)?);
        // The rows that other declarations need may well be missing.
        system.install_tuning(tuning);
        system.install_catalog(content.0.clone())?;
        let [source, target] = [system.spawn(), system.spawn()];
        let mut declared = registry::all(DeclarationKind::Attributes);
        declared.retain(|_| needs_declared_sets(effect.0.definition(), 4));
        for name in
            content.names(DeclarationKind::Attributes).chain(declared.iter().map(|it| it.name))
        {
            let set = content.attribute_set(name)?;
            system.grant_set(source, &set).and(system.grant_set(target, &set))?;
        }
        let (before, mut events): (Vec<_>, _) = (system.values(target).collect(), Vec::new());
        system.take_events(&mut Vec::new());

        writeln!(out, "{source} applies {effect} to {target} at level {}", self.level)?;
        system.apply(target, effect.to_spec()?.with_source(source).with_level(self.level))?;
        let mut fault = None;
        for tick in 0..=(self.seconds * TICK_RATE as f32).round() as u32 {
            if tick > 0 {
                system.step(&());
            }
            // So that effects which count turns move on too.
            if tick > 0 && tick % TICK_RATE == 0 {
                system.end_turn(target)?;
            }
            system.take_events(&mut events);
            for event in events.drain(..) {
                writeln!(out, "{:7.2} s  {event}", tick as f32 / TICK_RATE as f32)?;
                fault = fault
                    .or_else(|| matches!(event, Event::Fault { .. }).then(|| event.to_string()));
            }
        }
        let mut after: Vec<_> = system.values(target).collect();
        after.sort_by_key(|value| !before.contains(value));
        after.iter().try_for_each(|(attribute, value)| writeln!(out, "{attribute}={value}"))?;
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }
}
