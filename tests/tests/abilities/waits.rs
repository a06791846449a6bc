use crate::rig::*;

/// Declares an ability whose script is `body`.
macro_rules! waiter {
    ($name:ident $({ $field:ident: $kind:ty })?, |$cx:ident| { $($body:tt)* }) => {
        #[ability(input = tags::Button::Use)]
        struct $name { $($field: $kind)? }

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, $cx: &mut AbilityContext<'_>) -> Outcome {
                $(let $field = self.$field;)?
                $($body)*
            }
        }
    };
}

/// Notes `what`, and the tick.
fn mark(cx: &mut RunContext<'_>, what: impl std::fmt::Display) {
    let tick = cx.system().tick();
    note(cx, format!("{what} at {tick}"));
}

#[ability(tags = [tags::Action::Fire::Alt], manual_commit)]
struct Charge;

#[script]
impl Ability for Charge {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(ticks(3)).await;
        cx.commit()?;
        cx.wait(ticks(2)).await;
        Ok(())
    }
}

#[ability(tags = [tags::Action::Move])]
struct Hop;

instant!(Hop);

#[test]
fn a_delay_ends_on_the_first_tick_that_it_is_due_and_zero_waits_one_tick() {
    waiter!(Delays, |cx| {
        for span in 0..3 {
            cx.wait([secs(0.0), millis(250), millis(17)][span]).await;
            mark(cx, "woke");
        }
        cx.next_tick().await;
        mark(cx, "woke");
        Ok(())
    });
    let (mut rig, _) = rig![Delays {}];
    rig.start(Delays).unwrap();
    rig.settle();
    assert_eq!(rig.notes(), NOTHING);
    rig.steps(30);
    assert_eq!(rig.notes(), ["woke at 1", "woke at 16", "woke at 18", "woke at 19"]);
}

#[test]
fn a_repeat_acts_at_once_and_then_on_each_beat() {
    waiter!(Burst, |cx| {
        for shot in 0..3 {
            if shot > 0 {
                cx.every(secs(0.5)).await;
            }
            mark(cx, "shot");
        }
        Ok(())
    });
    let (mut rig, _) = rig![Burst {}];
    rig.start(Burst).unwrap();
    rig.steps(60);
    assert_eq!(rig.notes(), ["shot at 0", "shot at 30", "shot at 60"]);
    assert_eq!(rig.running(), NOTHING);
}

#[test]
fn a_wait_dies_with_its_run_and_does_not_wake_the_next() {
    waiter!(Fuse, |cx| {
        cx.wait(ticks(10)).or(cx.wait_event(tags::Signal::Ping)).await;
        mark(cx, "bang");
        Ok(())
    });
    let (mut rig, hero) = rig![Fuse {}];
    rig.start(Fuse).unwrap();
    rig.steps(5);
    rig.send_event(hero, tags::Signal::Ping).unwrap();
    rig.cancel(hero, Fuse);
    rig.start(Fuse).unwrap();
    rig.steps(20);
    assert_eq!(rig.notes(), ["bang at 15"]);
}

#[test]
fn input_waits_fire_once_with_the_time_since_they_began() {
    waiter!(DoubleTap, |cx| {
        let held = cx.wait_release().await;
        note(cx, format!("held {}", held.ticks()));
        let again = cx.wait_release().await;
        note(cx, format!("up already {}", again.ticks()));
        let gap = cx.wait_press().await;
        note(cx, format!("gap {}", gap.ticks()));
        let down = cx.wait_press().or_held().await;
        note(cx, format!("down already {}", down.ticks()));
        Ok(())
    });
    let (mut rig, hero) = rig![DoubleTap {}];
    rig.press(hero, tags::Button::Use).unwrap();
    rig.steps(45);
    rig.release(hero, tags::Button::Use).unwrap();
    rig.steps(7);
    rig.press(hero, tags::Button::Use).unwrap();
    rig.steps(3);
    assert_eq!(rig.notes(), ["held 45", "up already 0", "gap 7", "down already 0"]);
    assert_eq!(rig.running(), NOTHING);
}

