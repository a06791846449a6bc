//! A server sends its content, and reloads it on the same tick for all.

use std::time::Duration;

use prowess::Event;
use prowess::content::{Content, Pack};
use prowess::files::Source;
use prowess::net::{ClientEvent, ClientId, LinkConditions, Rig, ServerConfig, ServerEvent};
use prowess::prelude::*;
use prowess_tests::{Unread, abilities};

use crate::kit::*;

const OWNER: usize = 0;
const VIEWER: usize = 1;

abilities! {
    Glow(net = NetPolicy::Local, activation = Activation::OnSpawn) |cx| { cx.wait(secs(1000.0)).await; }
}

fn bad_link() -> LinkConditions {
    let link =
        LinkConditions::default().round_trip(Duration::from_millis(120), Duration::from_millis(30));
    link.loss(0.1)
}

/// A hero that one client owns and another watches.
struct Match {
    rig: Rig,
    hero: ActorId,
    /// Each client's events, and what it said of its connection.
    logs: Vec<(Vec<Event>, Vec<ClientEvent>)>,
}

impl Match {
    fn new(content: &Content, link: LinkConditions, seed: u64) -> Self {
        let mut system = AbilitySystem::new(60);
        system.set_content(content).unwrap();
        let hero = system.spawn();
        let body = content.attribute_set("Body").unwrap();
        system.grant_set(hero, &body.with_attributes(Vitals::default())).unwrap();
        system.grant_set(hero, content.set("Pyromancer").unwrap()).unwrap();
        let rig = Rig::new(system, Sandbox::default(), ServerConfig::default(), seed);
        let mut it = Self { rig, hero, logs: Vec::new() };
        let [owner, _] = [(); 2].map(|()| it.join(link));
        it.rig.server.set_owner(&mut it.rig.system, hero, owner).unwrap();
        it.run(2.0);
        it
    }

    fn join(&mut self, link: LinkConditions) -> ClientId {
        self.logs.push(Default::default());
        self.rig.join(Sandbox::default(), link).unwrap()
    }

    fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds * 60.0) as u32 {
            self.rig.step();
            for (seat, (events, news)) in self.rig.seats.iter_mut().zip(&mut self.logs) {
                events.extend(seat.system.events());
                news.extend(std::iter::from_fn(|| seat.client.poll_event()));
            }
        }
    }

    fn cast(&mut self) {
        let system = &mut self.rig.seats[OWNER].system;
        system.press(self.hero, tags::Input::Q).unwrap();
        system.release(self.hero, tags::Input::Q).unwrap();
    }

    fn count(&self, seat: usize, is_it: impl Fn(&ClientEvent) -> bool) -> usize {
        self.logs[seat].1.iter().filter(|it| is_it(it)).count()
    }

    /// Every client has the server's content and values, and has had no trouble.
    fn assert_agreed(&self) {
        let state = |system: &AbilitySystem| {
            let content = system.content();
            let health = system.value(self.hero, content.attribute("Body.health").unwrap());
            let effects: Vec<_> = system.effects(self.hero).map(|it| it.effect().name()).collect();
            (content, health, effects)
        };
        for (at, seat) in self.rig.seats.iter().enumerate() {
            assert_eq!(state(&seat.system), state(&self.rig.system));
            let (events, news) = &self.logs[at];
            use ClientEvent::{Lost, Refused, Unreadable};
            let trouble =
                self.count(at, |it| matches!(it, Lost { .. } | Refused { .. } | Unreadable { .. }));
            assert_eq!(trouble, 0, "{news:#?}");
            assert!(!events.iter().any(|it| matches!(it, Event::Fault { .. })), "{events:#?}");
        }
    }

    fn downloaded(&self, seat: usize) -> u64 {
        self.rig.seats[seat].down.stats().bytes_sent
    }
}

/// `FIRE` with other numbers, another field and another attribute.
fn patched() -> Content {
    let body = BODY
        .replace("health = {", "armour = { default = 7 }\nhealth = {")
        .replace("max_armour = { default = 7 }\n", "max_");
    let text = FIRE
        .replace("fields = { base = 2 }", "fields = { aim = 1, base = 2 }")
        .replace("base = 5", "base = 1");
    Content::parse([pack("body", &body), pack("base", &text)]).unwrap().value
}

