//! The rules and the host, with no window. `smoke` plays the rest.

use bevy::math::vec2;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::options::Options;
use crate::rules::effects::{Damage, Warning};
use crate::rules::fighter::{Class, Fighter, RADIUS, Stats};
use crate::rules::grenade::THROW_RANGE;
use crate::rules::tags::{Input, Show, Status};
use crate::rules::{Match, TICK_RATE, map};
use crate::{host, rules};

/// The place of the first wave's first turret.
const TURRET: Vec2 = map::GATES[0];

struct Arena(App);

#[derive(Resource, Default)]
struct Seen(Vec<Cue>);

impl Arena {
    /// The first wave has come, and all shields are down.
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, rules::plugin, host::plugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .init_resource::<Seen>()
            .add_observer(|event: On<CueEvent>, mut seen: ResMut<Seen>| seen.0.push(event.cue))
            .add_observer(|event: On<FaultEvent>| panic!("{}", event.fault));
        let mut arena = Self(app);
        arena.play(3.1);
        arena
    }

    fn play(&mut self, seconds: f32) {
        (0..(seconds * TICK_RATE as f32) as u32).for_each(|_| self.0.update());
    }

    fn prowess(&mut self) -> &mut Prowess {
        self.0.world_mut().resource_mut::<Prowess>().into_inner()
    }

    /// The hero is number 0.
    fn fighter(&mut self, number: u32) -> Entity {
        let world = self.0.world_mut();
        let mut fighters = world.query::<(Entity, &Fighter)>();
        fighters.iter(world).find(|(_, it)| it.number == number).expect("it is there").0
    }

    fn value(&mut self, number: u32, attribute: Attribute) -> f32 {
        let fighter = self.fighter(number);
        self.prowess().value(fighter, attribute).unwrap()
    }

    /// Aims at `place` from the middle, and taps a button.
    fn tap(&mut self, button: Tag, place: Vec2) {
        let hero = self.fighter(0);
        self.0
            .world_mut()
            .get_mut::<InputAxes>(hero)
            .unwrap()
            .set(Input::Cursor, place / THROW_RANGE);
        self.prowess().press(hero, button).unwrap();
        self.prowess().release(hero, button).unwrap();
    }

    fn throw_at(&mut self, place: Vec2) {
        let hero = self.fighter(0);
        self.tap(Input::Grenade, place);
        self.prowess().confirm(hero).unwrap();
    }

    fn kill(&mut self, number: u32) {
        let (victim, hero) = (self.fighter(number), self.fighter(0));
        let blow = self.prowess().spec(hero, Damage { amount: 1000.0 }).unwrap();
        self.prowess().apply(victim, blow).unwrap();
    }

    fn put(&mut self, fighter: Entity, place: Vec2) {
        self.0.world_mut().get_mut::<Transform>(fighter).unwrap().translation = place.extend(0.0);
    }

    fn missiles(&mut self, kind: &str) -> Vec<Entity> {
        let world = self.0.world_mut();
        let mut spawns = world.query::<(Entity, &Spawned)>();
        spawns.iter(world).filter(|(_, it)| it.kind() == kind).map(|(entity, _)| entity).collect()
    }

    fn seen(&self, tag: Tag) -> Option<Cue> {
        self.0.world().resource::<Seen>().0.iter().find(|cue| cue.tag == tag).copied()
    }
}

#[test]
fn a_grenade_whose_target_is_despawned_says_so_and_lands_where_it_was_aimed() {
    let mut arena = Arena::new();
    let aimed = TURRET + vec2(0.0, 19.0);
    arena.throw_at(aimed);
    arena.play(0.5);
    let turret = arena.fighter(1);
    arena.0.world_mut().despawn(turret);
    arena.play(1.0);
    assert!(arena.seen(Show::TargetLost).is_some());
    let blast = arena.seen(Show::Blast).and_then(|cue| cue.place).unwrap();
    assert!(rules::flat(blast).abs_diff_eq(aimed, 0.01));
}

#[test]
fn a_grenade_follows_its_target_over_a_wall() {
    let mut arena = Arena::new();
    arena.throw_at(TURRET);
    arena.play(0.5);
    let (turret, behind_a_wall) = (arena.fighter(1), vec2(-440.0, 0.0));
    arena.put(turret, behind_a_wall);
    arena.play(1.0);
    let blast = arena.seen(Show::Blast).and_then(|cue| cue.place).unwrap();
    assert!(rules::flat(blast).abs_diff_eq(behind_a_wall, 0.01));
}

