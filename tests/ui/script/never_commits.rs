use prowess::prelude::*;

#[ability(cooldown = secs(4.0), manual_commit)]
struct Free;

#[script]
impl Ability for Free {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let release = cx.wait_release();
        release.or(cx.wait(secs(1.0))).await;
        cx.emit(cx.level());
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        cx.emit(0.0);
    }
}

#[ability(cooldown = secs(4.0), manual_commit)]
struct PaysAtTheEnd;

#[script]
impl Ability for PaysAtTheEnd {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        cx.commit().ok();
    }
}

fn main() {
    let _ = Grant::new(Free);
}
