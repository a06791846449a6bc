//! Answers Prowess's traces, overlaps and sweeps from avian's colliders.