#[test]
fn an_event_wait_is_exact_unless_it_asks_for_children() {
    waiter!(Ears, |cx| {
        let exact = cx.wait_event(tags::Signal::Hit).await;
        note(cx, exact.magnitude());
        let child = cx.wait_event(tags::Signal::Hit).or_children().await;
        note(cx, child.tag());
        Ok(())
    });
    let (mut rig, _) = rig![Ears {}];
    rig.start(Ears).unwrap();
    rig.send(GameplayEvent::new(tags::Signal::Hit::Head).with_magnitude(1.0));
    rig.send(GameplayEvent::new(tags::Signal::Hit).with_magnitude(2.0));
    rig.send(tags::Signal::Hit::Head);
    assert_eq!(rig.notes(), ["2", "Signal.Hit.Head"]);
}

#[test]
fn an_event_loop_hears_each_event_of_one_tick_in_order() {
    waiter!(Tally, |cx| {
        loop {
            let event = cx.wait_event(tags::Signal::Ping).await;
            note(cx, event.magnitude());
        }
    });
    let (mut rig, hero) = rig![Tally {}];
    rig.send(tags::Signal::Ping);
    rig.start(Tally).unwrap();
    for size in [1.0, 2.0, 3.0] {
        rig.send_event(hero, GameplayEvent::new(tags::Signal::Ping).with_magnitude(size)).unwrap();
    }
    rig.steps(2);
    assert_eq!(rig.notes(), ["1", "2", "3"]);
}

#[test]
fn a_wait_can_watch_another_actor_and_fails_when_that_one_goes() {
    waiter!(Spy { other: ActorId }, |cx| {
        cx.wait_event(tags::Signal::Ping).on(other).await?;
        note(cx, "event");
        cx.wait_tag(tags::Status).on(other).await?;
        note(cx, "tag");
        cx.wait_tag_removed(tags::Status).on(other).await?;
        note(cx, "never");
        Ok(())
    });
    let (mut rig, hero) = rig![];
    let other = rig.spawn();
    rig.grant(hero, Spy { other }).unwrap();
    rig.start(Spy).unwrap();
    rig.send(tags::Signal::Ping);
    assert_eq!(rig.notes(), NOTHING);
    rig.send_event(other, tags::Signal::Ping).unwrap();
    rig.settle();
    rig.add_tag(other, tags::Status::Armed).unwrap();
    rig.settle();
    rig.despawn(other).unwrap();
    assert_eq!(rig.story_of(Rig::settle), ["Aborted Spy"]);
    assert_eq!(rig.notes(), ["event", "tag"]);
}

#[test]
fn a_tag_wait_is_over_at_once_if_it_is_so_already() {
    waiter!(Glance, |cx| {
        cx.wait_tag(tags::Status).await;
        cx.wait_tag_removed(tags::Status::Stunned).await;
        mark(cx, "both");
        Ok(())
    });
    let (mut rig, _) = rig![Glance {}];
    rig.gain(tags::Status::Armed);
    rig.start(Glance).unwrap();
    assert_eq!(rig.notes(), ["both at 0"]);
}

#[test]
fn a_tag_wait_catches_a_tag_that_came_and_went_within_a_tick() {
    waiter!(Flicker, |cx| {
        loop {
            cx.wait_tag(tags::Status::Stunned).await;
            note(cx, "on");
            cx.wait_tag_removed(tags::Status::Stunned).await;
            note(cx, "off");
        }
    });
    let (mut rig, hero) = rig![Flicker {}];
    rig.start(Flicker).unwrap();
    rig.add_tag(hero, tags::Status::Stunned).unwrap();
    rig.lose(tags::Status::Stunned);
    assert_eq!(rig.notes(), ["on", "off"]);
    rig.add_tag(hero, tags::Status::Stunned).unwrap();
    rig.add_tag(hero, tags::Status::Stunned).unwrap();
    rig.remove_tag_stacks(hero, tags::Status::Stunned, 2).unwrap();
    rig.settle();
    assert_eq!(rig.notes(), ["on", "off"]);
}

