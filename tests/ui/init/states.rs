use prowess::prelude::*;

#[init_states]
enum Untidy {
    Spawned = 3,
    Loaded(u32),
    Ready,
    READY,
    Spawned,
}

#[init_states]
enum Empty {}

#[init_states(name = "Two Words")]
enum Misnamed {
    Spawned,
}

#[init_states]
struct NotAnEnum;

fn main() {
    let _ = (transition!(Untidy::Spawned => Untidy::Loaded), Misnamed::Spawned.tag(), NotAnEnum);
}
