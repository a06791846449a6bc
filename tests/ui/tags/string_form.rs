use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Stunned,
        Burning,
    }
}

#[gameplay_tags]
mod other {
    mod Elsewhere {}
}

fn never_called<T>() -> Tag {
    tag!(tags, "Status.Stuned")
}

fn main() {
    let _ = tag!(tags, "Elsewhere");
}
