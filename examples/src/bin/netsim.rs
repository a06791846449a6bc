//! Measures the network layer over simulated links. `netsim cost` and `netsim crowd` time
//! the server instead.

use prowess_examples::Fallible;
use prowess_examples::netsim::{aiming, battle, fairness, joining, running, spawning};

fn main() -> Fallible {
    match std::env::args().nth(1).as_deref() {
        None => figures(),
        Some("cost") => cost(),
        Some("crowd") => crowd(),
        Some(_) => Err("usage: netsim [cost | crowd]".into()),
    }
}

fn cost() -> Fallible {
    for clients in [10, 100, 1000] {
        let tick = battle::server_cost(clients)?;
        println!("server_us_per_tick_{clients}={:.0}", tick.as_secs_f64() * 1e6);
    }
    Ok(())
}

fn crowd() -> Fallible {
    let cost = running::fight(50, 1)?;
    println!("crowd_server_us_per_tick={:.0}", cost.tick.as_secs_f64() * 1e6);
    println!("crowd_shared_us_per_tick={:.0}", cost.tick_among_clients.as_secs_f64() * 1e6);
    println!("crowd_down_kb_per_s={:.1}", cost.down_kb_per_s);
    println!("crowd_hits_per_s={:.2}", cost.hits_per_s);
    println!("crowd_seen_hits_percent={:.1}", cost.seen_hits_percent);
    Ok(())
}

fn figures() -> Fallible {
    println!("fair_runs_percent={:.1}", fairness::fair_runs_percent(1000)?);
    println!("cheater_shots={}", fairness::cheater_shots()?);
    println!("lossless_corrections={}", battle::lossless_corrections(100_000, false)?);
    println!("server_only_corrections={}", battle::lossless_corrections(100_000, true)?);
    println!("converge_ms={}", battle::slowest_convergence(200)?.as_millis());
    let melee = battle::sixteen_players(3600)?;
    println!("repeated_cues={}", melee.repeated_cues);
    println!("honest_hits_percent={:.2}", aiming::accepted_percent(0.0, 2000)?);
    println!("false_hits_accepted={}", aiming::shoot(1.0, 2000)?.accepted);
    println!("down_kb_per_s={:.2}", melee.down_kb_per_s);
    println!("moving_down_kb_per_s={:.1}", running::fight(8, 6)?.down_kb_per_s);
    println!("up_kb_per_s={:.2}", melee.up_kb_per_s);
    println!("join_ms={}", joining::slow_join(500)?.as_millis());
    let flaws = spawning::volleys(50)?;
    println!("spawn_delay_ticks={}", flaws.delay_ticks);
    println!("duplicate_spawns={}", flaws.duplicates);
    println!("orphan_spawns={}", flaws.orphans);
    println!("flight_bytes={}", spawning::flight_bytes()?);
    Ok(())
}
