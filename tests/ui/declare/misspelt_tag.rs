use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Stunned,
    }
}

#[ability(blocked_by = [tags::Status::Stuned])]
struct Dash;

#[script]
impl Ability for Dash {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

fn main() {
    let _ = AbilityRef::of(Dash);
}
