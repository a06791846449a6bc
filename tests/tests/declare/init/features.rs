//! Adding and removing features, guards, handlers, transitions and faults.

use prowess::init::{Blocker, InitError};
use prowess::prelude::*;
use prowess::{Event, FeatureRef};

use crate::init::Init::{DataAvailable, DataInitialized, GameplayReady, Spawned};
use crate::init::tags::Has;
use crate::init::{Init, Rig, tags};

macro_rules! features {
    ($($name:ident: [$($wait:expr),*];)*) => {$(
        #[init_feature(Init, waits = [$($wait),*])]
        struct $name;
        impl Feature for $name {}
    )*};
}

features! {
    Free: [];
    Slow: [DataAvailable.needs(Has)];
    Follower: [DataInitialized.after(Slow, DataAvailable)];
    Leader: [DataInitialized.after_all(DataAvailable)];
    Rival: [DataAvailable.after(Leader, DataInitialized)];
    Door: [DataInitialized.manual(), DataInitialized.needs(Has::PawnData)];
}

#[init_group(Slow, Follower, Leader)]
struct Three;

#[init_states]
enum Level {
    Streaming,
    Shown,
}

#[init_feature(Level, waits = [Level::Streaming.needs(Has::Input)])]
struct Terrain;
impl Feature for Terrain {}

#[init_feature(Init)]
struct Guarded;

impl Feature for Guarded {
    fn guard(&self, cx: &GuardContext<'_>, next: Init) -> GuardResult {
        match next {
            DataAvailable if cx.role() == Role::Proxy => Err("proxies stay out".into()),
            GameplayReady if !cx.system().has_tag(cx.actor(), tags::Bound) => {
                Err(format!("{} is missing", tags::Bound).into())
            }
            _ => Ok(()),
        }
    }

    fn enter(&self, cx: &mut FeatureContext<'_>, state: Init) -> EnterResult {
        let actor = cx.actor();
        let before = state.index().checked_sub(1).map(|index| Init::ALL[index]);
        assert_eq!(cx.system().init_state(actor, Guarded), before);
        if state == DataInitialized {
            cx.system().provide(actor, Has::PawnData)?;
        }
        Ok(())
    }
}

/// Misbehaves on entering `DataAvailable`, in the way that a fact picks.
#[init_feature(Init)]
struct Wild;

impl Feature for Wild {
    fn guard(&self, cx: &GuardContext<'_>, next: Init) -> GuardResult {
        assert!(next != DataAvailable || !cx.has_fact(ways::Guard), "a bad guard");
        Ok(())
    }

    fn enter(&self, cx: &mut FeatureContext<'_>, state: Init) -> EnterResult {
        let (actor, system) = (cx.actor(), cx.system());
        let way = ways::TABLE.tags().iter().find(|&&way| system.has_fact(actor, way));
        match way.copied().filter(|_| state == DataAvailable) {
            Some(ways::Handler) => panic!("a bad handler"),
            Some(ways::Despawn) => system.despawn(actor)?,
            Some(ways::Leave) => _ = system.remove_features(actor, Wild)?,
            Some(ways::Fail) => system.add_features(actor, Follower)?,
            Some(ways::Restart) => {
                system.detach(actor)?;
                system.attach(actor)?;
                system.provide(actor, ways::Restart)?;
            }
            _ => {}
        }
        Ok(())
    }
}

#[gameplay_tags]
mod ways {
    mod Guard {}
    mod Handler {}
    mod Despawn {}
    mod Leave {}
    mod Fail {}
    mod Restart {}
}

fn faults(rig: &mut Rig) -> Vec<String> {
    let fault = |event| match event {
        Event::Fault { fault, .. } => Some(fault.to_string()),
        _ => None,
    };
    rig.events().into_iter().filter_map(fault).collect()
}

#[test]
fn adding_a_feature_again_keeps_its_state_and_its_place() {
    let mut rig = Rig::new(Three);
    rig.changes();
    rig.system.add_features(rig.hero, Slow).unwrap();
    assert_eq!(rig.changes(), []);
    let states: Vec<_> = rig.system.init_states(rig.hero).collect();
    assert_eq!((states.len(), states[0]), (3, (Slow.into(), Some(Spawned.tag()))));
}

#[test]
fn a_feature_added_late_catches_up() {
    let mut rig = Rig::new(Slow);
    rig.provide(&[Has::Input]);
    rig.changes();
    rig.system.add_features(rig.hero, Follower).unwrap();
    assert_eq!(rig.state(Follower), Some(GameplayReady));
}

