use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Stunned,
        Burning,
    }
}

fn main() {
    let _ = tags::Status::Stuned;
}
