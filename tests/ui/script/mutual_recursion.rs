use prowess::prelude::*;

#[script]
async fn ping(cx: &mut AbilityContext<'_>) {
    pong(cx).await;
}

#[script]
async fn pong(cx: &mut AbilityContext<'_>) {
    ping(cx).await;
}

fn main() {}
