//! Adds a modifier, reads the value, and removes the modifier.

use std::hint::black_box;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_gauge::attribute_id::Interner;
use bevy_gauge::prelude::*;
use game_stat::prelude::{Stat, StatModifier};
use prowess_benches::Case;
use prowess_benches::workload::BATCH;

/// The system parameter is fetched once a batch, and the value is read by its interned id.
pub fn gauge() -> Case {
    let mut app = App::new();
    app.add_plugins(AttributesPlugin);
    let actor = app.world_mut().spawn(Attributes::new()).id();
    let mut state = SystemState::<AttributesMut>::new(app.world_mut());
    state.get_mut(app.world_mut()).unwrap().flat_attribute(actor, "Speed", 100.0);
    let speed = Interner::global().get_or_intern("Speed");
    Case::new(BATCH, move || {
        let mut attributes = state.get_mut(app.world_mut()).unwrap();
        for _ in 0..BATCH {
            attributes.add_modifier(actor, "Speed", 10.0);
            assert_eq!(attributes.get_attributes(actor).unwrap().get(speed), 110.0);
            attributes.remove_modifier(actor, "Speed", &Modifier::Flat(10.0));
        }
        assert_eq!(attributes.value(actor, "Speed"), 100.0);
    })
}

pub fn game_stat() -> Case {
    let mut speed = Stat::<2>::new(100.0);
    Case::new(BATCH, move || {
        for _ in 0..BATCH {
            let boots = black_box(&mut speed).add_modifier(StatModifier::Flat(10.0));
            assert_eq!(speed.value(), 110.0);
            drop(boots);
        }
        assert_eq!(speed.value(), 100.0);
    })
}