/// Sound content, and a file of half a megabyte.
fn large(text: &str) -> Content {
    let notes =
        Source::new("notes.toml", "# Nothing but a long remark on balance.\n".repeat(13_000));
    Content::parse([pack("body", BODY), pack("base", text), Pack::new("notes", [notes])])
        .unwrap()
        .value
}

#[test]
fn a_client_with_no_packs_predicts_a_loaded_ability_and_hears_its_hits_by_name() {
    let mut it = Match::new(&load(FIRE), LinkConditions::default(), 1);
    it.cast();
    it.run(12.0);
    it.assert_agreed();
    assert_eq!(it.count(OWNER, |it| matches!(it, ClientEvent::Confirmed { .. })), 1);
    assert_eq!(it.count(OWNER, |it| matches!(it, ClientEvent::Corrected { .. })), 0);
    for (events, _) in &it.logs {
        let hits = events.iter().filter(|it| matches!(it, Event::Hit { .. }));
        assert_eq!(hits.filter(|it| it.to_string().contains("GreaterScorch")).count(), 8);
    }
}

#[test]
fn no_machine_plays_the_planned_tick_under_the_old_content() {
    for seed in 0..8 {
        let (old, new) = (load(FIRE), patched());
        let mut it = Match::new(&old, bad_link(), seed);
        it.cast();
        it.run(1.0 + seed as f32 / 60.0);
        let tick = it.rig.server.plan_content(&new).unwrap();
        for _ in 0..120 {
            it.rig.step_with(|machine| {
                let expected = if machine.system.tick() + 1 < tick { &old } else { &new };
                assert_eq!(machine.system.content(), *expected);
            });
        }
        it.run(12.0);
        it.assert_agreed();
        // One is the content that it joined with.
        assert_eq!(it.count(VIEWER, |it| *it == ClientEvent::Reloaded), 2);
        let armour = new.attribute("Body.armour").unwrap();
        assert_eq!(it.rig.seats[OWNER].system.value(it.hero, armour), Ok(7.0));
        let mut events = std::iter::from_fn(|| it.rig.server.poll_event());
        let report = events.find_map(|event| match event {
            ServerEvent::Reloaded { outcome, .. } => Some(outcome.unwrap().to_string()),
            _ => None,
        });
        assert!(report.unwrap().contains("Body.armour"));
    }
}

#[test]
fn clients_follow_any_run_of_reloads_planned_or_not_and_whenever_they_join() {
    let versions = [load(FIRE), patched(), large(&FIRE.replace("\"6s\"", "\"1s\""))];
    for seed in 0..6_u64 {
        let mut it = Match::new(&versions[0], bad_link(), seed);
        let mut snapshot = Default::default();
        it.rig.system.snapshot(&mut snapshot);
        let mut draws =
            (1..).map(|n: u64| (n + 100 * seed).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40);
        let mut below = |limit: u64| (draws.next().unwrap() % limit) as usize;
        for round in 0..12 {
            let content = &versions[below(3)];
            match below(5) {
                0 | 1 => _ = it.rig.server.plan_content(content).unwrap(),
                2 if round > 6 => it.rig.system.restore(&snapshot).unwrap(),
                _ => _ = it.rig.system.set_content(content).unwrap(),
            }
            if round % 5 == 4 {
                it.join(bad_link());
            }
            it.cast();
            it.run(below(60) as f32 / 60.0);
        }
        it.run(60.0);
        it.assert_agreed();
    }
}

