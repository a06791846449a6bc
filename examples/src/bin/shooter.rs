//! Plays the shooter's skirmish, and prints what happens.

use std::io::Write;

use prowess_examples::Fallible;
use prowess_examples::shooter::Fight;

fn main() -> Fallible {
    let mut fight = Fight::new()?;
    while !fight.is_over() {
        fight.step()?;
    }
    let (timeline, scores) = (fight.timeline.join("\n"), fight.scoreboard().join("\n"));
    Ok(writeln!(std::io::stdout(), "{timeline}\n\n{scores}")?)
}
