use prowess::prelude::*;

use super::Rig;
use crate::Case;
use crate::barrage::{self, Barrage};
use crate::battle::Battle;
use crate::kit::{Boots, Burn, Cleave, Flinch, Haste, Stats, tags};
use crate::workload::RATE;

/// One action of a mixed battle, with all that follows from it.
pub fn battle(fighters: usize) -> Case {
    battle_of(fighters, 1)
}

/// As [`battle`], in batches of 100,000 actions. A short batch can fall between the bursts of a
/// shared host's noise and a long one cannot, so only batches of one length compare fairly.
pub fn long_battle(fighters: usize) -> Case {
    battle_of(fighters, 100_000 / fighters)
}

fn battle_of(fighters: usize, seconds: usize) -> Case {
    let mut battle = Battle::new(fighters);
    let mut before = battle.play(Battle::ROUND_SECS);
    Case::new(fighters * seconds, move || {
        let after = battle.play(seconds);
        assert_eq!(after.actions - before.actions, fighters * seconds);
        assert!(after.finished > before.finished && after.expiries > before.expiries);
        before = after;
    })
}

/// One tick of one of `count` projectiles, with its hits. Making and despawning them is not timed.
pub fn projectiles(count: usize) -> Case {
    let mut barrage = Barrage::new(count);
    Case::partly_timed(count * barrage::TICKS, move || {
        barrage.launch();
        let time = Case::time(&mut || assert!(barrage.fly() > count));
        barrage.land();
        time
    })
}

/// One of `count` effects on a single actor. Half are removed, oldest first, and half expire.
pub fn effects_on_one(count: usize) -> Case {
    let (mut rig, game) = (Rig::new(), Sandbox::default());
    let actor = rig.spawn();
    let kinds: [EffectSpec; 4] = [Boots.into(), Haste.into(), Haste.into(), Burn.into()];
    Case::new(count, move || {
        let specs = kinds.iter().cycle().take(count);
        let applied: Vec<_> = specs.map(|spec| rig.system.apply(actor, spec)).collect();
        for effect in applied.chunks(kinds.len()).flat_map(|each_kind| &each_kind[..2]) {
            rig.system.remove_effect(effect.clone().unwrap()).unwrap();
        }
        (0..3 * RATE).for_each(|_| rig.system.step(&game));
        assert!(rig.take_events() > count);
        assert_eq!(rig.system.effects(actor).count(), 0);
        assert_eq!(rig.system.value(actor, Stats::SPEED), Ok(100.0));
    })
}

/// One of `count` grants on a single actor: it is given, run and taken back.
pub fn grants_on_one(count: usize) -> Case {
    let (mut rig, game) = (Rig::new(), Sandbox::default());
    let actor = rig.spawn();
    let mut messages = Vec::new();
    Case::new(count, move || {
        let system = &mut rig.system;
        let mut grants = Vec::new();
        for _ in 0..count / 2 {
            grants.extend([system.grant(actor, Cleave), system.grant(actor, Flinch)]);
            // All the runs then wait at once.
            system.activate(actor, grants[grants.len() - 2].unwrap(), &game).unwrap();
            system.reset_cooldown(actor, grants[grants.len() - 2].unwrap()).unwrap();
        }
        assert_eq!(system.send_event(actor, tags::Signal::Struck).unwrap(), count / 2);
        (0..RATE).for_each(|_| system.step(&game));
        assert_eq!(system.runs(actor).count(), 0);
        system.take_messages::<crate::kit::Flinched>(&mut messages);
        assert_eq!(messages.drain(..).count(), count / 2);
        grants.into_iter().for_each(|grant| system.revoke(grant.unwrap()).unwrap());
        system.set_base(actor, Stats::MANA, 1e6).unwrap();
        rig.take_events();
    })
}
