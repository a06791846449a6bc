use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess::{Event, Fault};

use crate::bytes::{Spot, spliced, spots};
use crate::{duel_at, run};

struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % end
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// One change that keeps the header right, so that it reaches the decoder.
fn mutate(save: &[u8], spots: &[Spot], dice: &mut Dice) -> Vec<u8> {
    let numbers: Vec<_> = spots.iter().filter(|spot| spot.is_number).collect();
    let (any, number) = (dice.pick(spots), dice.pick(&numbers).bytes.clone());
    let own = &save[any.bytes.clone()];
    let wholes = [0, 1, 2, 7, 255, 999, 1 << 31, u32::MAX.into(), 1 << 41, 1 << 62, u64::MAX];
    let floats = [0.0, -1.0, 1e-40, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
    match dice.below(10) {
        0..4 => spliced(save, number, &minicbor::to_vec(dice.pick(&wholes)).unwrap()),
        4 => spliced(save, number, &minicbor::to_vec(dice.pick(&floats)).unwrap()),
        5 | 6 => {
            let name = any.path.rsplit('.').next();
            let kin: Vec<_> =
                spots.iter().filter(|it| it.path.rsplit('.').next() == name).collect();
            spliced(save, any.bytes.clone(), &save[dice.pick(&kin).bytes.clone()])
        }
        7 => spliced(save, any.bytes.clone(), &own.repeat(*dice.pick(&[0, 2]))),
        8 => spliced(save, any.bytes.clone(), &[*dice.pick(&[0xf4, 0xf5, 0xf6, 0x80, 0xa0])]),
        _ => {
            let at = any.bytes.start + dice.below(own.len());
            spliced(save, at..at + 1, &[save[at] ^ 1 << dice.below(8)])
        }
    }
}

#[test]
fn whatever_loads_from_a_mutated_save_can_be_stepped_and_saved() {
    let (mut dice, mut duel, mut loaded) = (Dice(4), duel_at(0), 0);
    let options = LoadOptions::new().drop_unknown();
    for round in 0..15 {
        duel.play(71).unwrap();
        let is_whole = round % 3 > 0;
        let save =
            if is_whole { duel.system.save() } else { duel.system.save_actor(duel.players[0]) };
        let save = save.unwrap();
        let spots = spots(&save);
        for _ in 0..50 {
            let (bytes, mut copy) = (mutate(&save, &spots, &mut dice), duel.clone());
            let result = match is_whole {
                true => copy.system.load(&bytes, &options).map(drop),
                false => copy.system.load_actor(&bytes, &options).map(drop),
            };
            if result.is_err() {
                assert_eq!(copy.system.checksum(), duel.system.checksum());
                continue;
            }
            loaded += 1;
            // The game may well miss an actor or an attribute, but nothing may panic.
            let fault = copy.play(15).err().map(|error| error.to_string()).unwrap_or_default();
            assert!(!fault.contains("panicked"), "{fault}");
            run(&mut copy.system, 60);
            let again = copy.system.save().unwrap();
            AbilitySystem::new(60).load(&again, &options).unwrap();
            for actor in copy.system.actors().collect::<Vec<_>>() {
                copy.system.end_turn(actor).unwrap();
                copy.system.despawn(actor).unwrap();
            }
            let mut events = Vec::new();
            copy.system.take_events(&mut events);
            for event in events {
                let Event::Fault { fault, .. } = event else { continue };
                assert!(!matches!(*fault, Fault::Panicked { .. }), "{fault}");
            }
        }
    }
    assert!((150..600).contains(&loaded), "{loaded} of 750 loaded");
}
