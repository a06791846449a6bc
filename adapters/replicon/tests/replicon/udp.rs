//! Real sockets, on loopback. The apps' clocks are stepped, so a timeout takes no waiting.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::prelude::*;
use bevy_replicon::prelude::*;
use prowess_replicon::PlayedBy;
use prowess_replicon::udp::{Disconnected, Guest, Host, HostError, Token, TokenError, UdpPlugin};
use renetcode::{ClientAuthentication, ConnectToken, NetcodeClient};

use crate::rig::*;

const LOOPBACK: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

#[derive(Resource, Default)]
struct Endings(Vec<Disconnected>);

fn udp(app: &mut App) {
    app.add_plugins(UdpPlugin).init_resource::<Endings>().add_observer(
        |ending: On<Disconnected>, mut endings: ResMut<Endings>| endings.0.push(ending.clone()),
    );
}

fn host(guests: usize) -> App {
    let mut app = game_with(60, udp);
    app.insert_resource(Host::bind(LOOPBACK, guests).unwrap());
    spawn_hero(&mut app, 0);
    app
}

fn invite(host: &mut App) -> Token {
    host.world_mut().resource_mut::<Host>().invite()
}

fn join(mut app: App, token: Token) -> App {
    app.insert_resource(Guest::new(token).unwrap());
    app
}

/// A guest that has joined.
fn guest(host: &mut App) -> App {
    let mut guest = join(game_with(60, udp), invite(host));
    until(&mut [&mut guest, host], |guest| parts(guest, 0) == (true, true));
    guest
}

/// Plays until the first app is as wanted, for at most 20 of its seconds.
#[track_caller]
fn until(apps: &mut [&mut App], mut is_done: impl FnMut(&mut App) -> bool) {
    let was_done = (0..20 * 60).any(|_| {
        apps.iter_mut().for_each(|app| app.update());
        // Not every system has delivered a datagram by the time that the call returns.
        std::thread::sleep(Duration::from_micros(200));
        is_done(apps[0])
    });
    assert!(was_done, "it never happened");
}

/// Why the first app was disconnected. It must be left able to play alone.
#[track_caller]
fn ending(apps: &mut [&mut App]) -> Disconnected {
    until(apps, |app| !app.world().resource::<Endings>().0.is_empty());
    let app = &mut *apps[0];
    (0..3).for_each(|_| app.update());
    assert_eq!(**app.world().resource::<State<ClientState>>(), ClientState::Disconnected);
    assert!(all::<Actor>(app).is_empty() && app.world().contains_resource::<ProwessServer>());
    let mut endings = std::mem::take(&mut app.world_mut().resource_mut::<Endings>().0);
    assert_eq!(endings.len(), 1);
    endings.remove(0)
}

struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR"))
            .join(format!("{name}-{}", std::process::id()));
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

fn unseal(token: &Token) -> ConnectToken {
    ConnectToken::read(&mut &token.to_bytes()[..]).unwrap()
}

#[test]
fn two_players_hit_each_other() {
    let mut host = host(1);
    let mut guest = guest(&mut host);
    let (hero, peer) = (spawn_hero(&mut host, 1), all::<AuthorizedClient>(&mut host)[0]);
    host.world_mut().entity_mut(hero).insert(PlayedBy(peer));
    until(&mut [&mut guest, &mut host], |guest| !all::<Predicted>(guest).is_empty());
    for (app, number) in [(&mut host, 0), (&mut guest, 1)] {
        let hero = find(app, number).unwrap();
        tap(app, hero, tags::Input::Zap);
    }
    until(&mut [&mut guest, &mut host], |guest| {
        (health(guest, 0), health(guest, 1)) == (90.0, 90.0)
    });
}

#[test]
fn a_host_that_does_not_answer_is_reported() {
    // It keeps its port, so that the calls reach nothing else.
    let mut absent = Host::bind(LOOPBACK, 1).unwrap();
    let mut guest = join(game_with(60, udp), absent.invite());
    assert_eq!(ending(&mut [&mut guest]), Disconnected::NoAnswer);
}

