use prowess::prelude::*;

#[init_states]
enum Init {
    Spawned,
    Loaded,
    Ready,
}

fn main() {
    let _ = transition!(Init::Spawned => Init::Ready);
    let _ = transition!(Init::Ready => Init::Loaded);
    let _ = transition!(Init::Loaded => Init::Loaded);
    let _ = transition!(Init::Spawned);
}
