//! Steps, saves and rolls back Prowess under bevy_ggrs.