#[test]
fn removing_a_feature_wakes_those_that_wait_for_all_and_is_named_to_those_that_wait_for_it() {
    let mut rig = Rig::new(Three);
    assert_eq!(rig.state(Leader), Some(DataAvailable));
    assert_eq!(rig.system.remove_features(rig.hero, Slow), Ok(1));
    assert_eq!(rig.system.remove_features(rig.hero, Slow), Ok(0));
    assert_eq!((rig.state(Leader), rig.state(Slow)), (Some(GameplayReady), None));
    assert_eq!(rig.system.stalls(rig.hero)[0].blockers, [Blocker::Removed(Slow.into())]);
    rig.system.add_features(rig.hero, Free).unwrap();
}

#[test]
fn features_added_while_playing_are_checked_and_a_refusal_changes_nothing() {
    let mut rig = Rig::new(Leader);
    let refusal = |result: Result<(), InitError>| result.unwrap_err().to_string();
    assert_eq!(
        refusal(rig.system.add_features(rig.hero, Follower)),
        "Follower waits for Slow, which the avatar lacks; add that first"
    );
    assert_eq!(
        refusal(rig.system.add_features(rig.hero, Rival)),
        "a wait cycle runs through Leader, Rival"
    );
    assert_eq!(rig.system.init_states(rig.hero).count(), 1);
}

#[test]
fn all_reached_may_leave_one_out_and_ignores_other_chains() {
    let mut rig = Rig::new(Three);
    rig.system.add_features(rig.hero, Terrain).unwrap();
    rig.changes();
    assert!(!rig.system.all_reached(rig.hero, DataAvailable));
    assert!(rig.system.all_reached_except(rig.hero, DataAvailable, Slow));

    rig.provide(&[Has::PawnData]);
    assert_eq!(rig.state(Leader), Some(GameplayReady));
    assert!(rig.system.all_reached(rig.hero, GameplayReady));
    assert!(!rig.system.all_reached(rig.hero, Level::Shown));

    let bare = rig.system.spawn();
    assert!(rig.system.all_reached(bare, GameplayReady));
}

#[test]
fn two_chains_whose_states_are_spelt_alike_stay_apart() {
    #[init_states(name = "Init")]
    enum Namesake {
        DataAvailable,
    }

    #[init_feature(Namesake, waits = [Namesake::DataAvailable.needs(Has)])]
    struct Stranger;
    impl Feature for Stranger {}

    let mut rig = Rig::new(Leader);
    rig.system.add_features(rig.hero, Stranger).unwrap();
    assert_eq!(rig.state(Leader), Some(GameplayReady));
    assert!(rig.system.all_reached(rig.hero, DataAvailable));
}

#[test]
fn whatever_is_accepted_in_any_order_reaches_the_last_state() {
    type Addition = fn(&mut Rig) -> Result<(), InitError>;
    let additions: [Addition; 5] = [
        |rig| rig.system.add_features(rig.hero, Slow),
        |rig| rig.system.add_features(rig.hero, Follower),
        |rig| rig.system.add_features(rig.hero, Leader),
        |rig| rig.system.add_features(rig.hero, Rival),
        |rig| rig.system.add_features(rig.hero, Three),
    ];
    for order in 0..5_usize.pow(4) {
        let mut rig = Rig::new(Free);
        for digit in 0..4 {
            additions[order / 5_usize.pow(digit) % 5](&mut rig).ok();
        }
        rig.provide(&[Has::Input]);
        assert_eq!(rig.stalls(), [""; 0], "order {order}");
        assert!(rig.system.all_reached(rig.hero, GameplayReady));
    }
}

#[test]
fn a_stale_actor_is_an_error_and_has_reached_nothing() {
    let Rig { mut system, game, hero } = Rig::new(Free);
    system.despawn(hero).unwrap();
    let heir = system.spawn();
    system.settle(&game);
    assert_eq!(system.init_states(heir).count(), 0);
    assert!(matches!(system.add_features(hero, Free), Err(InitError::Stale(_))));
    assert!(system.provide(hero, Has).is_err() && system.retry_init(hero).is_err());
    assert!(!system.all_reached(hero, Spawned) && !system.has_reached(hero, Free, Spawned));
    assert_eq!(system.stalls(hero), []);
}

#[test]
fn a_guard_sees_the_role_and_its_reason_is_reported() {
    let mut rig = Rig::new(Guarded);
    rig.system.set_role(rig.hero, Role::Proxy).unwrap();
    assert_eq!(rig.stalls(), ["Guarded cannot enter Init.DataAvailable: proxies stay out"]);
    rig.system.set_role(rig.hero, Role::Authority).unwrap();
    assert_eq!(rig.stalls(), ["Guarded cannot enter Init.GameplayReady: Bound is missing"]);
}

