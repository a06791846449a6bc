use prowess::prelude::*;

#[gameplay_tags(flie = "tags.ini")]
mod tags {
    enum Status {
        Stunned(u8),
        Burning = 2,
    }
    pub fn helper() {}
}

#[gameplay_tags]
enum Loose {
    One,
}

fn main() {
    let _ = (tags::Status::Stunned, tags::Status::Burning, tags::helper(), Loose::One);
}
