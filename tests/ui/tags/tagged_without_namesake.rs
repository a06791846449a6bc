use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Movement {
        Walking,
    }
}

#[tagged(tags::Movement)]
enum ByName {
    Walking,
    Swimming,
}

fn main() {
    let _ = ByName::Swimming.tag();
}
