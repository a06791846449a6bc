//! Pins behaviour: the logs of the example fights, and of seeded play with a kit of every rule.
//!
//! `PINS=write` rewrites the fixtures. `PINS_DUMP=folder` writes the text of each log there, to
//! compare with that of another commit.
//!
//! A binary of its own: saves and the handshake need a registry without clashing names.

mod abilities;
mod effects;
mod fights;
mod log;
mod play;

use std::path::Path;
use std::{env, fs};

fn assert_pinned(fixture: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/pins").join(fixture);
    if env::var_os("PINS").is_some_and(|mode| mode == "write") {
        fs::write(&path, text).unwrap();
    }
    let pinned = fs::read_to_string(&path).unwrap();
    for (number, (now, pinned)) in (1..).zip(text.lines().zip(pinned.lines())) {
        assert_eq!(now, pinned, "line {number} of {fixture}; PINS_DUMP=folder writes whole logs");
    }
    assert_eq!(text.lines().count(), pinned.lines().count(), "the length of {fixture}");
}

/// Compares each log's length and hash with the fixture, and demands each phrase of some log.
fn assert_hashes(
    fixture: &str,
    logs: impl IntoIterator<Item = (String, String)>,
    phrases: &[&str],
) {
    let (mut hashes, mut missing) = (String::new(), phrases.to_vec());
    for (name, text) in logs {
        if let Some(folder) = env::var_os("PINS_DUMP") {
            fs::create_dir_all(&folder).unwrap();
            fs::write(Path::new(&folder).join(format!("{name}.log")), &text).unwrap();
        }
        let (lines, hash) = (text.lines().count(), crc32fast::hash(text.as_bytes()));
        hashes += &format!("{name} {lines} lines {hash:08x}\n");
        missing.retain(|phrase| !text.contains(phrase));
    }
    assert_pinned(fixture, &hashes);
    assert!(missing.is_empty(), "the play never reaches {missing:?}");
}

#[test]
fn a_short_melee_has_the_pinned_log() {
    assert_pinned("melee.log", &play::melee(100, 2, 40));
}

#[test]
fn long_melees_reach_every_rule_and_have_the_pinned_logs() {
    let logs = (0..28).map(|seed| (format!("melee-{seed}"), play::melee(seed, 3, 160)));
    let heard: Vec<_> =
        (0..abilities::Eavesdrop::KINDS).map(|kind| format!("heard {kind}:")).collect();
    let kit = [abilities::plain(), abilities::lent(), abilities::rich()].concat();
    let started = kit.iter().map(|grant| format!("{} started", grant.ability()));
    let specs = [effects::plain(0.0), effects::rich(0.0)].concat();
    let applied = specs.iter().map(|spec| format!("{} applied", spec.effect()));
    let named: Vec<_> = heard.into_iter().chain(started).chain(applied).collect();
    let phrases: Vec<_> =
        named.iter().map(String::as_str).chain(MELEE.split('|').map(str::trim)).collect();
    assert_hashes("melees.txt", logs, &phrases);
}

/// The words of each kind of event, cue and ending, and of the rarer moves.
const MELEE: &str = "got an avatar | lost its avatar | despawned | gained Mood | lost Mood
    | count 1 -> 2 | Flesh.life 0 -> | Pools.mana base | Blaze hit | Curse hit | stacks 2 -> 1
    | inhibited e | resumed e | expired | removed ( | blocked by Aegis | granted g | revoked g
    | Kindle committed | finished r | cancelled r | aborted r | replaced by a new run
    | ended with its grant | ended with its actor | ended by a fault | Jab refused:
    | refused a confirm | regained a charge | timeline Misc.Bar | event News.Fell
    | entered Waking.Awake | input Misc.Stick | fault: | Halo Started | Halo Active
    | Flash Executed | Halo Removed | restore: ok | save and load: 0 changes | revoke a set: ok";

#[test]
fn crowds_have_the_pinned_logs() {
    let small = (0..8).map(|seed| (format!("crowd-{seed}"), play::crowd(seed, 12, 100)));
    let large =
        [("crowd-large".to_owned(), play::crowd(12, 300, 12)), ("flood".to_owned(), play::flood())];
    let phrases =
        ["Seep hit", "Knit inhibited", "Flick committed", "heard 0:", "heard 5:", "were dropped"];
    assert_hashes("crowds.txt", small.chain(large), &phrases);
}

#[test]
fn networked_melees_have_the_pinned_logs() {
    let logs = (0..4).map(|seed| (format!("networked-{seed}"), play::networked(seed, 200)));
    let phrases = [
        "client confirmed",
        "client rejected",
        "client corrected",
        "ended by the server",
        "Retracted",
    ];
    assert_hashes("networked.txt", logs, &phrases);
}

#[test]
fn the_example_fights_have_the_pinned_logs() {
    let logs = [
        ("duel", fights::duel()),
        ("shooter", fights::shooter()),
        ("roguelike", fights::roguelike()),
    ];
    let logs = logs.map(|(name, text)| (name.to_owned(), text));
    assert_hashes("fights.txt", logs, &["Bolt committed", "Poison hit", "Reload started"]);
}
