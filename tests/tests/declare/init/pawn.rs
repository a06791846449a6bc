//! A Lyra-style pawn, on each kind of machine.

use prowess::FeatureRef;
use prowess::prelude::*;

use crate::init::Init::{DataAvailable, DataInitialized, GameplayReady, Spawned};
use crate::init::tags::Has;
use crate::init::{Init, Rig, tags};

#[init_feature(Init, waits = [
    DataAvailable.needs(Has::PawnData),
    DataAvailable.needs(Has::Controller).unless(Role::Proxy),
    DataInitialized.after_all(DataAvailable),
])]
pub struct Extension;
impl Feature for Extension {}

#[init_feature(Init, waits = [
    DataAvailable.needs(Has::PlayerState),
    DataAvailable.needs(Has::Controller).unless(Role::Proxy),
    DataAvailable.needs(Has::Input).only_for(Controller::LocalPlayer),
    DataInitialized.after(Extension, DataInitialized),
])]
pub struct Hero;

impl Feature for Hero {
    fn enter(&self, cx: &mut FeatureContext<'_>, state: Init) -> EnterResult {
        let actor = cx.actor();
        if state == DataInitialized {
            cx.system().add_tag(actor, tags::Bound)?;
        }
        Ok(())
    }
}

#[init_group(Extension, Hero)]
pub struct Pawn;

const EXTENSION: FeatureRef = FeatureRef::of(Extension);
const HERO: FeatureRef = FeatureRef::of(Hero);
const FACTS: [Tag; 4] = [Has::PawnData, Has::Controller, Has::PlayerState, Has::Input];

fn pawn(role: Role, controller: Controller) -> Rig {
    let mut rig = Rig::new(Pawn);
    rig.system.set_role(rig.hero, role).unwrap();
    rig.system.set_controller(rig.hero, controller).unwrap();
    rig
}

fn is_ready(rig: &mut Rig) -> bool {
    rig.system.settle(&rig.game);
    rig.system.all_reached(rig.hero, GameplayReady)
}

/// Tries every subset of the facts.
fn check_needs_exactly(role: Role, controller: Controller, needed: &[Tag]) {
    for subset in 0..1 << FACTS.len() {
        let facts: Vec<_> =
            (0..FACTS.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| FACTS[bit]).collect();
        let mut rig = pawn(role, controller);
        rig.provide(&facts);
        let enough = needed.iter().all(|fact| facts.contains(fact));
        assert_eq!(is_ready(&mut rig), enough, "with {facts:?}");
        assert_eq!(rig.stalls().is_empty(), enough, "with {facts:?}");
    }
}

#[test]
fn the_authority_over_a_remote_player_needs_no_input() {
    check_needs_exactly(Role::Authority, Controller::RemotePlayer, &FACTS[..3]);
}

#[test]
fn a_local_player_needs_input_too() {
    check_needs_exactly(Role::Authority, Controller::LocalPlayer, &FACTS);
    check_needs_exactly(Role::Owner, Controller::LocalPlayer, &FACTS);
}

#[test]
fn a_bot_needs_a_controller_but_no_input() {
    check_needs_exactly(Role::Authority, Controller::Bot, &FACTS[..3]);
}

#[test]
fn a_proxy_needs_no_controller() {
    check_needs_exactly(Role::Proxy, Controller::None, &[Has::PawnData, Has::PlayerState]);
}

#[test]
fn a_change_of_role_or_controller_wakes_the_features() {
    let mut rig = pawn(Role::Authority, Controller::LocalPlayer);
    rig.provide(&[Has::PawnData, Has::PlayerState]);
    assert_eq!(rig.state(Extension), Some(Spawned));
    rig.system.set_role(rig.hero, Role::Proxy).unwrap();
    assert_eq!(rig.state(Extension), Some(DataAvailable));
    rig.system.set_controller(rig.hero, Controller::None).unwrap();
    assert!(is_ready(&mut rig));
}

