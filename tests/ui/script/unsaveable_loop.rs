use prowess::prelude::*;

#[script]
async fn each(cx: &mut AbilityContext<'_>, list: Vec<u32>) {
    for _ in list.iter().enumerate() {
        cx.next_tick().await;
    }
}

#[script]
async fn borrowed(cx: &mut AbilityContext<'_>, list: Vec<u32>) {
    for &item in &list {
        cx.next_tick().await;
        cx.emit(item);
    }
}

fn main() {}
