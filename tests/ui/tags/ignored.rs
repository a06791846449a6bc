use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        #[tag(crate = ::prowess)]
        Stunned,
        #[tag(renamed_from = [])]
        Burning,
    }
}

#[tagged(tags::Status)]
enum Ailment {
    #[tag(tags::Status::Stunned)]
    Dazed,
}

fn main() {
    let _ = (Ailment::Dazed.tag(), tags::Status::Burning);
}
