//! Whatever both sides do over a bad link, what a client's game hears adds up to what is there.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::net::ServerConfig;
use prowess::prelude::*;
use prowess::{Event, Key};

use crate::stage::{Damage, Stage, events, messages, round_trip, tags};

#[effect(duration = ticks(8), grants = [tags::Status::Stunned], cues = [tags::Fx::Flames])]
struct Stagger;

#[derive(Clone, Debug)]
enum Said {
    In(RunId),
    Out(RunId),
}

macro_rules! kit {
    ($($name:ident($($argument:tt)*)),* $(,)?) => {
        $(
            #[ability(grants = [tags::Status::Casting], cancelled_by = [tags::Status::Stunned], $($argument)*)]
            struct $name;

            #[script]
            impl Ability for $name {
                async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                    cx.emit(Said::In(cx.run()));
                    cx.hold_cue(tags::Fx::Spark);
                    cx.wait_press().or(cx.wait(ticks(25))).await;
                    Ok(())
                }

                fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
                    cx.emit(Said::Out(cx.run()));
                }
            }
        )*

        fn kit() -> Vec<Grant> {
            vec![$($name.into()),*]
        }
    };
}

kit! {
    PlayLocal(net = NetPolicy::Local, input = tags::Input::Key, cooldown = ticks(10)),
    PlayLocalPassive(net = NetPolicy::Local, activation = Activation::OnSpawn),
    PlayLocalProc(net = NetPolicy::Local, triggers = [StartOn::TagAdded(tags::Status::Flying)], concurrent),
    PlayToggle(input = tags::Input::Fire, blocked_by = [tags::Status::Stunned], input_buffer = ticks(9)),
    PlayHeld(input = tags::Input::Key, activation = Activation::WhileInputActive, cooldown = ticks(30)),
    PlayRestart(client_starts, retrigger, group = Group::ExclusiveReplaceable),
    PlayMany(client_starts, concurrent),
    PlayServer(net = NetPolicy::Server, input = tags::Input::Fire, group = Group::ExclusiveBlocking),
}

/// What the client's game believes, from its events, cues and messages alone.
#[derive(Default)]
struct Belief {
    runs: BTreeSet<RunId>,
    cues: BTreeSet<(Key, Tag)>,
    /// The runs that have said that they began, and not yet that they ended.
    zoomed: BTreeSet<RunId>,
    /// Unknown until the first event about the tag, since an actor appears with its tags.
    tags: BTreeMap<Tag, u32>,
}

impl Belief {
    fn update(&mut self, system: &mut AbilitySystem, hero: ActorId) {
        for event in events(system).into_iter().filter(|event| event.actor() == Some(hero)) {
            match event {
                Event::AbilityStarted { run, .. } => assert!(self.runs.insert(run), "{event:?}"),
                Event::AbilityEnded { run, .. } => assert!(self.runs.remove(&run), "{event:?}"),
                Event::TagChanged { tag, old, new, .. } => {
                    assert_eq!(self.tags.insert(tag, new).unwrap_or(old), old, "{event:?}");
                }
                Event::Despawned { .. } => self.tags.clear(),
                Event::Fault { fault, .. } => panic!("{fault}"),
                _ => {}
            }
        }
        let mut cues = Vec::new();
        system.take_cues(&mut cues);
        for cue in cues {
            match cue.phase {
                CuePhase::Active => assert!(self.cues.insert((cue.key, cue.tag)), "{cue:?}"),
                CuePhase::Removed => assert!(self.cues.remove(&(cue.key, cue.tag)), "{cue:?}"),
                _ => {}
            }
        }
        for said in messages(system) {
            match said {
                Said::In(run) => assert!(self.zoomed.insert(run), "{said:?}"),
                // A run that the server began is first simulated from its middle.
                Said::Out(run) => _ = self.zoomed.remove(&run),
            }
        }
        assert!(system.runs(hero).all(|run| self.runs.contains(&run.id())));
        assert!(self.zoomed.is_subset(&self.runs), "{:?} never said that it ended", self.zoomed);
    }
}

fn act(stage: &mut Stage, save: &mut Vec<u8>, kind: u8, pick: usize) {
    let (hero, player, grant) = (stage.hero, stage.player, kit().swap_remove(pick % 8));
    let (ability, input) = (grant.ability(), [tags::Input::Fire, tags::Input::Key][pick % 2]);
    let server = &mut stage.rig.system;
    match kind {
        0..4 => _ = stage.client().press(hero, input),
        4..7 => _ = stage.client().release(hero, input),
        7..11 => _ = stage.client().activate(hero, ability, &()),
        11 => _ = stage.client().cancel(hero, ability),
        12 | 13 => _ = server.activate(hero, ability, &()),
        14 => _ = server.cancel(hero, ability),
        15 | 16 => _ = server.apply(hero, Stagger),
        17 => _ = server.apply(hero, Damage { amount: 1.0 }),
        18 => {
            server.add_tag(hero, tags::Status::Flying).unwrap();
            server.remove_tag(hero, tags::Status::Flying).unwrap();
        }
        19 => server.respawn(hero).unwrap(),
        20 => match server.ability(hero, ability).map(|granted| granted.id()) {
            Some(granted) => server.revoke(granted).unwrap(),
            None => _ = server.grant(hero, grant).unwrap(),
        },
        21 => {
            let owner = (pick >= 2).then_some(player);
            stage.rig.server.set_owner(server, hero, owner).unwrap();
        }
        22 if pick < 4 => *save = server.save().unwrap(),
        22 => _ = server.load(save, &Default::default()).unwrap(),
        _ if pick < 2 => stage.rig.reconnect(player),
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn starts_ends_cues_and_tags_pair_up(
        acts in prop::collection::vec((0..24_u8, 0..8_usize, 0..9_u32), 1..60),
        loss in prop_oneof![Just(0.0), Just(0.3)],
    ) {
        let mut stage = Stage::new(ServerConfig::default(), round_trip(120).loss(loss));
        let (hero, mut belief) = (stage.hero, Belief::default());
        kit().into_iter().for_each(|grant| _ = stage.rig.system.grant(hero, grant).unwrap());
        let mut save = stage.rig.system.save().unwrap();
        let mut run = |stage: &mut Stage, ticks| {
            for _ in 0..ticks {
                stage.run(1);
                belief.update(stage.client(), hero);
            }
        };
        run(&mut stage, 40);
        for (kind, pick, pause) in acts {
            act(&mut stage, &mut save, kind, pick);
            run(&mut stage, pause);
        }
        stage.client().release_all(hero).ok();
        run(&mut stage, 150);
        prop_assert!(!stage.rig.system.is_held(hero, tags::Input::Key));
        prop_assert_eq!((belief.runs, belief.cues), Default::default());
        prop_assert!(belief.tags.values().all(|&count| count == 0));
    }
}
