//! The example games, shared by their binaries and their tests.
