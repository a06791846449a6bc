//! The duel, with exports for Node. Nothing here names the `expansion` crate unless the feature
//! `expansion` is on.

#[path = "../../../examples/src/duel/mod.rs"]
pub mod duel;

use std::error::Error;
use std::sync::Mutex;

use duel::{Duel, TICKS, kit};
use prowess::save::LoadOptions;

/// The tick on which the native program saves.
pub const SAVED_AT: u32 = 4_321;

/// The save on the way in, and the answer on the way out.
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// What a wasm game does once, before it loads anything.
fn register() -> Result<(), Box<dyn Error>> {
    kit::tags::TABLE.register()?;
    #[cfg(feature = "expansion")]
    expansion::tags::TABLE.register()?;
    prowess::register::<kit::Vitals>()?;
    prowess::register::<kit::Footing>()?;
    prowess::register::<kit::Hit>()?;
    prowess::register::<kit::Burn>()?;
    prowess::register::<kit::Slow>()?;
    prowess::register::<kit::Sip>()?;
    prowess::register::<kit::Bolt>()?;
    prowess::register::<kit::Beam>()?;
    prowess::register::<kit::Dash>()?;
    prowess::register::<kit::Ward>()?;
    Ok(prowess::register::<kit::Leech>()?)
}

/// Plays to the last tick, from the start or from a save, and gives the checksum.
pub fn finish(save: &[u8]) -> Result<String, Box<dyn Error>> {
    let mut duel = Duel::new()?;
    if !save.is_empty() {
        register()?;
        let report = duel.system.load(save, &LoadOptions::new())?;
        if !report.changes().is_empty() {
            return Err(report.to_string().into());
        }
    }
    duel.play(TICKS - duel.system.tick() as u32)?;
    Ok(format!("checksum={:016x}", duel.system.checksum()))
}

/// Resizes the buffer, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Replaces the save in the buffer with the answer, and returns its length.
#[unsafe(no_mangle)]
pub extern "C" fn run() -> usize {
    let mut buffer = BUFFER.lock().unwrap();
    *buffer = finish(&buffer).unwrap_or_else(|error| error.to_string()).into();
    buffer.len()
}
