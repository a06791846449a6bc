use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Stunned,
        Stunned,
        OnFire,
        Onfire,
    }
    mod Status {
        mod Wet {}
    }
    mod TABLE {}
}

fn main() {
    use tags::Status;
    let _ = [Status::Stunned, Status::OnFire, Status::Onfire, Status::Wet];
}
