use prowess::prelude::*;

struct Handle(u32);

fn release(_: Handle) {}

#[ability]
struct Channel;

#[script]
impl Ability for Channel {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let handle = Handle(1);
        if handle.0 > 0 {
            cx.next_tick().await;
        }
        cx.next_tick().await;
        release(handle);
        Ok(())
    }
}

#[script]
async fn borrowed(cx: &mut AbilityContext<'_>, list: Vec<u32>) -> u32 {
    let first = &list[0];
    cx.next_tick().await;
    *first
}

#[script]
async fn text(cx: &mut AbilityContext<'_>) -> usize {
    let name = "static";
    cx.next_tick().await;
    name.len()
}

#[script]
async fn closure(cx: &mut AbilityContext<'_>) -> u32 {
    let double = |n: u32| n * 2;
    cx.next_tick().await;
    double(1)
}

#[script]
async fn argument(cx: &mut AbilityContext<'_>, handle: Handle) {
    release(handle);
}

#[script]
async fn operand(cx: &mut AbilityContext<'_>) -> u32 {
    (Handle(1), argument(cx, Handle(2)).await).0.0
}

fn main() {
    let _ = Channel::script();
}
