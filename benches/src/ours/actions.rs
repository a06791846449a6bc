use prowess::prelude::*;

use super::Rig;
use crate::Case;
use crate::kit::{Boots, Stats, Timed, Zap};
use crate::workload::BATCH;

/// Applies an effect with one modifier, reads the value, and removes the effect.
pub fn modifier() -> Case {
    let mut rig = Rig::new();
    let actor = rig.spawn();
    rig.take_events();
    Case::new(BATCH, move || {
        for _ in 0..BATCH {
            let boots = rig.system.apply(actor, Boots).unwrap();
            assert_eq!(rig.system.value(actor, Stats::SPEED), Ok(110.0));
            rig.system.remove_effect(boots).unwrap();
            assert_eq!(rig.take_events(), 4);
        }
        assert_eq!(rig.system.value(actor, Stats::SPEED), Ok(100.0));
    })
}

/// Applies and removes an effect that has a duration.
pub fn timed_effect() -> Case {
    let mut rig = Rig::new();
    let actor = rig.spawn();
    rig.take_events();
    Case::new(BATCH, move || {
        for _ in 0..BATCH {
            let timed = rig.system.apply(actor, Timed).unwrap();
            rig.system.remove_effect(timed).unwrap();
            assert_eq!(rig.take_events(), 2);
        }
        assert_eq!(rig.system.effects(actor).count(), 0);
    })
}

/// Activates a scripted ability with a cost and a cooldown, then resets the cooldown.
pub fn activate() -> Case {
    let (mut rig, game) = (Rig::new(), Sandbox::default());
    let actor = rig.spawn();
    let grant = rig.system.grant(actor, Zap).unwrap();
    Case::new(BATCH, move || {
        rig.system.set_base(actor, Stats::MANA, BATCH as f32).unwrap();
        rig.take_events();
        for _ in 0..BATCH {
            rig.system.activate(actor, grant, &game).unwrap();
            rig.system.reset_cooldown(actor, grant).unwrap();
            assert_eq!(rig.take_events(), 5);
        }
        assert_eq!(rig.system.value(actor, Stats::MANA), Ok(0.0));
    })
}
