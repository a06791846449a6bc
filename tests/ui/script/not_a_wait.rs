use prowess::prelude::*;

async fn ordinary() -> u32 {
    1
}

#[script]
async fn caller(cx: &mut AbilityContext<'_>) -> u32 {
    cx.next_tick().await;
    ordinary().await + 1
}

fn main() {}
