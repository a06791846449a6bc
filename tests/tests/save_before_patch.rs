//! A game before its patch. It wrote the saves in `fixtures/saves`, which `save_after_patch` loads.
//!
//! Those files are format version 1, and must go on loading. A missing one is written anew.

use prowess::prelude::*;
use prowess::save::LoadOptions;

#[gameplay_tags]
mod tags {
    enum Status {
        Dazed,
        Wet,
        Cursed,
        Shining,
        Glowing,
    }
    enum Input {
        Jump,
        Leap,
    }
}

#[attributes]
struct Stats {
    #[attribute(default = 100.0)]
    hp: f32,
    #[attribute(default = 10.0)]
    armor: f32,
}

#[attributes]
struct Needs {
    #[attribute(default = 1.0)]
    thirst: f32,
    #[attribute(default = 90.0, max = 100.0)]
    hunger: f32,
}

#[attributes]
struct Power {
    #[attribute(default = 10.0)]
    might: f32,
    #[attribute(default = 10.0)]
    wits: f32,
}

#[game_data]
#[derive(Default)]
struct Purse {
    coins: u32,
    gems: u32,
}

#[game_data]
#[derive(Default)]
struct Diary {
    seen: Vec<Tag>,
    slots: Vec<Option<Tag>>,
    mood: u32,
}

#[game_data]
#[derive(Default)]
struct Karma(i32);

#[effect(infinite, modifiers = [add(Stats::HP, Self::LIFE), add(Stats::ARMOR, Self::GUARD)])]
struct Blessing {
    life: f32,
    guard: f32,
}

#[effect(infinite, grants = [tags::Status::Wet], modifiers = [add(Power::MIGHT, -4.0)], abilities = [Wail])]
struct Hex;

#[effect(infinite, grants = [tags::Status::Shining], modifiers = [add(Power::MIGHT, 5.0), add(Power::WITS, of_target(Power::MIGHT))])]
struct Aura {
    colour: u32,
}

#[effect(infinite, modifiers = [add(Power::WITS, 1.0)])]
struct Focus;

#[effect(duration = secs(9.0), stacking = Stacking::by_target(5), modifiers = [add(Power::MIGHT, 1.0)])]
struct Rage;

#[effect(duration = secs(9.0))]
struct Flash;

#[script]
async fn wind_up(cx: &mut AbilityContext<'_>) {
    cx.wait(secs(1.0)).await;
}

#[ability(cooldown = secs(3.0))]
struct Zap {
    cost: u32,
    gain: u32,
}

#[script]
impl Ability for Zap {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let bonus = cx.level() as u32;
        cx.wait(secs(1.0)).await;
        cx.state_mut::<Purse>().coins += bonus + self.total();
        Ok(())
    }
}

impl Zap {
    fn total(&self) -> u32 {
        self.gain - self.cost
    }
}

/// Declares an ability that holds `Focus` while it waits.
macro_rules! focused {
    ($name:ident [$($argument:tt)*] |$cx:ident| $($body:tt)*) => {
        #[ability($($argument)*)]
        struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, $cx: &mut AbilityContext<'_>) -> Outcome {
                $cx.hold(Focus);
                $($body)*;
                Ok(())
            }
        }
    };
}

focused!(Wail [] |cx| cx.next_tick().await);
focused!(Taunt [cooldown = secs(5.0), grants = [tags::Status::Wet]] |cx| cx.wait(secs(1.0)).await);
focused!(Smite[grants = [tags::Status::Wet]] | cx | cx.wait(secs(1.0)).await);
focused!(Heave [] |cx| wind_up(cx).await);
focused!(Vigil[activation = Activation::OnSpawn] | cx | cx.wait(secs(60.0)).await);
focused!(Dread [] |cx| cx.wait_tag(Tag::find("Status.Cursed").unwrap()).await);
focused!(Chant [] |cx| cx.wait(secs(1.0)).await);
focused!(Hop [input = tags::Input::Jump, grants = [tags::Status::Shining]] |cx| cx.wait(secs(1.0)).await);

