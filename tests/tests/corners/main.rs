//! Rules that show only in an unusual order of calls, or where two features meet.
//!
//! A binary of its own: it saves and sends names that other tests also declare.

#[allow(dead_code)]
#[path = "../save/bytes.rs"]
mod bytes;
mod calls;
mod crowds;
mod live;
mod loading;
mod network;
mod overruns;
mod scripts;

use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Input {
        Fire,
    }
    enum Kind {
        Spell,
    }
    enum Status {
        Hidden,
        Alert,
    }
    enum Signal {
        Shout,
    }
    enum Swing {
        Step,
        Hit,
        Recover,
    }
}

#[attributes]
struct Stats {
    #[attribute(default = 10.0)]
    power: f32,
    #[attribute(default = 5.0)]
    armour: f32,
    #[attribute(default = 1.0)]
    speed: f32,
}

/// What an actor's scripts have seen.
#[game_data]
#[derive(Default)]
struct Notes(Vec<u64>);

fn notes(system: &AbilitySystem, actor: ActorId) -> &[u64] {
    system.state::<Notes>(actor).map_or(&[], |notes| &notes.0)
}

fn note(cx: &mut AbilityContext<'_>, value: u64) {
    cx.state_mut::<Notes>().0.push(value);
}

fn cast<const N: usize>() -> (AbilitySystem, [ActorId; N]) {
    let mut system = AbilitySystem::new(60);
    let actors = [(); N].map(|()| system.spawn());
    for actor in actors {
        system.add_attributes(actor, Stats::default()).unwrap();
    }
    (system, actors)
}

fn steps(system: &mut AbilitySystem, count: u32) {
    (0..count).for_each(|_| system.step(&()));
}

#[effect(infinite, modifiers = [add(Stats::POWER, 1.0)])]
struct Might;

#[ability(input = tags::Input::Fire, tags = [tags::Kind::Spell], cooldown = ticks(10))]
struct Spark;

#[script]
impl Ability for Spark {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        note(cx, 1);
        Ok(())
    }
}

#[ability(triggers = [StartOn::Event(tags::Signal::Shout)])]
struct Answer;

#[script]
impl Ability for Answer {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        note(cx, 2);
        Ok(())
    }
}
