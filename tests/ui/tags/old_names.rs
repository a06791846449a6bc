#![deny(deprecated)]
use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        #[tag(renamed_from = "Status.Dazed")]
        Stunned,
    }
}

fn main() {
    let _ = tags::Status::Dazed;
    let _ = tag!(tags, "Status.Dazed");
}