type Done = Result<(), Box<dyn std::error::Error>>;

/// Builds a scene around one hero, lets half a second pass, and compares it with its file.
fn check(name: &str, build: impl FnOnce(&mut AbilitySystem, ActorId, &Sandbox) -> Done) {
    let (mut system, game) = (AbilitySystem::new(60), Sandbox::default());
    let hero = system.spawn();
    build(&mut system, hero, &game).unwrap();
    (0..30).for_each(|_| system.step(&game));

    let path = format!("{}/fixtures/saves/{name}.v1.save", env!("CARGO_MANIFEST_DIR"));
    let Ok(bytes) = std::fs::read(&path) else {
        std::fs::write(&path, system.save().unwrap()).unwrap();
        panic!("wrote {path}; commit it");
    };
    let mut loaded = AbilitySystem::new(60);
    assert_eq!(loaded.load(&bytes, &LoadOptions::new()).unwrap().changes(), []);
    assert_eq!(loaded.diff(&system), None);
}

#[test]
fn a_version_1_save_of_what_will_be_renamed_loads_as_it_was() {
    check("renamed", |system, hero, game| {
        system.add_tag_stacks(hero, tags::Status::Dazed, 2)?;
        system.add_attributes(hero, Stats { hp: 70.0, armor: 3.0 })?;
        *system.state_mut(hero)? = Purse { coins: 5, gems: 9 };
        system.apply(hero, Blessing { life: 20.0, guard: 2.0 })?;
        system.grant(hero, Grant::new(Zap { cost: 1, gain: 11 }).with_level(3.0))?;
        Ok(system.activate(hero, Zap, game).map(drop)?)
    });
}

#[test]
fn a_version_1_save_of_what_will_be_removed_loads_as_it_was() {
    check("removed", |system, hero, game| {
        system.add_attributes(hero, Power::default())?;
        system.grant(hero, Dread)?;
        system.activate(hero, Dread, game)?;
        system.activate_once(hero, Taunt, game)?;
        system.apply(hero, Hex)?;
        *system.state_mut(hero)? = Karma(3);
        let seen = vec![tags::Status::Cursed, tags::Status::Wet];
        *system.state_mut(hero)? =
            Diary { slots: seen.iter().copied().map(Some).collect(), seen, mood: 1 };
        let other = system.spawn();
        Ok(system.add_tag(other, tags::Status::Cursed)?)
    });
}

#[test]
fn a_version_1_save_of_a_set_that_will_change_loads_as_it_was() {
    check("set", |system, hero, _| {
        let set = AbilitySet::new("Kit").with_attributes(Needs::default());
        let given = system.grant_set(hero, &set.with_ability(Wail).with_ability(Heave))?;
        *system.state_mut(hero)? = Given(Some(given));
        Ok(system.revoke(system.ability(hero, Heave).ok_or("no grant")?.id())?)
    });
}

#[game_data]
#[derive(Default)]
struct Given(Option<prowess::SetId>);

#[test]
fn a_version_1_save_of_effects_that_will_be_edited_loads_as_it_was() {
    check("effects", |system, hero, _| {
        system.add_attributes(hero, Power::default())?;
        system.apply(hero, Aura { colour: 1 })?;
        system.apply(hero, Flash)?;
        Ok((0..5).try_for_each(|_| system.apply(hero, Rage).map(drop))?)
    });
}

#[test]
fn a_version_1_save_of_scripts_that_will_be_edited_loads_as_it_was() {
    check("scripts", |system, hero, game| {
        system.add_attributes(hero, Power::default())?;
        system.grant(hero, Vigil)?;
        for grant in [Grant::new(Smite), Heave.into(), Chant.into(), Hop.into()] {
            let grant = system.grant(hero, grant)?;
            system.activate(hero, grant, game)?;
        }
        Ok(())
    });
}
