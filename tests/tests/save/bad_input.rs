use prowess::prelude::*;
use prowess::save::{LoadError, LoadOptions, SaveError};
use prowess_examples::duel::kit::{Burn, Dash, Vitals, tags};

use crate::bytes::{HEADER, edited, seal, spliced, spots};
use crate::{duel_at, run};

fn sample() -> Vec<u8> {
    let mut system = AbilitySystem::new(60);
    let (hero, wand) = (system.spawn(), system.spawn());
    system.add_attributes(hero, Vitals::default()).unwrap();
    system.grant(hero, Grant::new(Dash).with_item(wand)).unwrap();
    system.add_tag(hero, tags::Duel::Input).unwrap();
    system.apply(hero, Burn).unwrap();
    system.activate(hero, Dash, &Sandbox::default()).unwrap();
    run(&mut system, 3);
    system.save().unwrap()
}

/// Why the bytes are refused. It checks that the system is untouched.
fn refusal_with(bytes: &[u8], options: &LoadOptions) -> LoadError {
    let mut system = duel_at(3).system;
    let (checksum, mark) = (system.checksum(), system.mark());
    let error = system.load(bytes, options).unwrap_err();
    assert_eq!((system.checksum(), system.changed_since(mark).count()), (checksum, 0));
    error
}

fn refusal(bytes: &[u8]) -> LoadError {
    refusal_with(bytes, &LoadOptions::new())
}

#[test]
fn a_save_cut_at_any_byte_is_truncated() {
    let save = sample();
    (0..save.len()).for_each(|end| assert_eq!(refusal(&save[..end]), LoadError::Truncated));
}

#[test]
fn a_flipped_bit_anywhere_is_noticed() {
    let save = sample();
    for at in 0..save.len() {
        let mut damaged = save.clone();
        damaged[at] ^= 1 << (at % 8);
        let error = refusal(&damaged);
        assert!(at < HEADER || error == LoadError::Corrupt, "{error}");
    }
    assert_eq!(refusal(&[&save[..], &[0]].concat()), LoadError::Corrupt);
    assert_eq!(refusal(b"{\"actors\": []}"), LoadError::NotASave);
}

#[test]
fn a_newer_or_oversized_save_is_refused() {
    let mut save = sample();
    let error = refusal_with(&save, &LoadOptions::new().with_size_limit(100));
    assert!(matches!(error, LoadError::TooLarge { limit: 100, .. }));
    save[8] = 2;
    assert!(matches!(refusal(&save), LoadError::Newer { version: 2, .. }));
}

#[test]
fn each_kind_of_save_has_its_own_load() {
    let mut duel = duel_at(1);
    assert_eq!(refusal(&duel.system.save_actor(duel.players[0]).unwrap()), LoadError::WrongKind);
    let error = duel.system.load_actor(&sample(), &LoadOptions::new());
    assert_eq!(error.unwrap_err(), LoadError::WrongKind);
}

#[test]
fn ids_counts_and_times_that_contradict_each_other_are_refused() {
    let save = sample();
    let cases = [
        (".tick_rate", 0, "impossible"),
        (".tick", u64::MAX, "impossible"),
        (".tick", 1 << 40, "far behind"),
        ("actors.id.$actor", u64::from(u32::MAX), "slot"),
        ("grants.item.$actor", 77, "never existed"),
        ("tags.held", 3, "tag counts"),
        ("tags.loose", 3_000_000_000, "too great"),
        ("effects.stacks", 0, "no stacks"),
        ("effects.stacks", 4, "stacks"),
        ("hit.length.$time", 0, "too short"),
        ("runs.grant", 5, "no grant"),
        ("cooldowns.spent", u64::from(u32::MAX), "charges"),
        ("body.turn", u64::MAX, "turn"),
    ];
    for (path, value, cause) in cases {
        let error = refusal(&edited(&save, path, value));
        let is_named =
            matches!(error, LoadError::Contradictory { problem, .. } if problem.contains(cause));
        assert!(is_named, "{path}: {error}");
    }
    let nan = refusal(&edited(&save, "health.base", f32::NAN));
    assert!(matches!(nan, LoadError::Malformed { place, .. } if place == "body.attributes"));
}

#[test]
fn an_unknown_tag_is_named_with_the_cure_and_is_never_created() {
    let error = refusal(&edited(&sample(), "tags.tag", "Expansion.Frozen"));
    assert!(matches!(error, LoadError::UnknownTag { .. }));
    for part in ["`Expansion.Frozen`", "use the_crate as _;", "LoadOptions::removed"] {
        assert!(error.to_string().contains(part), "{error}");
    }
    assert!(Tag::find("Expansion").is_err());
}

#[test]
fn memory_stays_in_proportion_to_the_size() {
    let save = sample();
    let tags = spots(&save).into_iter().rfind(|spot| spot.path.ends_with("body.tags")).unwrap();
    let bombs = [
        seal(&[0x9b, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff]),
        seal(&[0x7b, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0xff]),
        seal(&[0x9a, 0, 1, 0, 0].repeat(20_000)),
        seal(&[0x81; 100_000]),
        spliced(&save, tags.bytes, &[&[0x9f][..], &[0x81, 0xf6].repeat(50_000), &[0xff]].concat()),
        edited(&save, "actors.id.$actor", u32::MAX - 1),
    ];
    let mut system = AbilitySystem::new(60);
    for bomb in bombs {
        let load = || assert!(system.load(&bomb, &LoadOptions::new()).is_err());
        let most = allocation_counter::measure(load).bytes_max;
        assert!(most < 100 * bomb.len() as u64 + 4096, "{most} for {}", bomb.len());
    }
}

#[test]
fn endless_losses_are_refused() {
    let save = sample();
    let tags = spots(&save).into_iter().rfind(|spot| spot.path.ends_with("body.tags")).unwrap();
    let entry = minicbor::to_vec(("tag", "Gone", "held", 0, "loose", 1)).unwrap();
    let entry = [&[0xa3], &entry[1..]].concat();
    let list = [&[0x9f][..], &entry.repeat(10_000), &[0xff]].concat();
    let error =
        refusal_with(&spliced(&save, tags.bytes, &list), &LoadOptions::new().drop_unknown());
    assert_eq!(error, LoadError::TooManyLosses);
}

#[test]
fn a_clock_that_has_passed_its_limit_is_refused_by_the_save_and_not_by_the_next_load() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    let save = system.save().unwrap();
    for clock in [".tick", ".turn"] {
        system.load(&edited(&save, clock, 1_u64 << 41), &LoadOptions::new()).unwrap();
        assert!(system.save().is_ok());
        system.end_turn(hero).unwrap();
        run(&mut system, 1);
        assert!(matches!(system.save(), Err(SaveError::Unsaveable { .. })), "{clock}");
    }
}

#[test]
fn a_part_that_would_mean_something_else_without_a_removed_name_is_dropped_whole() {
    let save = crate::museum::scene().unwrap().0.save().unwrap();
    let cases = [
        ("input.held.action", "input.held"),
        ("tasks.Start.event.tag", "abilities.tasks"),
        ("effect.fields.tag.Tag", "body.effects"),
        ("queries.effect", "state.Catalogue.queries"),
    ];
    for (path, part) in cases {
        let (bytes, options) = (edited(&save, path, "Gone"), LoadOptions::new().removed(["Gone"]));
        let report = AbilitySystem::new(60).load(&bytes, &options).unwrap().to_string();
        assert!(report.contains(&format!("from `{part}` what used `Gone`")), "{path}: {report}");
    }
}