#[test]
fn a_definition_that_is_removed_leaves_the_clients_too() {
    let mut it = Match::new(&load(FIRE), LinkConditions::default(), 2);
    it.cast();
    it.run(2.0);
    it.rig.system.set_content(&load("")).unwrap();
    it.run(1.0);
    it.assert_agreed();
    let scorched = Tag::find("Status.Scorched").unwrap();
    for (events, _) in &it.logs {
        let is_end =
            |it: &&Event| matches!(it, Event::TagChanged { tag, new: 0, .. } if *tag == scorched);
        assert_eq!(events.iter().filter(is_end).count(), 1);
    }
    assert_eq!(it.rig.seats[OWNER].system.abilities(it.hero).count(), 0);
}

#[test]
fn a_file_that_a_client_has_is_not_sent_again() {
    let mut it = Match::new(&large(FIRE), LinkConditions::default(), 3);
    it.run(8.0);
    let joined = it.downloaded(OWNER);
    assert!(joined > 500_000);
    it.rig.server.plan_content(&large(&FIRE.replace("\"6s\"", "\"1s\""))).unwrap();
    it.run(2.0);
    it.rig.reconnect(ClientId(0));
    it.run(1.0);
    it.assert_agreed();
    assert!(it.downloaded(OWNER) - joined < 10_000, "{}", it.downloaded(OWNER) - joined);
}

#[test]
fn a_long_download_costs_an_owner_none_of_its_hits() {
    let mut it = Match::new(&load(FIRE), LinkConditions::default(), 4);
    it.cast();
    it.run(1.0);
    it.rig.server.plan_content(&large(&FIRE.replace("\"6s\"", "\"1s\""))).unwrap();
    it.run(15.0);
    it.assert_agreed();
    assert_eq!(it.logs[OWNER].0.iter().filter(|it| matches!(it, Event::Hit { .. })).count(), 8);
}

#[test]
fn a_client_gives_up_its_own_packs_for_the_servers() {
    let mut it = Match::new(&load(FIRE), LinkConditions::default(), 5);
    let cheat = load(&FIRE.replace("\"6s\"", "\"1ms\""));
    it.rig.seats[OWNER].system.set_content(&cheat).unwrap();
    it.rig.reconnect(ClientId(0));
    it.run(1.0);
    it.assert_agreed();
    it.rig.seats[VIEWER].system.set_content(&cheat).unwrap();
    it.run(1.0);
    it.assert_agreed();
}

#[test]
fn a_local_ability_runs_on_through_a_reload_unless_it_has_changed() {
    let text = |tags: &str| {
        let set = FIRE.replace("abilities = [", "abilities = [\"Aura\", ");
        format!("{set}\n[ability.Aura]\nextends = \"Glow\"\ntags = [{tags}]")
    };
    let mut it = Match::new(&load(&text("")), LinkConditions::default(), 6);
    it.rig.system.attach(it.hero).unwrap();
    let mut starts_after = |text: &str| {
        it.rig.server.plan_content(&load(text)).unwrap();
        it.run(2.0);
        it.assert_agreed();
        let count =
            |is_it: fn(&Event) -> bool| it.logs[OWNER].0.iter().filter(|it| is_it(it)).count();
        let ends = count(|it| matches!(it, Event::AbilityEnded { .. }));
        (count(|it| matches!(it, Event::AbilityStarted { .. })), ends)
    };
    assert_eq!(starts_after(&text("").replace("\"6s\"", "\"1s\"")), (1, 0));
    assert_eq!(starts_after(&text("\"Spell.Frost\"")), (2, 1));
}

#[test]
fn a_plan_is_checked_against_the_tuning_and_content_that_will_then_hold() {
    let mut it = Match::new(&load(FIRE), LinkConditions::default(), 7);
    let tuned = load(&FIRE.replace("amount = 0.8", "amount = \"row(Ash.Power)\""));
    assert!(it.rig.server.plan_content(&tuned).unwrap_err().to_string().contains("Ash.Power"));
    let tuning = Tuning::from_values([("Ash.Power", 0.5)]).unwrap();
    it.rig.server.plan_tuning(tuning).unwrap();
    it.rig.server.plan_content(&tuned).unwrap();
    assert!(it.rig.server.plan_tuning(Tuning::default()).is_err());
    it.run(2.0);
    it.assert_agreed();
    assert_eq!(it.rig.system.content(), tuned);
}
