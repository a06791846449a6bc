//! What only the authority does: the game itself offline or under `--host`, and the server under
//! `--lag`.

mod bots;
pub mod seats;
mod waves;

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::rules::abilities::Gone;
use crate::rules::fighter::Fighter;
use crate::rules::{Match, Movement};

pub fn plugin(app: &mut App) {
    let decisions = (waves::send_waves, bots::think).chain().before(Movement);
    app.add_ability_message::<Gone>()
        .add_observer(clear_away)
        .add_systems(Startup, begin_match)
        .add_systems(Update, (seats::seat_guests, seats::match_heroes).chain())
        .add_systems(ProwessTick, decisions.in_set(TickSystems::BeforeStep));
}

fn begin_match(mut commands: Commands) {
    Fighter::default().spawn(Vec2::ZERO, &mut commands);
    commands.spawn((Actor, Match::default(), Name::new("Match")));
}

fn clear_away(gone: On<AbilityMessage<Gone>>, mut commands: Commands) {
    commands.entity(gone.entity).try_despawn();
}
