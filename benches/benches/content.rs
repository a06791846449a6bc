//! Times loading packs of three sizes, and loaded effects beside their declared twins.

use std::hint::black_box;

use prowess::DeclarationKind;
use prowess::content::{Content, Pack};
use prowess::files::Source;
use prowess::prelude::*;
use prowess_benches::workload::RATE;
use prowess_benches::{Case, Options};

#[gameplay_tags]
mod tags {
    enum Twin {
        Burning,
    }
}

#[attributes]
struct Frame {
    #[attribute(default = 1000.0, min = 0.0)]
    health: f32,
    #[attribute(default = 30.0)]
    power: f32,
}

/// `-(2 + 0.125 * power)`, in the cheapest form that a declaration has.
const BLOW: Magnitude = of_source(Frame::POWER).times(-0.125).plus(-2.0);

#[effect(modifiers = [add(Frame::HEALTH, BLOW)])]
struct DeclaredHit;

#[effect(
    duration = secs(1.0),
    period = millis(250),
    grants = [tags::Twin::Burning],
    modifiers = [add(Frame::HEALTH, BLOW)],
)]
struct DeclaredBurn;

const TWINS: &str = r#"
[effect.LoadedHit]
modifiers = [{ add = "Frame.health", amount = "-(2 + 0.125 * source.Frame.power)" }]

[effect.LoadedBurn]
extends = "LoadedHit"
duration = "1s"
period = "250ms"
grants = ["Twin.Burning"]
"#;

fn parse(files: Vec<Source>) -> Content {
    Content::parse([Pack::new("bench", files)]).unwrap().value
}

/// Makes a spec for each of 100 actors and applies it, and then plays `ticks`, in which it hits so often.
fn effect(ticks: u32, hits: u8, spec: impl Fn(&Content) -> Box<dyn Fn() -> EffectSpec>) -> Case {
    const ACTORS: usize = 100;
    let (content, mut system) =
        (parse(vec![Source::new("a.toml", TWINS)]), AbilitySystem::new(RATE));
    system.set_content(&content).unwrap();
    let (spec, mut events) = (spec(&content), Vec::new());
    let actors = [(); ACTORS].map(|()| system.spawn());
    actors.iter().for_each(|&it| system.add_attributes(it, Frame::default()).unwrap());
    Case::partly_timed(ACTORS, move || {
        actors.iter().for_each(|&it| _ = system.set_base(it, Frame::HEALTH, 1000.0).unwrap());
        let time = Case::time(&mut || {
            for actor in actors {
                black_box(system.apply(actor, spec().with_source(actors[0]))).unwrap();
            }
            (0..ticks).for_each(|_| system.step(&()));
            system.take_events(&mut events);
            events.clear();
        });
        let left = Ok(1000.0 - 5.75 * f32::from(hits));
        assert!(actors.iter().all(|&it| system.value(it, Frame::HEALTH) == left));
        time
    })
}

fn loaded(name: &'static str) -> impl Fn(&Content) -> Box<dyn Fn() -> EffectSpec> {
    move |content| {
        let effect = content.effect(name).unwrap();
        Box::new(move || effect.to_spec().unwrap())
    }
}

/// A quarter each of effects with a formula, effects that extend those, rows of a sheet, and sets.
/// Each `edition` changes all of them, since a load passes over the versions that it has seen.
fn files(definitions: usize, edition: u32) -> Vec<Source> {
    let file = |number: usize| {
        let (mut toml, mut sheet) = (String::new(), String::from("effect,extends,duration,base\n"));
        for n in number * 250..(number + 1) * 250 {
            toml += &format!(
                "[effect.Burn{n}]\nduration = '4s'\nperiod = '1s'\ngrants = ['Twin.Burning']\n\
                 fields = {{ base = {edition} }}\n\
                 modifiers = [{{ add = 'Frame.health', amount = '-(base + 0.1 * source.Frame.power)' }}]\n\
                 [effect.Blaze{n}]\nextends = 'Burn{n}'\non_expire = ['Singe{n}']\n\
                 [set.Kit{n}]\neffects = ['Blaze{n}']\n"
            );
            sheet += &format!("Singe{n},Burn{n},2s,{edition}.5\n");
        }
        [Source::new(format!("{number}.toml"), toml), Source::new(format!("{number}.csv"), sheet)]
    };
    (0..definitions / 1000).flat_map(file).collect()
}

/// The best microseconds a definition. Loaded definitions are never freed, so it loads few times.
fn load(definitions: usize) -> f64 {
    let once = |edition| {
        let (mut files, mut content) = (files(definitions, edition), Content::default());
        let time = Case::time(&mut || content = parse(std::mem::take(&mut files)));
        assert_eq!(content.names(DeclarationKind::AbilitySet).count(), definitions / 4);
        time
    };
    let first = definitions as u32;
    (first..first + 3).map(once).min().unwrap().as_secs_f64() * 1e6 / definitions as f64
}

fn main() {
    let options = Options::from_command_line();
    let cases: [(_, fn() -> Case); 4] = [
        ("hit/declared", || effect(0, 1, |_| Box::new(|| DeclaredHit.into()))),
        ("hit/loaded", || effect(0, 1, loaded("LoadedHit"))),
        ("burn/declared", || effect(RATE, 4, |_| Box::new(|| DeclaredBurn.into()))),
        ("burn/loaded", || effect(RATE, 4, loaded("LoadedBurn"))),
    ];
    let wanted = cases.into_iter().filter(|(name, _)| options.wants(name));
    let (names, mut cases): (Vec<_>, Vec<_>) = wanted.map(|(name, make)| (name, make())).unzip();
    for (name, nanoseconds) in names.iter().zip(options.measure(&mut cases)) {
        println!("{name:<14} {nanoseconds:>7.0} ns an effect");
    }
    for (name, definitions) in [("load/1k", 1_000), ("load/10k", 10_000), ("load/100k", 100_000)] {
        if options.wants(name) {
            println!("{name:<14} {:>7.1} µs a definition", load(definitions));
        }
    }
}
