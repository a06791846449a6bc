//! The game around the kit: the champions' places, and what players and the shop can do.

use prowess::content::Content;
use prowess::prelude::*;
use prowess::{PawnData, SetId};

use super::kit::rules::{Footing, Meditation, Stats};
use super::kit::tags::Key;
use super::kit::{bastion, cinder, horologe, vesper};
use super::packs::{self, ITEM, TALENT};
use crate::Fallible;

/// Steps a second.
pub const TICK_RATE: u32 = 20;

pub(super) const KEYS: [Tag; 7] =
    [Key::First, Key::Second, Key::Third, Key::Ultimate, Key::Conjure, Key::Borrowed, Key::Item];

/// One of the fighters.
#[derive(Clone, Copy, Debug)]
pub struct Champion {
    /// What the commentary calls it.
    pub name: &'static str,
    /// Its actor.
    pub id: ActorId,
}

/// What a champion has bought. The system keeps it, so that it is saved.
#[game_data]
#[derive(Default)]
struct Belongings {
    talent: Option<SetId>,
    item: Option<SetId>,
}

/// Something that a player does.
#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    Tap(Tag),
    Learn(&'static str),
    Buy(&'static str),
    /// Raises the rank of the champion's ability at this place in its kit.
    Train(usize),
}

impl Move {
    pub(super) fn make(self, system: &mut AbilitySystem, champion: ActorId) -> Fallible {
        match self {
            Self::Tap(key) => {
                system.press(champion, key)?;
                system.release(champion, key)?;
            }
            Self::Learn(name) => replace(system, champion, [TALENT, name], |own| &mut own.talent)?,
            Self::Buy(name) => replace(system, champion, [ITEM, name], |own| &mut own.item)?,
            Self::Train(nth) => {
                let ability = system.abilities(champion).nth(nth).ok_or("no such ability")?;
                system.set_level(ability.id(), (ability.level() + 1.0).min(3.0))?;
            }
        }
        Ok(())
    }
}

fn replace(
    system: &mut AbilitySystem,
    champion: ActorId,
    name: [&str; 2],
    slot: fn(&mut Belongings) -> &mut Option<SetId>,
) -> Fallible {
    let new = system.content().set(&name.concat())?;
    let id = match *slot(system.state_mut(champion)?) {
        Some(old) => system.swap_set(old, new)?,
        None => system.grant_set(champion, new)?,
    };
    *slot(system.state_mut(champion)?) = Some(id);
    Ok(())
}

pub(super) fn kits() -> [PawnData; 4] {
    let sets = [bastion::kit(), cinder::kit(), vesper::kit(), horologe::kit()];
    sets.map(|set| PawnData::new().with_set(set))
}

/// Bastion and Cinder against Vesper and Horologe, in that order.
pub(super) fn start(seed: u64, content: &Content) -> Fallible<(AbilitySystem, Vec<Champion>)> {
    let (mut system, mut champions) = (AbilitySystem::new(TICK_RATE).with_seed(seed), Vec::new());
    system.set_content(content)?;
    let names = ["Bastion", "Cinder", "Vesper", "Horologe"];
    let places = [[-2.0, 0.0, 0.0], [-2.0, 0.0, 4.0], [2.0, 0.0, 3.0], [3.0, 0.0, -2.0]];
    for (who, kit) in kits().iter().enumerate() {
        // Each aims at the place where an enemy starts.
        let (at, cursor) = (places[who], places[(who + 2) % 4]);
        let (name, footing) = (names[who], Footing { at, cursor, team: who as u32 / 2 });
        let id = enter(&mut system, kit, footing)?;
        champions.push(Champion { name, id });
    }
    Ok((system, champions))
}

/// Brings in the champions that mods add. They side with Bastion, and stand in a row behind him.
pub(super) fn admit_guests(system: &mut AbilitySystem) -> Fallible<Vec<Champion>> {
    let content = system.content();
    let admit = |(name, row): (_, u8)| {
        let at = [-2.0 - f32::from(row), 0.0, 2.0];
        let id = enter(system, content.pawn(name)?, Footing { at, cursor: [0.0; 3], team: 0 })?;
        Ok(Champion { name, id })
    };
    packs::guests(&content).into_iter().zip(0..).map(admit).collect()
}

/// A new fight of the four champions and those that `content` adds.
///
/// # Errors
/// If a champion cannot be given its kit.
pub fn start_with_guests(seed: u64, content: &Content) -> Fallible<(AbilitySystem, Vec<Champion>)> {
    let (mut system, mut champions) = start(seed, content)?;
    champions.extend(admit_guests(&mut system)?);
    Ok((system, champions))
}

pub(super) fn enter(
    system: &mut AbilitySystem,
    pawn: &PawnData,
    footing: Footing,
) -> Fallible<ActorId> {
    let champion = system.spawn();
    let basics =
        AbilitySet::new("Basics").with_attributes(Stats::default()).with_effect(Meditation);
    system.grant_set(champion, &basics)?;
    system.grant_pawn_data(champion, pawn)?;
    *system.state_mut(champion)? = footing;
    Ok(champion)
}

/// The world as `system` has it.
pub(super) fn scene(system: &AbilitySystem) -> Sandbox {
    let mut scene = Sandbox::default();
    update_scene(system, &mut scene);
    scene
}

pub(super) fn update_scene(system: &AbilitySystem, scene: &mut Sandbox) {
    for actor in system.actors() {
        if let Some(&Footing { at, cursor, team }) = system.state(actor) {
            scene.place(actor, at);
            scene.aim_at(actor, cursor);
            scene.set_team(actor, Team(team));
        }
    }
}

/// Advances one tick, and gives all that happened since the last.
pub(super) fn step(system: &mut AbilitySystem) -> Fallible<Vec<prowess::Event>> {
    system.step(&scene(system));
    take_events(system)
}

pub(super) fn take_events(system: &mut AbilitySystem) -> Fallible<Vec<prowess::Event>> {
    let mut events = Vec::new();
    system.take_events(&mut events);
    match events.iter().find(|event| matches!(event, prowess::Event::Fault { .. })) {
        Some(fault) => Err(fault.to_string().into()),
        None => Ok(events),
    }
}
