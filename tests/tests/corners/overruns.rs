//! What happens when work outlasts the time or the room that was planned for it.

use super::*;

#[ability]
struct Drum;

#[script]
impl Ability for Drum {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let start = cx.now();
        for _ in 0..2 {
            cx.every(ticks(10)).await;
            let beat = cx.since(start).ticks();
            note(cx, beat);
            cx.wait(ticks(15)).await;
        }
        Ok(())
    }
}

#[test]
fn a_loop_that_misses_a_beat_counts_a_whole_period_from_its_return() {
    let (mut system, [hero]) = cast();
    system.activate_once(hero, Drum, &()).unwrap();
    steps(&mut system, 60);
    assert_eq!(notes(&system, hero), [10, 35]);
}

#[init_states]
enum Boot {
    Cold,
    Warm,
}

#[init_states]
enum Load {
    Asked,
    Found,
    Read,
    Parsed,
    Linked,
    Ready,
}

#[init_feature(Boot)]
struct Loader;

impl Feature for Loader {
    fn enter(&self, cx: &mut FeatureContext<'_>, state: Boot) -> prowess::EnterResult {
        if state == Boot::Cold {
            let actor = cx.actor();
            cx.system().add_features(actor, Content)?;
        }
        Ok(())
    }
}

#[init_feature(Load)]
struct Level;

impl Feature for Level {}

#[init_group(Loader)]
struct Shell;

#[init_group(Level)]
struct Content;

#[test]
fn a_long_chain_that_a_handler_adds_is_finished_in_the_same_call() {
    let (mut system, [hero]) = cast();
    system.add_features(hero, Shell).unwrap();
    system.settle(&());
    assert_eq!(system.init_state(hero, Level), Some(Load::Ready));
}

#[effect(infinite, modifiers = [add(Stats::ARMOUR, of_source(Stats::POWER).live())])]
struct Bond;

/// Watches its leader's tags, and when it ends binds its heir to the leader.
#[ability]
struct Shadow {
    leader: ActorId,
    heir: ActorId,
}

#[script]
impl Ability for Shadow {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_tag_count(tags::Status::Alert).on(self.leader).await?;
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        cx.apply(self.heir, EffectSpec::new(Bond).with_source(self.leader));
    }
}

#[test]
fn an_actor_that_begins_to_follow_another_while_its_news_goes_out_hears_later_news() {
    let (mut system, [leader, shadow, heir]) = cast();
    system.activate_once(shadow, Shadow { leader, heir }, &()).unwrap();
    // Unread events end the run in the midst of the leader's news.
    for _ in 0..270_000 {
        system.add_tag(leader, tags::Status::Alert).unwrap();
    }
    assert_eq!(system.value(heir, Stats::ARMOUR), Ok(15.0));
    system.set_base(leader, Stats::POWER, 20.0).unwrap();
    assert_eq!(system.value(heir, Stats::ARMOUR), Ok(25.0));
}