#[test]
fn nothing_polls_so_a_guard_that_reads_other_state_needs_a_retry() {
    let mut rig = Rig::new(Guarded);
    assert_eq!(rig.state(Guarded), Some(DataInitialized));
    rig.system.add_tag(rig.hero, tags::Bound).unwrap();
    rig.system.step(&rig.game);
    assert_eq!(rig.state(Guarded), Some(DataInitialized));
    rig.system.retry_init(rig.hero).unwrap();
    assert_eq!(rig.state(Guarded), Some(GameplayReady));
}

#[test]
fn a_handler_sees_the_old_state_and_what_it_provides_counts_at_once() {
    let mut rig = Rig::new(Slow);
    rig.system.add_features(rig.hero, Guarded).unwrap();
    assert_eq!(faults(&mut rig), [""; 0]);
    assert_eq!(rig.state(Slow), Some(GameplayReady));
}

#[test]
fn an_event_names_the_state_left_and_the_state_entered() {
    let mut rig = Rig::new(Free);
    let steps: Vec<_> = (rig.events().into_iter())
        .filter_map(|event| match event {
            Event::InitStateChanged { actor, old: from, new: to, .. } => Some((actor, from, to)),
            _ => None,
        })
        .collect();
    assert_eq!(steps[0], (rig.hero, None, Spawned.tag()));
    assert_eq!(steps[1], (rig.hero, Some(Spawned.tag()), DataAvailable.tag()));
}

#[test]
fn a_manual_state_is_entered_only_by_a_transition_that_fits_and_whose_waits_are_met() {
    let mut rig = Rig::new(Door);
    let open = transition!(Init::DataAvailable => Init::DataInitialized);
    let attempt = |rig: &mut Rig| {
        rig.system.transition(rig.hero, Door, open, &rig.game).map_err(|error| error.to_string())
    };
    assert_eq!(rig.state(Door), Some(DataAvailable));
    assert_eq!(
        attempt(&mut rig).unwrap_err(),
        "Door cannot enter Init.DataInitialized: Has.PawnData is not provided"
    );
    rig.provide(&[Has::PawnData]);
    assert_eq!(rig.changes().last(), Some(&(Door.into(), DataAvailable)));
    assert_eq!(rig.system.stalls(rig.hero)[0].blockers, [Blocker::Transition]);

    assert_eq!(attempt(&mut rig), Ok(()));
    assert_eq!(rig.changes(), [(Door.into(), DataInitialized), (Door.into(), GameplayReady)]);
    assert_eq!(
        attempt(&mut rig).unwrap_err(),
        "Door is in Init.GameplayReady, not Init.DataAvailable"
    );
    let absent = rig.system.transition(rig.hero, Free, open, &rig.game);
    assert_eq!(absent, Err(InitError::NoSuchFeature(FeatureRef::of(Free))));
}

#[test]
fn failing_code_is_one_fault_that_stops_only_its_feature_until_a_retry() {
    let cases = [
        (ways::Guard, "a bad guard"),
        (ways::Handler, "a bad handler"),
        (ways::Fail, "Follower waits for Slow"),
    ];
    for (way, message) in cases {
        let mut rig = Rig::new(Wild);
        rig.system.add_features(rig.hero, Free).unwrap();
        rig.provide(&[way]);
        let reported = faults(&mut rig);
        assert!(matches!(&reported[..], [one] if one.contains("Wild") && one.contains(message)));
        assert_eq!((rig.state(Wild), rig.state(Free)), (Some(Spawned), Some(GameplayReady)));

        rig.system.withdraw(rig.hero, way).unwrap();
        assert_eq!(faults(&mut rig), [""; 0]);
        assert_eq!(rig.system.stalls(rig.hero)[0].blockers, [Blocker::Fault]);
        rig.system.retry_init(rig.hero).unwrap();
        assert_eq!(rig.state(Wild), Some(GameplayReady));
    }
}

#[test]
fn a_handler_may_despawn_its_actor_or_remove_its_feature() {
    for way in [ways::Despawn, ways::Leave] {
        let mut rig = Rig::new(Wild);
        rig.system.add_features(rig.hero, Free).unwrap();
        rig.provide(&[way]);
        assert!(!rig.changes().contains(&(Wild.into(), DataAvailable)));
        assert_eq!(rig.state(Wild), None);
        assert_eq!(rig.state(Free), (way == ways::Leave).then_some(GameplayReady));
    }
}

#[test]
fn a_handler_that_restarts_its_avatar_for_ever_is_cut_and_reported() {
    let mut rig = Rig::new(Wild);
    rig.provide(&[ways::Restart]);
    assert_eq!(faults(&mut rig).len(), 1);
    assert_eq!(rig.changes(), []);
}