#[test]
fn a_full_host_is_reported_and_has_room_once_a_guest_leaves() {
    let mut host = host(1);
    let mut first = guest(&mut host);
    let mut second = join(game_with(60, udp), invite(&mut host));
    assert_eq!(ending(&mut [&mut second, &mut first, &mut host]), Disconnected::Full);

    first.world_mut().remove_resource::<Guest>();
    until(&mut [&mut host, &mut first], |host| all::<ConnectedClient>(host).is_empty());
    let mut second = join(second, invite(&mut host));
    until(&mut [&mut second, &mut host], |guest| parts(guest, 0) == (true, true));
    assert_eq!(find(&mut first, 0), None);
}

#[test]
fn a_guest_can_go_straight_to_another_host() {
    let (mut first, mut second) = (host(1), host(1));
    spawn_hero(&mut second, 1);
    let mut guest = join(guest(&mut first), invite(&mut second));
    until(&mut [&mut guest, &mut first, &mut second], |guest| parts(guest, 1) == (true, true));
    assert_eq!(all::<ConnectedClient>(&mut first), []);
}

#[test]
fn another_build_is_reported_whichever_crate_finds_it() {
    let replicates_more = game_with(60, |app| udp(app.replicate::<Novelty>()));
    for (app, word) in [(replicates_more, "replicates"), (game_with(30, udp), "tick")] {
        let mut host = host(1);
        let mut guest = join(app, invite(&mut host));
        let reason = ending(&mut [&mut guest, &mut host]);
        assert!(matches!(&reason, Disconnected::OtherBuild(why) if why.contains(word)), "{reason}");
        until(&mut [&mut host], |host| all::<ConnectedClient>(host).is_empty());
    }
}

#[test]
fn a_host_that_quits_or_falls_silent_in_mid_fight_is_reported() {
    let mut host = host(2);
    let (mut first, mut second) = (guest(&mut host), guest(&mut host));
    assert_eq!(ending(&mut [&mut first]), Disconnected::Lost);
    host.world_mut().write_message(AppExit::Success);
    host.update();
    assert_eq!(ending(&mut [&mut second]), Disconnected::Closed);
}

#[test]
fn a_token_admits_once_and_only_while_it_is_young() {
    let mut host = host(3);
    let (token, unused) = (invite(&mut host), invite(&mut host));
    let mut first = join(game_with(60, udp), token.clone());
    until(&mut [&mut first, &mut host], |guest| parts(guest, 0) == (true, true));
    first.world_mut().remove_resource::<Guest>();
    let mut thief = join(game_with(60, udp), token);
    assert_eq!(ending(&mut [&mut thief, &mut host]), Disconnected::NoAnswer);

    host.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(700))).update();
    host.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let mut late = join(thief, unused);
    assert_eq!(ending(&mut [&mut late, &mut host]), Disconnected::NoAnswer);
}

#[test]
fn a_missing_damaged_or_expired_token_is_refused() {
    let folder = Folder::new("bad-tokens");
    let missing = Token::read(folder.0.join("none"));
    assert!(
        matches!(missing, Err(TokenError::Unreadable(it)) if it.kind() == io::ErrorKind::NotFound)
    );

    let token = Host::bind(LOOPBACK, 1).unwrap().invite();
    let bytes = token.to_bytes();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        assert!(matches!(Token::from_bytes(&changed), Err(TokenError::Damaged)));
        assert!(matches!(Token::from_bytes(&bytes[..at]), Err(TokenError::Damaged)));
    }

    let forge = |change: fn(&mut ConnectToken)| {
        let (mut sealed, mut bytes) = (unseal(&token), Vec::new());
        change(&mut sealed);
        sealed.write(&mut bytes).unwrap();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Token::from_bytes(&bytes)
    };
    assert!(forge(|_| {}).is_ok());
    assert!(matches!(forge(|it| it.server_addresses = [None; 32]), Err(TokenError::Damaged)));
    assert!(matches!(forge(|it| it.create_timestamp = u64::MAX), Err(TokenError::Damaged)));
    assert!(matches!(forge(|it| it.timeout_seconds = 0), Err(TokenError::Damaged)));
    let old = forge(|it| (it.create_timestamp, it.expire_timestamp) = (1000, 1600));
    assert!(matches!(old, Err(TokenError::Expired)));
}

