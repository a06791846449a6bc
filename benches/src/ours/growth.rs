//! Work that is easily made quadratic. Each case's time is for one of its `count` things.

use prowess::prelude::*;

use super::Rig;
use crate::Case;
use crate::kit::{Stats, tags};
use crate::workload::scramble;

#[effect(infinite, modifiers = [add(Stats::ARMOUR, of_source(Stats::STRENGTH).live())])]
struct Inspired;

#[effect(infinite, modifiers = [multiply(Stats::SPEED, Self::FACTOR)])]
struct Scaled {
    factor: f32,
}

#[ability]
struct Inspire {
    targets: Vec<ActorId>,
}

#[script]
impl Ability for Inspire {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        self.targets.iter().for_each(|&target| _ = cx.hold_on(target, Inspired));
        cx.wait_tag(tags::Status::Stunned).await;
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Tallyman;

#[script]
impl Ability for Tallyman {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            // The first wait passes over every event that the second takes.
            cx.wait_event(tags::Input::Blast).or(cx.wait_event(tags::Signal::Struck)).await;
            cx.emit(());
        }
    }
}

/// The actors, in no order.
fn crowd(rig: &mut Rig, count: usize) -> Vec<ActorId> {
    let mut actors: Vec<_> = (0..count).map(|_| rig.spawn()).collect();
    actors.sort_by_key(|actor| scramble(actor.index()));
    actors
}

/// Raises the strength of `sources` by 1 each, and checks that `target` follows.
fn strengthen(rig: &mut Rig, sources: &[ActorId], target: ActorId) {
    let before = rig.system.value(target, Stats::ARMOUR).unwrap();
    for &source in sources {
        let strength = rig.system.value(source, Stats::STRENGTH).unwrap();
        rig.system.set_base(source, Stats::STRENGTH, (strength + 1.0) % 2.0).unwrap();
    }
    assert_ne!(rig.system.value(target, Stats::ARMOUR), Ok(before));
}

/// One source pays for a live modifier on each target. Then it changes, and they are removed.
pub fn live_applied(count: usize) -> Case {
    let mut rig = Rig::new();
    let (source, targets) = (rig.spawn(), crowd(&mut rig, count));
    Case::new(count, move || {
        let cast = |(&target, mana): (&ActorId, u32)| {
            rig.system.set_base(source, Stats::MANA, mana as f32).unwrap();
            rig.system.apply(target, EffectSpec::new(Inspired).with_source(source)).unwrap()
        };
        let effects: Vec<_> = targets.iter().zip(0..).map(cast).collect();
        strengthen(&mut rig, &[source], targets[0]);
        effects.into_iter().for_each(|effect| rig.system.remove_effect(effect).unwrap());
        assert!(rig.take_events() > count);
    })
}

/// One run holds a live modifier on each target. Then its actor changes, and it is cancelled.
pub fn live_held(count: usize) -> Case {
    let mut rig = Rig::new();
    let (source, targets) = (rig.spawn(), crowd(&mut rig, count));
    let grant = rig.system.grant(source, Inspire { targets: targets.clone() }).unwrap();
    Case::new(count, move || {
        rig.system.activate(source, grant, &()).unwrap();
        strengthen(&mut rig, &[source], targets[0]);
        assert_eq!(rig.system.cancel(source, grant), 1);
        assert_eq!(rig.system.effects(targets[0]).count(), 0);
        assert!(rig.take_events() > count);
    })
}

/// Each source puts a live modifier on one target. Then each changes, and they are removed.
pub fn live_on_one(count: usize) -> Case {
    let mut rig = Rig::new();
    let (target, sources) = (rig.spawn(), crowd(&mut rig, count));
    Case::new(count, move || {
        let specs = sources.iter().map(|&source| EffectSpec::new(Inspired).with_source(source));
        let effects: Vec<_> = specs.map(|spec| rig.system.apply(target, spec).unwrap()).collect();
        strengthen(&mut rig, &sources, target);
        effects.into_iter().for_each(|effect| rig.system.remove_effect(effect).unwrap());
        assert!(rig.take_events() > count);
    })
}

/// Distinct multipliers are applied to one attribute, and removed.
pub fn multipliers(count: usize) -> Case {
    let mut rig = Rig::new();
    let actor = rig.spawn();
    let mut factors: Vec<_> = (1..=count).map(|nth| 1.0 + nth as f32 * f32::EPSILON).collect();
    factors.sort_by_key(|factor| scramble(factor.to_bits() as usize));
    Case::new(count, move || {
        let apply = |&factor| rig.system.apply(actor, Scaled { factor }).unwrap();
        let effects: Vec<_> = factors.iter().map(apply).collect();
        assert!(rig.system.value(actor, Stats::SPEED).unwrap() > 105.0);
        effects.into_iter().for_each(|effect| rig.system.remove_effect(effect).unwrap());
        assert_eq!(rig.system.value(actor, Stats::SPEED), Ok(100.0));
        rig.take_events();
    })
}

/// A loop on `wait_event` drains a burst of events.
pub fn burst(count: usize) -> Case {
    let (mut rig, mut heard) = (Rig::new(), Vec::new());
    let actor = rig.spawn();
    rig.system.grant(actor, Tallyman).unwrap();
    rig.system.settle(&());
    Case::new(count, move || {
        (0..count).for_each(|_| _ = rig.system.send_event(actor, tags::Signal::Struck).unwrap());
        rig.system.settle(&());
        rig.system.take_messages::<()>(&mut heard);
        assert_eq!(heard.drain(..).count(), count);
        rig.take_events();
    })
}
