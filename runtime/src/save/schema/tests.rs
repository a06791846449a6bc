//! Two later versions that exist only here, to test migration.

use serde::{Deserialize, Serialize};

use super::{Stores, Versioned, v1};
use crate::save::encode::encode;
use crate::save::parse::parse;
use crate::save::recovery::{Budget, Recovery};
use crate::save::{LoadError, LoadOptions};
use crate::system::AbilitySystem;

/// Moves the turn out of the body, and groups it with the other counters.
#[derive(Serialize, Deserialize)]
struct Second {
    seed: u64,
    counters: Counters,
}

#[derive(Serialize, Deserialize)]
struct Counters {
    turn: u64,
    deaths: u32,
}

impl Versioned for Second {
    const SINCE: u32 = 2;
    type Previous = v1::Actor;

    fn migrate(old: v1::Actor) -> Self {
        Self { seed: old.body.seed, counters: Counters { turn: old.body.turn, deaths: old.deaths } }
    }
}

/// Version 3 leaves the record alone. Version 4 counts lives instead of deaths.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Fourth {
    seed: u64,
    turn: u64,
    lives: u32,
}

impl Versioned for Fourth {
    const SINCE: u32 = 4;
    type Previous = Second;

    fn migrate(Second { seed, counters }: Second) -> Self {
        Self { seed, turn: counters.turn, lives: counters.deaths + 1 }
    }
}

fn read(version: u32, record: &impl Serialize) -> Result<Fourth, LoadError> {
    let (bytes, options) = (encode(record).unwrap(), LoadOptions::new());
    let (tree, budget) = (parse(&bytes)?, Budget::for_size(0));
    let (record, losses) =
        Fourth::decode(version, &tree, &Recovery::new(&options, &budget, true, None))?;
    assert!(losses.names.is_empty() && losses.fields.is_empty());
    Ok(record)
}

#[test]
fn a_record_of_any_version_is_migrated_to_the_newest() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    (0..3).for_each(|_| system.end_turn(hero).unwrap());
    let first = v1::Actor { deaths: 6, ..Stores::store(system.world().actors.get(hero).unwrap()) };
    let newest = || Fourth { seed: first.body.seed, turn: 3, lives: 7 };
    let second = Second { seed: first.body.seed, counters: Counters { turn: 3, deaths: 6 } };

    assert_eq!(read(1, &first), Ok(newest()));
    assert_eq!(read(2, &second), Ok(newest()));
    assert_eq!(read(3, &second), Ok(newest()));
    assert_eq!(read(4, &newest()), Ok(newest()));
}

#[test]
fn the_version_number_alone_chooses_the_schema() {
    let record = Fourth { seed: 1, turn: 2, lives: 3 };
    for version in 1..4 {
        assert!(matches!(read(version, &record), Err(LoadError::Malformed { .. })));
    }
}
