//! Save games.

use prowess::save::{LoadError, LoadOptions, LoadReport, SaveError};

use crate::Prowess;

impl Prowess {
    /// Every actor as bytes, running abilities included. Synced components are as they were after
    /// the last tick or frame, or as they were spawned since.
    ///
    /// # Errors
    /// If one of the game's values cannot be serialized.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.system.save()
    }

    /// Replaces every actor with those of a [`save`](Self::save). Entities follow as after
    /// [`restore`](Self::restore).
    ///
    /// # Errors
    /// If the save is damaged, too new, or names what this build lacks. Nothing changes.
    pub fn load(&mut self, bytes: &[u8], options: &LoadOptions) -> Result<LoadReport, LoadError> {
        let report = self.system.load(bytes, options)?;
        self.follow_replacement();
        Ok(report)
    }
}
