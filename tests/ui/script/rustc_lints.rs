use prowess::prelude::*;

#[ability]
struct Dash;

#[script]
#[deny(unused)]
impl Ability for Dash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let forgotten = 1;
        let mut constant = 2;
        fallible(cx);
        fallible(cx).await;
        cx.emit(constant);
        Ok(())
    }
}

#[script]
async fn fallible(cx: &mut AbilityContext<'_>) -> Outcome {
    cx.next_tick().await;
    Ok(())
}

fn main() {}
