//! avian turns on features of Bevy's. Asking for it here gives every `--workspace` command the same
//! build of Bevy, while the arena alone builds no physics.
