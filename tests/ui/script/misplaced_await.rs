use prowess::prelude::*;

#[script]
async fn number(cx: &mut AbilityContext<'_>) -> u32 {
    cx.next_tick().await;
    1
}

#[script]
async fn misplaced(cx: &mut AbilityContext<'_>, mut count: u32) -> u32 {
    assert_eq!(number(cx).await, 1);
    let _ = Some(1).map(|_| number(cx).await);
    match count {
        0 if number(cx).await > 0 => {}
        _ => {}
    }
    #[cfg(debug_assertions)]
    cx.next_tick().await;
    let _ = const { number(cx).await };
    count.max({
        count += 1;
        number(cx).await
    })
}

#[script]
async fn caller(cx: &mut AbilityContext<'_>) -> u32 {
    misplaced(cx, 1).await
}

fn main() {}
