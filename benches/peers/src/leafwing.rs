use std::hint::black_box;

use bevy::prelude::Reflect;
use leafwing_abilities::prelude::*;
use leafwing_abilities::premade_pools::mana::{Mana, ManaPool};
use leafwing_input_manager::Actionlike;
use prowess_benches::Case;
use prowess_benches::workload::BATCH;

#[derive(Actionlike, Abilitylike, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
enum Spell {
    Zap,
}

/// Its components are kept outside any world, which spares them a look-up.
pub fn activate() -> Case {
    let mut charges = ChargeState::default();
    let mut cooldowns = CooldownState::new([(Spell::Zap, Cooldown::from_secs(1.0))]);
    let costs = AbilityCosts::<_, ManaPool>::new([(Spell::Zap, Mana(1.0))]);
    Case::new(BATCH, move || {
        let mut mana = ManaPool::new(Mana(BATCH as f32), Mana(BATCH as f32), Mana(0.0));
        for _ in 0..BATCH {
            let (charges, cooldowns, mana, costs) =
                black_box((&mut charges, &mut cooldowns, &mut mana, &costs));
            Spell::Zap.trigger(charges, cooldowns, Some(mana), Some(costs)).unwrap();
            cooldowns.get_mut(&Spell::Zap).unwrap().refresh();
        }
        assert_eq!(mana.current(), Mana(0.0));
    })
}
