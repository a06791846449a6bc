//! The game around the kit: the champions' places, and what players and the shop can do.

use prowess::SetId;
use prowess::prelude::*;

use super::kit::rules::{Footing, Meditation, Stats};
use super::kit::{bastion, cinder, horologe, shop, vesper};
use crate::Fallible;

pub(super) const TICK_RATE: u32 = 20;
pub(super) const NAMES: [&str; 4] = ["Bastion", "Cinder", "Vesper", "Horologe"];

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
            Self::Learn(name) => replace(system, champion, name, |own| &mut own.talent)?,
            Self::Buy(name) => replace(system, champion, name, |own| &mut own.item)?,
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
    name: &'static str,
    slot: fn(&mut Belongings) -> &mut Option<SetId>,
) -> Fallible {
    let new = shop::find(name)?;
    let id = match *slot(system.state_mut(champion)?) {
        Some(old) => system.swap_set(old, &new)?,
        None => system.grant_set(champion, &new)?,
    };
    *slot(system.state_mut(champion)?) = Some(id);
    Ok(())
}

/// Bastion and Cinder against Vesper and Horologe, in the order of [`NAMES`].
pub(super) fn start(seed: u64) -> Fallible<(AbilitySystem, [ActorId; 4])> {
    let mut system = AbilitySystem::new(TICK_RATE).with_seed(seed);
    let champions = [(); 4].map(|()| system.spawn());
    let kits = [bastion::kit(), cinder::kit(), vesper::kit(), horologe::kit()];
    let places = [[-2.0, 0.0, 0.0], [-2.0, 0.0, 4.0], [2.0, 0.0, 3.0], [3.0, 0.0, -2.0]];
    let basics =
        AbilitySet::new("Basics").with_attributes(Stats::default()).with_effect(Meditation);
    for (who, (champion, kit)) in champions.into_iter().zip(kits).enumerate() {
        system.grant_set(champion, &basics)?;
        system.grant_set(champion, &kit)?;
        // Each aims at the place where an enemy starts.
        let (at, cursor) = (places[who], places[(who + 2) % 4]);
        *system.state_mut(champion)? = Footing { at, cursor, team: who as u32 / 2 };
    }
    Ok((system, champions))
}

/// The world as `system` has it.
pub(super) fn scene(system: &AbilitySystem) -> Sandbox {
    let mut scene = Sandbox::default();
    for actor in system.actors() {
        if let Some(&Footing { at, cursor, team }) = system.state(actor) {
            scene.place(actor, at);
            scene.aim_at(actor, cursor);
            scene.set_team(actor, Team(team));
        }
    }
    scene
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
