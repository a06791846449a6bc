//! The shooter's tags, attributes, effects and abilities.

mod damage;
mod skills;
mod weapons;

pub use damage::{Crit, Damage, Dead, Heal, Offence, Vitals};
use prowess::prelude::*;
pub use skills::{Aura, Combo, Dash, Grenade, Motion, Throw};
pub use weapons::{Bow, Gun, Refill, Reload, Shoot};

/// The shooter's tags.
#[gameplay_tags]
pub mod tags {
    /// The player's buttons.
    enum Input {
        Fire,
        Reload,
        Bow,
        Dash,
        Throw,
        Melee,
        Aura,
    }
    enum Status {
        Dead,
        Drawing,
        Reloading,
    }
    /// What is carried, as stacks.
    enum Stock {
        Arrows,
        Grenades,
    }
    /// Kinds of ability.
    enum Action {
        Attack,
    }
    enum Reason {
        MagazineFull,
    }
    enum Signal {
        Killed,
    }
    enum Anim {
        Jab,
        Cross,
        Uppercut,
    }
    enum Marker {
        /// The blow lands.
        Strike,
        /// From here to the end, a press chains the next blow.
        Window,
    }
    enum Fx {
        Muzzle,
        Hit,
        Crit,
        Heal,
        Glow,
        Blast,
    }
}

/// What every fighter can do without a gun.
pub fn fighter() -> AbilitySet {
    AbilitySet::new("Fighter")
        .with_ability(Bow)
        .with_ability(Dash)
        .with_ability(Throw)
        .with_ability(Combo)
        .with_ability(Aura)
}

/// What holding `gun` adds.
pub fn armed_with(gun: ActorId) -> AbilitySet {
    AbilitySet::new("Gun").with_item(gun).with_ability(Shoot).with_ability(Reload)
}
