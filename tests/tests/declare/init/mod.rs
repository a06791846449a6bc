//! Init states: chains, features, facts, guards and handlers.

mod features;
mod pawn;
mod strict;

use prowess::prelude::*;
use prowess::{Event, FeatureRef};
use prowess_tests::Unread;

#[gameplay_tags]
pub mod tags {
    enum Has {
        PawnData,
        Controller,
        PlayerState,
        Input,
    }
    mod Bound {}
}

#[init_states]
pub enum Init {
    Spawned,
    /// Everything that the feature needs has arrived.
    DataAvailable,
    DataInitialized,
    GameplayReady,
}

/// A system with one actor.
struct Rig {
    system: AbilitySystem,
    game: Sandbox,
    hero: ActorId,
}

impl Rig {
    fn new(features: impl prowess::init::InitGroup) -> Self {
        let mut system = AbilitySystem::new(60);
        let hero = system.spawn();
        system.add_features(hero, features).unwrap();
        Self { system, game: Sandbox::default(), hero }
    }

    fn provide(&mut self, facts: &[Tag]) {
        for &fact in facts {
            self.system.provide(self.hero, fact).unwrap();
        }
    }

    fn events(&mut self) -> Vec<Event> {
        self.system.settle(&self.game);
        self.system.events()
    }

    /// Settles, and lists the states entered since the last call.
    fn changes(&mut self) -> Vec<(FeatureRef, Init)> {
        let entered = |event| match event {
            Event::InitStateChanged { feature, new: to, .. } => {
                Some((feature, Init::from_tag(to)?))
            }
            _ => None,
        };
        self.events().into_iter().filter_map(entered).collect()
    }

    fn state(&mut self, feature: impl Feature<State = Init>) -> Option<Init> {
        self.system.settle(&self.game);
        self.system.init_state(self.hero, feature)
    }

    fn stalls(&mut self) -> Vec<String> {
        self.system.settle(&self.game);
        self.system.stalls(self.hero).iter().map(ToString::to_string).collect()
    }
}

#[test]
fn each_state_has_a_declared_tag_with_its_comment() {
    let tag = Tag::find("init.dataavailable").unwrap();
    assert_eq!((tag, tag.name()), (Init::DataAvailable.tag(), "Init.DataAvailable"));
    assert_eq!(tag.comment(), "Everything that the feature needs has arrived.");
    assert_eq!(Init::from_tag(tag), Some(Init::DataAvailable));
    assert_eq!(Init::from_tag(tags::Bound), None);
    assert!(Init::ALL.is_sorted() && Init::ALL.len() == 4);
}

#[test]
fn a_chain_may_name_its_tags_and_leave_states_out_by_cfg() {
    #[init_states(name = "Lyra.InitState")]
    #[derive(Clone, Debug)]
    enum Renamed {
        First,
        #[cfg(any())]
        Absent,
        Last,
    }
    assert_eq!(Renamed::Last.tag(), Tag::find("Lyra.InitState.Last").unwrap());
    assert!(Renamed::Last.tag().matches(Tag::find("Lyra").unwrap()));
    assert_eq!(transition!(Renamed::First => Renamed::Last).to(), Renamed::Last);
}
