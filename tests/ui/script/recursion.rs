use prowess::prelude::*;

#[script]
async fn countdown(cx: &mut AbilityContext<'_>, from: u32) {
    if from > 0 {
        countdown(cx, from - 1).or(cx.next_tick()).await;
    }
}

fn main() {}
