//! Carries Prowess's replication over bevy_replicon's connection.
