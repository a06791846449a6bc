//! A fingerprint changes exactly when a saved run would no longer fit.

use prowess::prelude::*;
use prowess::script::Script;
use serde_json::json;

/// Declares a version of one ability, with the type of its local and the delay of its inner helper.
macro_rules! version {
    ($name:ident, $count:ty, $delay:literal, $body:item) => {
        #[allow(non_snake_case)]
        mod $name {
            use prowess::prelude::*;

            use crate::script::rig::Reloaded;

            #[ability]
            pub(super) struct $name;
            type This = $name;

            fn count() -> $count {
                1
            }

            #[script]
            async fn inner(cx: &mut AbilityContext<'_>) {
                cx.wait(ticks($delay)).await;
            }

            #[script]
            async fn outer(cx: &mut AbilityContext<'_>) {
                Reloaded(inner(cx)).or(cx.next_tick()).await;
            }

            #[script]
            $body
        }
    };
}

macro_rules! same_body {
    ($name:ident, $count:ty, $delay:literal) => {
        version!($name, $count, $delay, impl Ability for This {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                let count = count();
                outer(cx).await;
                cx.emit([count, 2]);
                Ok(())
            }
        });
    };
}

same_body!(Original, u32, 5);
same_body!(MovedAndRenamed, u32, 5);
same_body!(OtherType, i32, 5);
same_body!(OtherHelper, u32, 6);

version! { Reformatted, u32, 5, impl Ability for This {
    /// Now with docs.
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        // And a comment.
        let count=count( ); outer(
            cx,
        ).await;

        cx.emit([count, 2,]); Ok(())
    }
}}

version! { Edited, u32, 5, impl Ability for This {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let count = count();
        outer(cx).await;
        cx.emit([count, 3]);
        Ok(())
    }
}}

fn of<A: Ability>() -> u64 {
    A::script().fingerprint()
}

#[test]
fn formatting_moving_and_renaming_keep_the_fingerprint() {
    assert_eq!(of::<Reformatted::Reformatted>(), of::<Original::Original>());
    assert_eq!(of::<MovedAndRenamed::MovedAndRenamed>(), of::<Original::Original>());
}

#[test]
fn an_edit_to_the_body_changes_it() {
    assert_ne!(of::<Edited::Edited>(), of::<Original::Original>());
}

#[test]
fn an_edit_to_a_nested_and_wrapped_helper_changes_it() {
    assert_ne!(of::<OtherHelper::OtherHelper>(), of::<Original::Original>());
}

#[test]
fn a_new_type_for_a_saved_local_changes_it() {
    assert_ne!(of::<OtherType::OtherType>(), of::<Original::Original>());
}

#[test]
fn it_does_not_depend_on_the_position() {
    let mut script = Original::Original::script();
    let at_start = script.fingerprint();
    script = serde_json::from_value(json!([])).unwrap();
    assert_eq!(script.fingerprint(), at_start);
}

/// A change here cancels the running abilities in existing saves. `patches` has those that hold only
/// the exact fingerprint.
#[test]
fn it_is_the_same_in_every_build() {
    assert_eq!(of::<Original::Original>(), 8_203_367_504_717_785_300);
}
