//! What the game itself does: bodies, guns changing hands and deaths.

use prowess::prelude::*;
use prowess::{Event, SetId};

use super::kit::tags::{Signal, Stock};
use super::kit::{self, Gun, Motion, Offence, Vitals};
use crate::Fallible;

/// The side that a fighter is on.
#[game_data]
#[derive(Default)]
pub struct Side(pub u32);

/// What the gun in a fighter's hands has granted.
#[game_data]
#[derive(Default)]
struct Hands(Option<SetId>);

/// Makes a fighter with three arrows and a grenade, facing along +X.
///
/// # Errors
/// If a number is not finite.
pub fn spawn_fighter(
    system: &mut AbilitySystem,
    side: u32,
    position: [f32; 3],
    vitals: Vitals,
    offence: Offence,
) -> Fallible<ActorId> {
    let fighter = system.spawn();
    system.grant_set(fighter, &kit::fighter().with_attributes(vitals).with_attributes(offence))?;
    system.add_tag_stacks(fighter, Stock::Arrows, 3)?;
    system.add_tag(fighter, Stock::Grenades)?;
    *system.state_mut(fighter)? = Side(side);
    *system.state_mut(fighter)? = Motion { position, facing: [1.0, 0.0, 0.0], speed: 0.0 };
    Ok(fighter)
}

/// Makes a gun that nobody holds.
///
/// # Errors
/// If a number is not finite.
pub fn spawn_gun(system: &mut AbilitySystem, numbers: Gun) -> Fallible<ActorId> {
    let gun = system.spawn();
    system.add_attributes(gun, numbers)?;
    Ok(gun)
}

/// Puts a gun in a fighter's hands, in place of any other.
///
/// # Errors
/// If either is gone.
pub fn pick_up(system: &mut AbilitySystem, fighter: ActorId, gun: ActorId) -> Fallible {
    drop_gun(system, fighter)?;
    let granted = system.grant_set(fighter, &kit::armed_with(gun))?;
    *system.state_mut(fighter)? = Hands(Some(granted));
    Ok(())
}

/// Empties a fighter's hands. The gun keeps its magazine.
///
/// # Errors
/// If the fighter is gone.
pub fn drop_gun(system: &mut AbilitySystem, fighter: ActorId) -> Fallible {
    if let Some(granted) = system.state_mut::<Hands>(fighter)?.0.take() {
        system.revoke_set(granted)?;
    }
    Ok(())
}

/// Turns one body towards another.
///
/// # Errors
/// If either has no body.
pub fn face(system: &mut AbilitySystem, actor: ActorId, other: ActorId) -> Fallible {
    let goal = system.state::<Motion>(other).ok_or("there is no body to face")?.position;
    let motion = system.state_mut::<Motion>(actor)?;
    let way: [f32; 3] = std::array::from_fn(|axis| goal[axis] - motion.position[axis]);
    let distance = way.iter().map(|part| part * part).sum::<f32>().sqrt();
    if distance > 0.0 {
        motion.facing = way.map(|part| part / distance);
    }
    Ok(())
}

/// Moves an actor's body on by one tick.
pub fn move_body(system: &mut AbilitySystem, actor: ActorId) {
    let tick_rate = system.tick_rate() as f32;
    if system.state::<Motion>(actor).is_some_and(|motion| motion.speed != 0.0)
        && let Ok(motion) = system.state_mut::<Motion>(actor)
    {
        motion.position = motion.ahead(motion.speed / tick_rate);
    }
}

/// The bodies of the living, for scripts to aim at.
pub fn scene(system: &AbilitySystem) -> Sandbox {
    let mut scene = Sandbox::default();
    for actor in system.actors().filter(|&actor| system.has_avatar(actor)) {
        let Some(motion) = system.state::<Motion>(actor) else { continue };
        scene.place(actor, motion.position);
        scene.aim(actor, motion.facing);
        scene.set_team(actor, system.state::<Side>(actor).map(|side| Team(side.0)));
    }
    scene
}

/// Clears away the dead.
///
/// # Errors
/// If the event is a fault.
pub fn respond(system: &mut AbilitySystem, event: &Event) -> Fallible {
    match *event {
        Event::Gameplay { actor, ref event, .. } if event.tag() == Signal::Killed => {
            system.detach(actor)?
        }
        Event::Fault { ref fault, .. } => return Err(fault.clone().into()),
        _ => {}
    }
    Ok(())
}