#[test]
fn a_grenade_bursts_though_its_thrower_has_died() {
    let mut arena = Arena::new();
    arena.throw_at(TURRET);
    arena.play(0.5);
    assert_eq!(arena.missiles("Bomb").len(), 1);
    arena.kill(0);
    arena.play(0.8);
    assert_eq!((arena.value(1, Stats::HEALTH), arena.missiles("Bomb").len()), (80.0 - 45.0, 0));
}

#[test]
fn a_bolt_hits_a_hero_who_stands_and_misses_one_who_steps_aside() {
    for (heading, damage) in [(Vec2::ZERO, 8.0), (Vec2::Y, 0.0)] {
        let mut arena = Arena::new();
        let (hero, other_turret) = (arena.fighter(0), arena.fighter(2));
        arena.0.world_mut().despawn(other_turret);
        arena.play(2.0);
        let earlier = arena.missiles("Bolt");
        let bolt = (0..200).find_map(|_| {
            arena.0.update();
            arena.missiles("Bolt").into_iter().find(|bolt| !earlier.contains(bolt))
        });
        assert!(bolt.is_some());
        arena.play(0.5);
        let health = arena.value(0, Stats::HEALTH);
        arena.0.world_mut().get_mut::<InputAxes>(hero).unwrap().set(Input::Move, heading);
        arena.play(0.9);
        assert_eq!(health - arena.value(0, Stats::HEALTH), damage);
    }
}

#[test]
fn a_cancelled_grenade_costs_nothing() {
    let mut arena = Arena::new();
    let hero = arena.fighter(0);
    arena.tap(Input::Grenade, TURRET);
    arena.play(0.1);
    assert!(arena.prowess().preview(hero).is_some());
    arena.prowess().cancel_targeting(hero).unwrap();
    arena.play(0.5);
    assert!(!arena.prowess().has_tag(hero, Status::Busy));
    assert_eq!(arena.value(0, Stats::ENERGY), 100.0);
}

#[test]
fn a_game_loaded_with_a_grenade_in_the_air_goes_on_as_the_saved_one_did() {
    let mut arena = Arena::new();
    arena.throw_at(TURRET);
    arena.play(0.6);
    let save = arena.prowess().save().unwrap();
    arena.play(6.0);

    let mut loaded = Arena::new();
    loaded.kill(1);
    loaded.play(1.0);
    loaded.prowess().load(&save, &LoadOptions::new()).unwrap();
    loaded.play(6.0);
    assert_eq!(loaded.value(1, Stats::HEALTH), 80.0 - 45.0 - 4.0 * 3.0);
    assert_eq!(loaded.prowess().save().unwrap(), arena.prowess().save().unwrap());
}

#[test]
fn the_hero_comes_back_whole_and_shielded() {
    let mut arena = Arena::new();
    let hero = arena.fighter(0);
    arena.kill(0);
    arena.play(2.5);
    assert!(arena.prowess().has_tag(hero, Status::Down::Dead));
    arena.play(1.0);
    assert!(!arena.prowess().has_tag(hero, Status::Down));
    assert!(arena.prowess().has_tag(hero, Status::Shielded));
    assert_eq!([Stats::HEALTH, Stats::DEATHS].map(|stat| arena.value(0, stat)), [150.0, 1.0]);
}

#[test]
fn later_waves_come_and_their_bombers_throw() {
    let mut arena = Arena::new();
    for wave in [1..=2, 3..=5] {
        wave.for_each(|number| arena.kill(number));
        arena.play(3.5);
    }
    assert_eq!(arena.value(0, Stats::KILLS), 5.0);
    let bomber = arena.fighter(8);
    let world = arena.0.world_mut();
    assert_eq!(world.query::<&Match>().single(world).unwrap().wave, 3);
    assert_eq!(world.get::<Fighter>(bomber).unwrap().class, Class::Bomber);
    arena.play(8.0);
    assert!(arena.seen(Show::Blast).is_some());
}

