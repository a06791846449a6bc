use std::collections::{HashMap, HashSet};

use prowess::prelude::*;

#[game_data]
enum Gait {
    #[serde(skip)]
    Unknown,
    Walk,
    Run,
}

#[game_data]
enum Stance {
    #[cfg_attr(debug_assertions, serde(skip_serializing, skip_deserializing))]
    Testing,
    Standing,
    #[serde(skip_deserializing)]
    Unread,
}

#[game_data]
struct Purse {
    #[serde(skip_serializing, default)]
    unsent: u32,
    #[serde(skip_deserializing)]
    unread: u32,
}

#[game_data]
#[serde(untagged)]
enum Loot {
    Gold(u32),
    Gems(u32),
}

#[game_data]
enum Reward {
    Nothing,
    #[serde(untagged)]
    Gold(u32),
    #[serde(untagged)]
    Title(String),
    #[serde(untagged)]
    Gems(u32),
}

type Seen = HashSet<ActorId>;
type Rooms = Vec<Option<Seen>>;

#[game_data]
struct Memory {
    plain: HashSet<u32>,
    nested: Vec<HashSet<u32>>,
    alias: Seen,
    nested_alias: Rooms,
    in_tuple: Vec<(u8, Seen)>,
}

#[game_data]
struct Bag<T: Eq + std::hash::Hash>(HashSet<T>);

#[ability]
struct Cleave {
    struck: HashSet<ActorId>,
}

/// Nothing here travels wrongly.
#[game_data]
enum Sound {
    Counts(HashMap<u32, u32>),
    Cached(#[serde(skip)] Seen, #[cfg(false)] Seen),
    #[serde(skip_serializing)]
    Retired,
    Last,
    #[serde(skip)]
    Local(Seen),
}

macro_rules! does_nothing {
    ($($name:ident),*) => {$(
        #[script]
        impl Ability for $name {
            async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
                Ok(())
            }
        }
    )*};
}

does_nothing!(Cleave);

fn main() {
    let _ = AbilityRef::of(Cleave);
    let _ = (Gait::Walk.clone(), Loot::Gold(1).clone(), Sound::Last.clone());
}
