//! Gives each guest a hero, for as long as it stays.

use bevy::prelude::*;
use bevy_replicon::prelude::AuthorizedClient;
use prowess_replicon::PlayedBy;

use crate::notice::Notice;
use crate::rules::fighter::{Class, Fighter};
use crate::rules::map::STARTS;

pub const MOST_GUESTS: usize = STARTS.len() - 1;

/// On a guest's connection: the number of its hero. The host's is 0.
#[derive(Component)]
pub struct Seat(u32);

pub fn seat_guests(
    guests: Query<(Entity, Option<&Seat>), With<AuthorizedClient>>,
    mut commands: Commands,
) {
    let is_free =
        |number: &u32| guests.iter().all(|(_, seat)| seat.is_none_or(|it| it.0 != *number));
    let waiting = guests.iter().filter(|(_, seat)| seat.is_none());
    for ((guest, _), number) in waiting.zip((1..=MOST_GUESTS as u32).filter(is_free)) {
        commands.entity(guest).insert(Seat(number));
    }
}

/// It goes by numbers, since a load may bring back the heroes of other guests, or of none.
pub fn match_heroes(
    seats: Query<(Entity, &Seat)>,
    fighters: Query<(Entity, &Fighter, Option<&PlayedBy>)>,
    mut commands: Commands,
) {
    for (entity, fighter, player) in &fighters {
        let is_guests = fighter.is_hero() && fighter.number > 0;
        let seat = seats.iter().find(|(_, seat)| is_guests && seat.0 == fighter.number);
        match (seat.map(|(guest, _)| PlayedBy(guest)), player) {
            (Some(wanted), _) if player != Some(&wanted) => {
                _ = commands.entity(entity).insert(wanted)
            }
            (None, _) if is_guests => {
                commands.entity(entity).despawn();
                commands.write_message(Notice::news(format!("{fighter} has left")));
            }
            (None, Some(_)) => _ = commands.entity(entity).remove::<PlayedBy>(),
            _ => {}
        }
    }
    for (guest, &Seat(number)) in &seats {
        let hero = Fighter { class: Class::Hero, number };
        if fighters.iter().all(|(_, fighter, _)| *fighter != hero) {
            let entity = hero.spawn(hero.start(), &mut commands);
            commands.entity(entity).insert(PlayedBy(guest));
            commands.write_message(Notice::news(format!("{hero} has joined")));
        }
    }
}
