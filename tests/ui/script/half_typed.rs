use prowess::prelude::*;

#[ability]
struct Zap {
    power: f32,
}

#[script]
impl Ability for Zap {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        wind_up(cx).await;
        self.;
        Ok(())
    }
}

#[script]
async fn wind_up(cx: &mut AbilityContext<'_>) {
    cx.next_tick().await;
    let level = cx.;
}

#[script]
async fn begun(cx: &mut AbilityContext<'_>) {
    wind_up(cx).await;
    cx.app;
}

fn main() {
    let _ = Grant::new(Zap { power: 1.0 });
}
