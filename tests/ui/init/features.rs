use prowess::prelude::*;

#[init_states]
enum Init {
    Spawned,
    Loaded,
    Ready,
}

#[init_feature(Init, wait = [])]
struct Misspelt;
impl Feature for Misspelt {}

#[init_feature]
struct Chainless;
impl Feature for Chainless {}

#[init_feature(Init)]
struct WithData {
    count: u32,
}
impl Feature for WithData {}

#[init_feature(Init, waits = [Init::Spawned.manual()])]
struct NeverStarts;
impl Feature for NeverStarts {}

#[init_feature(Init)]
struct Unimplemented;

#[init_feature(Init)]
enum NotAStruct {}

#[init_group]
struct Empty;

#[init_group(Misspelt, "Chainless")]
struct Quoted;

#[init_group(Misspelt, Chainless, WithData)]
struct Pawn;

fn main() {}
