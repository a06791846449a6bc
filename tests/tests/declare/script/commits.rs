//! `manual_commit` is accepted wherever the `commit` stands.

use std::task::Poll;

use prowess::prelude::*;

fn pay(cx: &mut RunContext<'_>) {
    cx.commit().unwrap();
}

#[script]
async fn pay_later(cx: &mut AbilityContext<'_>) {
    cx.next_tick().await;
    pay(cx);
}

trait Pay {
    fn pay(&mut self);
}

impl Pay for AbilityContext<'_> {
    fn pay(&mut self) {
        pay(self);
    }
}

#[game_data]
struct Payment;

impl Wait for Payment {
    type Output = ();

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<()> {
        pay(cx);
        Poll::Ready(())
    }
}

macro_rules! pays {
    ($($test:ident: $name:ident |$cx:ident| $body:expr;)*) => {$(
        #[ability(manual_commit, cooldown = secs(4.0))]
        struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, $cx: &mut AbilityContext<'_>) -> Outcome {
                $body;
                Ok(())
            }
        }

        #[test]
        fn $test() {
            let (mut system, hero) = crate::script::rig::start($name);
            system.step(&());
            assert!(system.ability(hero, $name).unwrap().cooldown().is_some());
        }
    )*};
}

pays! {
    a_plain_function_can_commit: ByFunction |cx| pay(cx);
    a_helper_can_commit: ByHelper |cx| pay_later(cx).await;
    a_method_of_the_games_can_commit: ByMethod |cx| cx.pay();
    a_wait_of_the_games_can_commit: ByWait |cx| cx.next_tick().or(Payment).await;
    a_macros_argument_can_commit: ByMacro |cx| assert!(cx.commit().is_ok());
}
