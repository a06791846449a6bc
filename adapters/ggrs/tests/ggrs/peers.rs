//! Two P2P sessions, over a wire in memory that is six frames long.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_ggrs::ggrs::{DesyncDetection, Message as Packet, NonBlockingSocket};
use bevy_ggrs::prelude::*;
use prowess::cue::CuePhase::{self, *};
use prowess::tag::Tag;

use crate::fight::*;
use crate::rig::*;

const DELAY: u32 = 6;

#[derive(Default)]
struct Wire {
    now: u32,
    /// By receiver, each with its time of arrival.
    packets: [VecDeque<(u32, Packet)>; 2],
}

struct Socket(usize, Arc<Mutex<Wire>>);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, packet: &Packet, &to: &usize) {
        let Wire { now, packets } = &mut *self.1.lock().unwrap();
        packets[to].push_back((*now + DELAY, packet.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Packet)> {
        let Wire { now, packets } = &mut *self.1.lock().unwrap();
        let due = packets[self.0].partition_point(|(arrival, _)| arrival <= now);
        packets[self.0].drain(..due).map(|(_, packet)| (1 - self.0, packet)).collect()
    }
}

/// Plays until both have passed `frames`.
fn duel(pads: fn(usize, i32) -> u8, frames: i32) -> [App; 2] {
    let wire = Arc::new(Mutex::new(Wire::default()));
    let mut peers = [0, 1].map(|own| {
        let builder = SessionBuilder::<Config>::new().with_num_players(2).unwrap();
        let builder = builder
            .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
            .with_disconnect_timeout(std::time::Duration::from_secs(600))
            .add_player(PlayerType::Local, own)
            .and_then(|it| it.add_player(PlayerType::Remote(1 - own), 1 - own));
        let session = builder.unwrap().start_p2p_session(Socket(own, wire.clone())).unwrap();
        app(Session::P2P(session), pads)
    });
    for _ in 0..frames * 2 + 200 {
        wire.lock().unwrap().now += 1;
        for peer in &mut peers {
            peer.update();
            let Session::<Config>::P2P(session) = &mut *peer.world_mut().resource_mut() else {
                unreachable!()
            };
            let mut events = session.events();
            assert!(!events.any(|it| matches!(it, GgrsEvent::DesyncDetected { .. })));
        }
        if peers.iter().all(|peer| heard(peer).checksums.contains_key(&frames)) {
            return peers;
        }
    }
    panic!("the peers never reached frame {frames}");
}

/// How often each burst was played and not retracted, and which loops are on.
fn standing(heard: &Heard) -> BTreeMap<(Tag, prowess::Key, bool), i32> {
    let mut counts = BTreeMap::new();
    for cue in heard.cues.iter().map(|it| it.cue) {
        let (is_loop, change) = match cue.phase {
            Started | Executed => (false, 1),
            Retracted => (false, -1),
            Active => (true, 1),
            Removed => (true, -1),
            _ => continue,
        };
        let count = counts.entry((cue.tag, cue.key, is_loop)).or_default();
        *count += change;
        assert!(*count >= 0 && (!is_loop || *count <= 1), "{cue:?}");
    }
    counts.retain(|_, count| *count != 0);
    counts
}

#[test]
fn peers_that_mispredict_end_with_the_fight_that_really_happened() {
    let plain = play(app(sync_test(0), mash), 261);
    let truth = heard(&plain);
    for peer in duel(mash, 260) {
        let heard = heard(&peer);
        assert!(heard.replayed_ticks > 100);
        assert!(heard.cues.iter().any(|it| it.cue.phase == Retracted));
        assert!(heard.checksums.range(..250).eq(truth.checksums.range(..250)));
        assert_eq!(standing(heard), standing(truth));
        assert_eq!(heard.events, truth.events);
        assert!(heard.fired.iter().map(|it| it.1).eq(truth.fired.iter().map(|it| it.1)));
    }
}

fn phases(peers: &[App; 2], tag: Tag) -> [Vec<CuePhase>; 2] {
    peers.each_ref().map(|peer| heard(peer).phases(tag))
}

#[test]
fn a_hit_that_was_dodged_is_retracted_and_its_loop_is_stopped() {
    // The bolt arrives on frame 13, before any crate, and its target moves away just in time.
    let pads = |player, frame| match (player, frame) {
        (0, 0) => SHOOT,
        (1, 8..12) => UP,
        _ => 0,
    };
    let peers = duel(pads, 50);
    assert_eq!(phases(&peers, tags::Fx::Hit), [vec![Executed, Retracted], vec![]]);
    let [shooter, dodger] = peers.each_ref().map(heard);
    assert_eq!([Active, Removed].map(|phase| shooter.count(tags::Fx::Fire, phase)), [1, 1]);
    assert_eq!(standing(shooter), standing(dodger));
    assert!(!shooter.events.iter().any(|it| it.starts_with("EffectHit")));
}

#[test]
fn a_loop_that_begins_and_ends_within_one_rollback_is_heard_whole() {
    let peers = duel(|player, frame| if player == 1 && frame == 10 { GUARD } else { 0 }, 40);
    assert_eq!(phases(&peers, tags::Fx::Shield), [[Started, Active, Removed]; 2]);
}

#[test]
fn a_spawns_cue_does_not_repeat_when_a_rollback_gives_it_another_id() {
    let peers = duel(|player, frame| if frame == 4 + player as i32 { SHOOT } else { 0 }, 40);
    assert_eq!(phases(&peers, tags::Fx::Whistle), [[Executed; 2]; 2]);
}

#[test]
fn a_hit_of_another_size_is_corrected() {
    // The guard halves the hit, and the shooter learns of it too late.
    let pads = |player, frame| match (player, frame) {
        (0, 0) => SHOOT,
        (1, 9..20) => GUARD,
        _ => 0,
    };
    let peers = duel(pads, 50);
    let hits = heard(&peers[0]).cues.iter().filter(|it| it.cue.tag == tags::Fx::Hit);
    let hits: Vec<_> = hits.map(|it| (it.cue.phase, it.cue.magnitude)).collect();
    assert_eq!(hits, [(Executed, -10.0), (Corrected, -5.0)]);
}
