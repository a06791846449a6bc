use prowess::prelude::*;

#[ability]
struct Shared;

#[script]
impl Ability for Shared {
    async fn activate(&self, cx: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

#[ability]
struct Misspelt;

#[script]
impl Ability for Misspelt {
    async fn activat(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }

    async fn wind_up(&mut self) {}
}

#[ability]
struct Empty;

#[script]
impl Ability for Empty {}

#[script]
impl Empty {}

impl Shared {
    #[script]
    async fn method(&mut self, cx: &mut AbilityContext<'_>) {}
}

#[script]
async fn no_context(ticks: u32) {}

#[script]
fn not_async(cx: &mut AbilityContext<'_>) {}

#[script]
async fn by_reference(cx: &mut AbilityContext<'_>, list: &[u32]) {}

#[script(fast)]
async fn with_flag(cx: &mut AbilityContext<'_>) {}

#[script]
struct NotCode;

fn main() {
    let _ = (Shared::script(), Misspelt::script(), Empty::script(), no_context(1), NotCode);
}
