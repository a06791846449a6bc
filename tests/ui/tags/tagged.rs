use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Movement {
        Walking,
    }
}

#[tagged]
enum Mode {
    #[tag(tags::Movement::Walking)]
    Walking,
    Flying,
}

#[tagged("Movement")]
enum Quoted {
    Walking,
}

#[tagged]
struct NotAnEnum;

fn main() {
    let _ = (Mode::Flying.tag(), Quoted::Walking.tag(), NotAnEnum);
}
