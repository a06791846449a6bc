//! Plays the roguelike's fight, and prints what happens. A seed, if given, changes the loot.

use std::io::Write;

use prowess_examples::Fallible;
use prowess_examples::roguelike::Fight;

fn main() -> Fallible {
    let seed = std::env::args_os().nth(1).map_or(Some(0), |seed| seed.to_str()?.parse().ok());
    let mut fight =
        Fight::new(seed.ok_or("usage: roguelike [SEED], where SEED is a whole number")?)?;
    while !fight.is_over() {
        fight.take_turn()?;
    }
    Ok(writeln!(std::io::stdout(), "{}", fight.timeline.join("\n"))?)
}