#[test]
fn a_hero_who_keeps_fighting_reaches_the_fifth_wave() {
    let mut arena = Arena::new();
    for turn in 0..1500 {
        let (hero, world) = (arena.fighter(0), arena.0.world_mut());
        if world.query::<&Match>().single(world).unwrap().wave == 5 {
            return;
        }
        let here = world.get::<Transform>(hero).unwrap().translation.truncate();
        let mut fighters = world.query::<(&Fighter, &Transform)>();
        let foes = fighters.iter(world).filter(|(fighter, _)| !fighter.is_hero());
        let foes = foes.map(|(_, transform)| transform.translation.truncate() - here);
        let nearest = foes.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(Vec2::X);
        // It closes in on a curve, which takes it round walls.
        let heading = (nearest + nearest.perp()).normalize_or_zero();
        world.get_mut::<InputAxes>(hero).unwrap().set(Input::Move, heading);
        match turn % 20 {
            0 => arena.throw_at(nearest),
            _ => arena.tap(Input::Fire, nearest),
        }
        arena.play(0.2);
    }
    panic!("five minutes were not enough");
}

#[test]
fn a_dash_does_not_pass_through_a_wall() {
    let mut arena = Arena::new();
    let (hero, wall) = (arena.fighter(0), map::WALLS[0]);
    let start = vec2(wall.center().x, wall.min.y - 40.0);
    arena.put(hero, start);
    arena.tap(Input::Dash, Vec2::Y * 100.0);
    arena.play(0.5);
    assert_eq!(arena.0.world().get::<Transform>(hero).unwrap().translation.y, wall.min.y - RADIUS);
}

#[test]
fn bad_options_are_refused_by_name() {
    let refusal = |args: &[&str]| Options::parse(args.iter().map(|&arg| arg.into())).unwrap_err();
    assert_eq!(refusal(&["--lag"]), "`--lag` needs a value");
    assert_eq!(refusal(&["--lag", "-5"]), "the lag is 0 to 1000 milliseconds, not `-5`");
    assert_eq!(refusal(&["--save", ""]), "`` does not name a file");
    assert!(refusal(&["--host", "--join"]).starts_with("give only one of"));
    assert!(refusal(&["--host", "--address", "home"]).ends_with("not `home`"));
    assert!(refusal(&["--join", "--address", "127.0.0.1:1"]).starts_with("`--address` is for"));
    assert!(refusal(&["--token", "key"]).starts_with("`--token` is for"));
    assert_eq!(refusal(&["--fast"]), "`--fast` is not an option");
}

#[test]
fn the_pack_is_sound_and_a_wounded_bot_speeds_up() {
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/perks");
    let content = prowess::content::Content::load([pack]).unwrap().value;
    let mut arena = Arena::new();
    arena.prowess().system_mut().set_content(&content).unwrap();
    crate::assets::enable_features(arena.prowess().system_mut()).unwrap();
    let turret = arena.fighter(1);
    // It stands still while it aims.
    arena.prowess().remove_effects(turret, EffectQuery::of(Warning));
    arena.prowess().set_base(turret, Stats::SPEED, 100.0).unwrap();
    arena.prowess().set_base(turret, Stats::HEALTH, 40.0).unwrap();
    assert_eq!(arena.value(1, Stats::SPEED), 112.5);
}

#[test]
fn a_host_listens_on_loopback_unless_told_otherwise() {
    assert!(Options::parse(["--host".into()].into_iter()).unwrap().address.ip().is_loopback());
}

#[test]
fn a_guest_has_a_hero_to_fight_with_through_a_load_and_until_it_leaves() {
    let mut arena = Arena::new();
    arena.0.add_message::<crate::notice::Notice>();
    let alone = arena.prowess().save().unwrap();
    let guest = arena.0.world_mut().spawn(bevy_replicon::prelude::AuthorizedClient).id();
    let hero_of_guest = |arena: &mut Arena| {
        arena.play(0.1);
        let heroes = arena.0.world().get::<prowess_replicon::Plays>(guest).unwrap();
        assert_eq!(heroes.len(), 1);
        heroes[0]
    };
    let rival = hero_of_guest(&mut arena);
    arena.play(3.1);
    let before = arena.prowess().value(rival, Stats::HEALTH).unwrap();
    arena.tap(Input::Fire, map::STARTS[1]);
    arena.play(0.1);
    let shot = arena.seen(Show::Shot).and_then(|cue| cue.place).unwrap();
    assert!(rules::flat(shot).distance(map::STARTS[1]) < 2.0 * RADIUS, "{shot:?}");
    assert!(arena.prowess().value(rival, Stats::HEALTH).unwrap() <= before - 10.0);

    arena.prowess().load(&alone, &LoadOptions::new()).unwrap();
    let rival = hero_of_guest(&mut arena);
    arena.0.world_mut().despawn(guest);
    arena.play(0.1);
    assert!(arena.0.world().get_entity(rival).is_err());
}