#[test]
fn features_start_stateless_and_advance_in_group_order_one_state_a_round() {
    let mut rig = pawn(Role::Authority, Controller::Bot);
    rig.provide(&FACTS);
    assert_eq!(rig.system.init_state(rig.hero, Hero), None);
    assert!(!rig.system.has_reached(rig.hero, Hero, Spawned));
    let rounds = Init::ALL.iter().flat_map(|&state| [(EXTENSION, state), (HERO, state)]);
    assert_eq!(rig.changes(), rounds.collect::<Vec<_>>());
    assert!(rig.system.has_reached(rig.hero, Hero, DataAvailable));
    assert_eq!(rig.system.tick(), 0);
}

#[test]
fn ready_fires_once_after_all_data_in_whatever_order_it_arrives() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let mut rig = pawn(Role::Authority, Controller::Bot);
        let readies = [order[0], order[1], order[2], 3, order[0]].map(|fact| {
            rig.provide(&[FACTS[fact]]);
            rig.changes().iter().filter(|&&change| change == (HERO, GameplayReady)).count()
        });
        assert_eq!(readies, [0, 0, 1, 0, 0], "in the order {order:?}");
    }
}

#[test]
fn late_input_is_bound_once_when_it_comes_and_until_then_a_query_says_what_is_lacking() {
    let mut rig = pawn(Role::Owner, Controller::LocalPlayer);
    rig.provide(&[Has::PawnData, Has::PlayerState]);
    for tick in 1..=60 {
        match tick {
            1 => rig.provide(&[Has::Controller]),
            30 => rig.provide(&[Has::Input]),
            _ => {}
        }
        rig.system.step(&rig.game);
        assert_eq!(rig.system.tags(rig.hero).unwrap().count(tags::Bound), u32::from(tick >= 30));
        if tick < 30 {
            let stalls = [
                "Extension cannot enter Init.DataInitialized: Hero has not reached Init.DataAvailable",
                "Hero cannot enter Init.DataAvailable: Has.Input is not provided",
            ];
            assert_eq!(rig.stalls(), stalls);
        }
    }
}

#[test]
fn a_stall_lists_every_obstacle() {
    let mut rig = pawn(Role::Authority, Controller::Bot);
    assert_eq!(
        rig.stalls()[0],
        "Extension cannot enter Init.DataAvailable: \
         Has.PawnData is not provided; Has.Controller is not provided"
    );
}

#[test]
fn a_new_avatar_starts_over_and_nothing_moves_without_one() {
    let mut rig = pawn(Role::Authority, Controller::Bot);
    rig.provide(&FACTS);
    assert!(is_ready(&mut rig));

    rig.system.detach(rig.hero).unwrap();
    assert!(!rig.system.has_fact(rig.hero, Has));
    rig.provide(&[Has::PawnData, Has::Controller]);
    assert_eq!(rig.state(Extension), None);
    assert_eq!(rig.stalls()[1], "Hero cannot enter Init.Spawned: the actor has no avatar");

    rig.system.attach(rig.hero).unwrap();
    assert_eq!((rig.state(Extension), rig.state(Hero)), (Some(DataAvailable), Some(Spawned)));
    rig.provide(&[Has::PlayerState]);
    assert!(is_ready(&mut rig));
}

#[test]
fn a_withdrawn_fact_holds_back_later_steps_but_undoes_none() {
    let mut rig = pawn(Role::Authority, Controller::Bot);
    rig.provide(&[Has::PawnData, Has::Controller]);
    assert_eq!(rig.state(Extension), Some(DataAvailable));
    rig.system.withdraw(rig.hero, Has::Controller).unwrap();
    rig.provide(&[Has::PlayerState]);
    assert_eq!((rig.state(Extension), rig.state(Hero)), (Some(DataAvailable), Some(Spawned)));
}

#[test]
fn a_copy_of_the_system_keeps_pending_progress_and_goes_its_own_way() {
    let mut rig = pawn(Role::Authority, Controller::Bot);
    rig.provide(&FACTS);
    let before = rig.system.clone();
    let changes = rig.changes();
    assert_eq!(before.init_state(rig.hero, Hero), None);
    rig.system.clone_from(&before);
    assert_eq!(rig.changes(), changes);
}
