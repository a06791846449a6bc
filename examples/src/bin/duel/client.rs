//! A client, played by a bot.

use std::fs::File;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use prowess::net::{Client, ClientEvent};
use prowess::prelude::*;
use prowess_examples::Fallible;
use prowess_examples::shooter::TICK_RATE;
use renetcode::{ClientAuthentication, ConnectToken, NetcodeClient};

use crate::bot::Bot;
use crate::rules::{self, Phase, RESULT};
use crate::socket::{Socket, time_of_day};

/// How long the last changes may come after the server's scoreboard.
const SETTLING: Duration = Duration::from_secs(5);

fn read_token(path: &Path) -> Fallible<ConnectToken> {
    let token = ConnectToken::read(&mut File::open(path)?)?;
    token.server_addresses[0].ok_or("it names no server")?;
    Ok(token)
}

/// Stays on loopback if the server is there.
fn own_address(server: SocketAddr) -> SocketAddr {
    let ip = match server.ip() {
        ip if ip.is_loopback() => ip,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    SocketAddr::new(ip, 0)
}

fn phase(system: &AbilitySystem) -> Phase {
    system.actors().find_map(|actor| system.state(actor)).cloned().unwrap_or_default()
}

pub(crate) fn run(token: &Path) -> Fallible {
    let connect_token = read_token(token)
        .map_err(|error| format!("cannot read the token {}: {error}", token.display()))?;
    let mut netcode =
        NetcodeClient::new(time_of_day()?, ClientAuthentication::Secure { connect_token })?;
    let mut socket = Socket::bind(own_address(netcode.server_addr()))?;
    let outcome = play(&mut netcode, &mut socket);
    if let Ok((to, packet)) = netcode.disconnect() {
        socket.send(to, packet);
    }
    outcome
}

fn play(netcode: &mut NetcodeClient, socket: &mut Socket) -> Fallible {
    let (mut system, mut scene) = (AbilitySystem::new(TICK_RATE), Sandbox::default());
    let mut client = Client::new(&mut system, time_of_day()?.as_millis() as u32);
    let (mut bot, mut confirmed, mut rejected, mut ended) = (Bot::default(), 0, 0, None);
    loop {
        let (now, passed) = socket.next_frame()?;
        if let Some((packet, to)) = netcode.update(passed) {
            socket.send(to, packet);
        }
        for (_, mut packet) in socket.receive() {
            if let Some(datagram) = netcode.process_packet(&mut packet) {
                client.receive(now, datagram).ok();
            }
        }
        if let Some(reason) = netcode.disconnect_reason() {
            return Err(format!("disconnected: {reason}").into());
        }

        while let Some(tick) = client.next_tick(now, &mut system, &scene) {
            if !tick.is_replay() {
                let phase = phase(&system);
                bot.play(&mut system, &client.owned().collect::<Vec<_>>(), &phase)?;
            }
            rules::simulate(&mut system, &mut scene)?;
        }
        while netcode.is_connected()
            && let Some(datagram) = client.poll_transmit(now)
        {
            let (to, packet) = netcode.generate_payload_packet(&datagram)?;
            socket.send(to, packet);
        }

        while let Some(event) = client.poll_event() {
            match event {
                ClientEvent::Confirmed { .. } => confirmed += 1,
                ClientEvent::Rejected { .. } => rejected += 1,
                ClientEvent::Refused { mismatch, .. } => return Err(mismatch.into()),
                ClientEvent::Lost { reason, .. } => {
                    return Err(format!("the server is lost: {reason:?}").into());
                }
                _ => {}
            }
        }
        let Phase::Over(truth) = phase(&system) else { continue };
        let (seen, stats) = (rules::scoreboard(&system), client.stats());
        if seen == truth {
            println!(
                "{confirmed} predictions confirmed, {rejected} rejected, {} corrections, \
                 {} bytes up, {} down",
                stats.corrections, stats.traffic.bytes_sent, stats.traffic.bytes_received
            );
            println!("{RESULT}{seen}");
            return Ok(());
        }
        if now > *ended.get_or_insert(now) + SETTLING {
            return Err(format!("the server has {truth}\nbut this client has {seen}").into());
        }
    }
}
