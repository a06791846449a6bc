//! A Lyra-style hero spawns, starts up, takes input, uses abilities, dies and respawns.
//!
//! `pawn` and `abilities` hold the declarations, `stage` is the game's loop, and this file plays
//! the part of the player.

mod abilities;
mod body;
mod pawn;
mod stage;
mod tags;

use prowess::prelude::*;

use stage::Stage;
use tags::{Has, Key, Status};

type Played = Result<(), Box<dyn std::error::Error>>;
type Scene = fn(&mut Stage) -> Played;

fn main() -> Played {
    let scenes: [(&str, Scene); 6] = [
        ("Starting up", start_up),
        ("Native input", move_about),
        ("Abilities", use_abilities),
        ("Aiming", throw_grenade),
        ("A stun", get_stunned),
        ("Death and respawn", die_and_respawn),
    ];
    let mut stage = Stage::new();
    for (title, scene) in scenes {
        println!("== {title}");
        scene(&mut stage)?;
    }
    Ok(())
}

/// The pawn's data arrives piece by piece, as it does over a network.
fn start_up(stage: &mut Stage) -> Played {
    let hero = stage.hero;
    stage.system.set_controller(hero, Controller::LocalPlayer)?;
    stage.system.grant_set(hero, &abilities::hero_set())?;
    stage.system.add_features(hero, pawn::HeroPawn)?;
    stage.run(6)?;
    provide(stage, &[Has::PawnData, Has::Controller])?;
    provide(stage, &[Has::PlayerState, Has::PairedController])?;
    for stall in stage.system.stalls(hero) {
        stage.say(stall);
    }
    provide(stage, &[Has::InputComponent, Has::LocalPlayer])
}

fn provide(stage: &mut Stage, facts: &[Tag]) -> Played {
    for &fact in facts {
        stage.say(format!("the game provides {fact}"));
        stage.system.provide(stage.hero, fact)?;
    }
    stage.run(6)
}

fn move_about(stage: &mut Stage) -> Played {
    stage.hold(Key::Wasd, [0.0, 1.0], 30)?;
    stage.run(6)?;
    stage.hold(Key::Mouse, [120.0, 0.0], 6)?;
    stage.hold(Key::RightStick, [-1.0, 0.0], 6)?;
    for key in [Key::Ctrl, Key::Ctrl, Key::NumLock, Key::NumLock] {
        stage.tap(key, 12)?;
    }
    Ok(())
}

fn use_abilities(stage: &mut Stage) -> Played {
    stage.tap(Key::B, 36)?;
    stage.tap(Key::Shift, 18)?;
    stage.say("the player holds the trigger");
    stage.hold(Key::Click, true, 24)?;
    stage.say("the player lets go");
    stage.run(12)
}

fn throw_grenade(stage: &mut Stage) -> Played {
    aim_grenade(stage, [4.0, 0.0, 0.0])?;
    stage.say("the player cancels");
    stage.system.cancel_targeting(stage.hero)?;
    stage.run(12)?;

    aim_grenade(stage, [9.0, 0.0, 0.0])?;
    stage.say("the player confirms");
    stage.system.confirm(stage.hero)?;
    stage.run(30)
}

fn aim_grenade(stage: &mut Stage, spot: [f32; 3]) -> Played {
    stage.game.aim_at(stage.hero, spot);
    stage.tap(Key::Q, 18)?;
    let preview = stage.system.preview(stage.hero).ok_or("the hero is not aiming")?;
    let caught = stage.describe(preview.targets.actors());
    stage.say(format!("aimed {} m ahead, the preview shows {caught}", spot[0]));
    Ok(())
}

fn get_stunned(stage: &mut Stage) -> Played {
    stage.system.add_tag(stage.hero, Status::Stunned)?;
    stage.tap(Key::Shift, 30)?;
    stage.system.remove_tag(stage.hero, Status::Stunned)?;
    stage.say("the stun wears off");
    Ok(())
}

/// The new pawn starts up again; the grants belong to the player, and are still there.
fn die_and_respawn(stage: &mut Stage) -> Played {
    stage.tap(Key::B, 12)?;
    stage.system.detach(stage.hero)?;
    stage.run(60)?;
    stage.system.attach(stage.hero)?;
    stage.run(6)?;
    provide(stage, &[Has::PawnData, Has::Controller, Has::PlayerState, Has::PairedController])?;
    provide(stage, &[Has::InputComponent, Has::LocalPlayer])?;
    stage.tap(Key::Shift, 18)
}
