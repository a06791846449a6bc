//! How a client's connection, or each of a server's, is doing.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use bevy_prowess::{LocalServer, ProwessClient, ProwessServer};
use prowess::net::{Client, ClientId, PeerStats, Traffic};

use crate::widgets::{line, scrolled, section};

type Row = (&'static str, String);

/// Bytes a second, in and out.
struct Meter {
    since: (Duration, Traffic),
    rates: Option<[f32; 2]>,
}

impl Meter {
    fn rows(&mut self, now: Duration, traffic: Traffic) -> [Row; 3] {
        let (then, old) = self.since;
        let seconds = now.saturating_sub(then).as_secs_f32();
        if seconds >= 1.0 {
            // The counts of a new connection start from zero.
            let rate = |new: u64, old| new.checked_sub(old).unwrap_or(new) as f32 / seconds;
            let received = rate(traffic.bytes_received, old.bytes_received);
            self.rates = Some([received, rate(traffic.bytes_sent, old.bytes_sent)]);
            self.since = (now, traffic);
        }
        let flow = |way: usize, count| match self.rates {
            Some(rates) => format!("{count} datagrams, {:.1} kB/s", rates[way] / 1000.0),
            None => format!("{count} datagrams"),
        };
        [
            ("Received", flow(0, traffic.received)),
            ("Sent", flow(1, traffic.sent)),
            ("Dropped on arrival", format!("{} datagrams", traffic.dropped)),
        ]
    }
}

#[derive(Default)]
pub(crate) struct Page {
    /// A client's own connection is under `None`.
    meters: BTreeMap<Option<ClientId>, Meter>,
}

impl Page {
    pub(crate) fn show(&mut self, ui: &mut Ui, world: &World) {
        let now = world.get_resource::<Time<Real>>().map_or(Duration::ZERO, Time::elapsed);
        let mut old = std::mem::take(&mut self.meters);
        let mut table = |ui: &mut Ui, key, title: &str, mut rows: Vec<Row>, traffic| {
            let meter = old.remove(&key).unwrap_or(Meter { since: (now, traffic), rates: None });
            rows.extend(self.meters.entry(key).or_insert(meter).rows(now, traffic));
            section(ui, title, [rows], grid);
        };
        let client = world.get_resource::<ProwessClient>();
        let host = world.get_resource::<LocalServer>().map_or(world, LocalServer::world);
        scrolled(ui, |ui| {
            if let Some(client) = client {
                table(ui, None, "This client", of_client(client), client.stats().traffic);
            }
            match host.get_resource::<ProwessServer>() {
                Some(server) if server.clients().next().is_none() => {
                    line(ui, "No client is connected.");
                }
                Some(server) => {
                    for (id, stats) in server.clients().flat_map(|id| Some((id, server.stats(id)?)))
                    {
                        let title = format!("The server's client {}", id.0);
                        table(ui, Some(id), &title, of_peer(stats), stats.traffic);
                    }
                }
                None if client.is_none() => line(ui, "This app is neither a client nor a server."),
                None => {}
            }
        });
    }
}

fn grid(ui: &mut Ui, rows: Vec<Row>) {
    egui::Grid::new("rows").striped(true).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.label(value);
            ui.end_row();
        }
    });
}

fn link(is_congested: bool) -> &'static str {
    if is_congested { "congested" } else { "clear" }
}

fn of_client(client: &Client) -> Vec<Row> {
    let stats = client.stats();
    let state = if client.is_connected() { link(stats.is_congested) } else { "not connected" };
    let delay = client.server_tick().saturating_sub(client.seen_tick());
    vec![
        ("Link", state.to_owned()),
        ("Round trip", format!("{} ms", stats.round_trip.as_millis())),
        ("Predicts ahead by", format!("{} ticks", stats.lead)),
        ("Draws others behind by", format!("{delay} ticks")),
        ("Corrections", stats.corrections.to_string()),
        ("Replayed", format!("{} ticks", stats.replayed_ticks)),
        ("Checkpoints", stats.checkpoints.to_string()),
        ("Inputs waiting", stats.deferred_inputs.to_string()),
    ]
}

fn of_peer(stats: PeerStats) -> Vec<Row> {
    let PeerStats { commands, late_commands: late, refused_commands: refused, .. } = stats;
    vec![
        ("Link", link(stats.is_congested).to_owned()),
        ("Commands", format!("{commands}, {late} late, {refused} refused")),
        ("Checkpoint's age", format!("{} ticks", stats.checkpoint_age)),
        ("Backlog", format!("{} bytes", stats.backlog)),
        ("Allowance", format!("{} bytes a send", stats.allowance)),
        ("Actors waiting", stats.waiting_actors.to_string()),
        ("Cues and hits dropped", stats.dropped_cues_and_hits.to_string()),
        ("Lost", format!("{} datagrams", stats.lost)),
    ]
}
