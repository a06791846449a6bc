use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        #[tag(name = "A.B")]
        Dotted,
        #[tag(name = "It's")]
        Quoted,
        #[tag(name = "")]
        Empty,
        #[tag(renamed_from = ["Status.Wet", "Status.Damp", "Status..Moist"])]
        Soaked,
        #[tag(renamed_from = "Status.Damp")]
        Wet,
        #[tag(renamed_from = Dry)]
        #[tag(name = "Arid")]
        Parched,
    }
}

fn main() {
    let _ = [tags::Status::Dotted, tags::Status::Quoted, tags::Status::Empty];
}
