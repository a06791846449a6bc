use prowess::prelude::*;

#[gameplay_tags(file = "Config/Missing.ini")]
mod tags {}

fn main() {
    let _ = (tags::Status, tags::Status::Stunned);
    let _ = tag!(tags, "Status.Stunned");
}
