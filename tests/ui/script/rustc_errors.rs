use prowess::prelude::*;

#[ability]
struct Dash;

#[script]
impl Ability for Dash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..2 {
            cx.emit(misspelt);
            let _: bool = number(cx).await;
            self.no_such_method();
        }
        Ok(())
    }
}

#[script]
async fn number(cx: &mut AbilityContext<'_>) -> u32 {
    let total = 1;
    cx.next_tick().await;
    total += 1;
    total
}

#[script]
async fn missing_result(cx: &mut AbilityContext<'_>) -> Outcome {
    cx.next_tick().await;
}

fn main() {}
