//! The numbers that hold until a tuning file has loaded, and if none does.

use bevy_prowess::prelude::*;

pub fn built_in() -> Tuning {
    Tuning::from_values([
        ("Fire.Damage", 10.0),
        ("Fire.Cooldown", 0.16),
        ("Dash.Cooldown", 1.8),
        ("Heal.Amount", 40.0),
        ("Heal.Cost", 40.0),
        ("Heal.Cooldown", 5.0),
        ("Grenade.Damage", 45.0),
        ("Grenade.Cost", 30.0),
        ("Grenade.Cooldown", 3.5),
    ])
    .expect("the rows are distinct and finite")
}