#[test]
fn a_count_wait_gives_each_new_count() {
    waiter!(Stacks, |cx| {
        loop {
            let count = cx.wait_tag_count(tags::Status).await;
            note(cx, count);
        }
    });
    let (mut rig, hero) = rig![Stacks {}];
    rig.start(Stacks).unwrap();
    rig.add_tag(hero, tags::Status::Armed).unwrap();
    rig.add_tag_stacks(hero, tags::Status::Burning, 2).unwrap();
    rig.lose(tags::Status::Armed);
    assert_eq!(rig.notes(), ["1", "3", "2"]);
}

#[test]
fn a_query_wait_is_over_when_the_query_turns_true_or_false() {
    const READY: TagQuery = TagQuery::all(&[tags::Status::Armed, tags::Status::Aiming]);
    waiter!(Poised, |cx| {
        cx.wait_tag_query(READY).await;
        note(cx, "ready");
        cx.wait_tag_query_unmet(READY).await;
        note(cx, "no longer");
        Ok(())
    });
    let (mut rig, _) = rig![Poised {}];
    rig.start(Poised).unwrap();
    rig.gain(tags::Status::Armed);
    assert_eq!(rig.notes(), NOTHING);
    rig.gain(tags::Status::Aiming);
    assert_eq!(rig.notes(), ["ready"]);
    rig.lose(tags::Status::Armed);
    assert_eq!(rig.notes(), ["no longer"]);
}

#[test]
fn a_script_can_wait_for_another_ability_to_start_commit_and_end() {
    waiter!(Follow, |cx| {
        let prowess::wait::OtherRun { ability, run, .. } =
            cx.wait_ability_start().tagged(tags::Action::Fire).await;
        mark(cx, ability);
        cx.wait_ability_commit().matching(TagQuery::none(&[tags::Action::Move])).await;
        mark(cx, "commit");
        cx.wait_ended(run).await;
        mark(cx, "end");
        Ok(())
    });
    let (mut rig, _) = rig![Follow {}, Charge, Hop];
    rig.start(Follow).unwrap();
    rig.start(Hop).unwrap();
    rig.steps(1);
    rig.start(Charge).unwrap();
    rig.start(Hop).unwrap();
    rig.steps(10);
    assert_eq!(rig.notes(), ["Hop", "Charge at 1", "Hop", "commit at 4", "end at 6"]);
}

#[test]
fn an_ability_that_a_script_starts_runs_once_that_script_waits() {
    waiter!(Combo, |cx| {
        let hop = cx.activate(Hop)?;
        note(cx, "asked");
        cx.wait_ended(hop).await;
        mark(cx, "landed");
        Ok(())
    });
    let (mut rig, _) = rig![Combo {}, Hop];
    rig.start(Combo).unwrap();
    assert_eq!(rig.notes(), ["asked", "Hop", "landed at 0"]);
}

#[test]
fn a_confirm_wait_hears_the_player_or_a_call_that_names_its_run() {
    waiter!(Ask, |cx| {
        cx.wait_confirm().await?;
        Ok(())
    });
    let (mut asking, hero) = rig![Ask {}];
    let run = asking.start(Ask).unwrap();
    let answer = |act: &dyn Fn(&mut Rig)| {
        asking.clone().story_of(|rig| {
            act(rig);
            rig.steps(1);
        })
    };
    assert_eq!(answer(&|_| ()), NOTHING);
    assert_eq!(answer(&|rig| rig.confirm(hero).unwrap()), ["Finished Ask"]);
    assert_eq!(answer(&|rig| rig.cancel_targeting(hero).unwrap()), ["Cancelled Ask"]);
    assert_eq!(answer(&|rig| rig.confirm_run(run).unwrap()), ["Finished Ask"]);
    assert_eq!(answer(&|rig| rig.cancel_run_targeting(run).unwrap()), ["Cancelled Ask"]);
}