#[test]
fn the_token_file_is_private_serves_guest_after_guest_and_goes_with_its_host() {
    let folder = Folder::new("token-file");
    let (path, mut host) = (folder.0.join("token"), host(0));
    host.update();
    fs::write(&path, "").unwrap();
    host.insert_resource(Host::bind(LOOPBACK, 2).unwrap().with_token_file(&path).unwrap());
    for _ in 0..2 {
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
        let mut guest = join(game_with(60, udp), Token::read(&path).unwrap());
        until(&mut [&mut guest, &mut host], |guest| parts(guest, 0) == (true, true));
    }
    host.world_mut().remove_resource::<Host>();
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 0);
}

#[test]
fn a_host_that_cannot_start_says_why_and_spoils_no_file() {
    let folder = Folder::new("bad-hosts");
    let first = Host::bind(LOOPBACK, 1).unwrap();
    assert!(matches!(Host::bind(first.address(), 1), Err(HostError::Bind(..))));
    assert!(matches!(Host::bind(LOOPBACK, 5000), Err(HostError::TooManyGuests)));
    let nowhere = (Ipv4Addr::UNSPECIFIED, 0).into();
    assert!(matches!(Host::bind_behind(LOOPBACK, nowhere, 1), Err(HostError::Unreachable(_))));
    let notes = folder.0.join("notes");
    fs::write(&notes, "buy milk").unwrap();
    for path in [notes.clone(), folder.0.clone(), folder.0.join("no/folder")] {
        let refused = Host::bind(LOOPBACK, 1).unwrap().with_token_file(path);
        assert!(matches!(refused, Err(HostError::TokenFile(..))));
    }
    assert_eq!(fs::read_to_string(notes).unwrap(), "buy milk");
}

/// A bare netcode connection to the host, which can send it anything.
fn bare_guest(host: &mut App) -> (UdpSocket, NetcodeClient) {
    let (token, socket) = (invite(host), UdpSocket::bind(LOOPBACK).unwrap());
    socket.connect(token.host()).and_then(|()| socket.set_nonblocking(true)).unwrap();
    let secure = ClientAuthentication::Secure { connect_token: unseal(&token) };
    let mut netcode =
        NetcodeClient::new(SystemTime::UNIX_EPOCH.elapsed().unwrap(), secure).unwrap();
    let mut buffer = [0; 1500];
    until(&mut [host], |_| {
        while let Ok(length) = socket.recv(&mut buffer) {
            netcode.process_packet(&mut buffer[..length]);
        }
        netcode.update(Duration::from_millis(16)).map(|(packet, _)| socket.send(packet));
        netcode.is_connected()
    });
    (socket, netcode)
}

#[test]
fn malformed_datagrams_leave_the_host_playing() {
    let mut host = host(2);
    let mut guest = guest(&mut host);
    // Renetcode reads further into a packet from an address that it knows.
    let (known, _) = bare_guest(&mut host);
    let stranger = UdpSocket::bind(LOOPBACK).unwrap();
    stranger.connect(known.peer_addr().unwrap()).unwrap();
    for prefix in 0..=u8::MAX {
        for (filler, length) in [(prefix, 39), (0xff, 39), (0, 17), (0xff, 24), (0, 0), (0, 2000)] {
            let packet = [vec![prefix], vec![filler; length]].concat();
            [&known, &stranger].iter().for_each(|socket| _ = socket.send(&packet).unwrap());
        }
        host.update();
        guest.update();
    }
    spawn_hero(&mut host, 1);
    until(&mut [&mut guest, &mut host], |guest| parts(guest, 1) == (true, true));
}

#[test]
fn a_guest_that_sends_an_impossible_slice_is_dropped_alone() {
    let mut host = host(2);
    let mut guest = guest(&mut host);
    let (socket, mut netcode) = bare_guest(&mut host);
    until(&mut [&mut host, &mut guest], |host| all::<ConnectedClient>(host).len() == 2);
    // A reliable slice on channel 0: number 9 of 2, with 1,200 bytes.
    let slice = [&[2, 0, 0, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat();
    socket.send(netcode.generate_payload_packet(&slice).unwrap().1).unwrap();
    spawn_hero(&mut host, 1);
    until(&mut [&mut guest, &mut host], |guest| parts(guest, 1) == (true, true));
    assert_eq!(all::<ConnectedClient>(&mut host).len(), 1);
}
