//! An actor's counted tags, and their events.

use prowess::prelude::*;
use prowess::tag::TagCounts;
use prowess::{AddTagError, Event, TagHolder};
use prowess_tests::Unread;

use crate::tags::{A, Status, Z};

#[effect(duration = secs(5.0), grants = [Status::Burning])]
struct Burn;

#[tagged(A::B)]
enum Mode {
    C,
    D,
}

fn scene() -> (AbilitySystem, ActorId) {
    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    (system, actor)
}

/// The queued changes as (tag, old, new).
fn changes(system: &mut AbilitySystem) -> Vec<(Tag, u32, u32)> {
    let events = system.events();
    let change = |event| match event {
        Event::TagChanged { tag, old, new, .. } => Some((tag, old, new)),
        _ => None,
    };
    events.into_iter().filter_map(change).collect()
}

#[test]
fn ancestors_count_what_lies_below_them() {
    let (mut system, actor) = scene();
    for tag in [A::B, A::B, A::C] {
        system.add_tag(actor, tag).unwrap();
    }
    let held = system.tags(actor).unwrap();
    assert_eq!((held.count(A), held.count_exact(A), held.count_exact(A::B)), (3, 0, 2));
    assert!(held.has(A) && !held.has_exact(A) && !held.has(A::B::C));
    assert_eq!(held.iter().collect::<Vec<_>>(), [(A::B, 2), (A::C, 1)]);
}

#[test]
fn removing_a_tag_that_is_not_explicitly_held_does_nothing() {
    let (mut system, actor) = scene();
    system.add_tag(actor, A::B).unwrap();
    changes(&mut system);
    assert_eq!(system.remove_tag(actor, A), Ok(false));
    assert_eq!(system.remove_tag(actor, Z), Ok(false));
    assert!(system.has_tag(actor, A::B));
    assert_eq!(changes(&mut system), []);
}

#[test]
fn each_change_of_a_count_is_an_event_and_zero_marks_new_or_removed() {
    let (mut system, actor) = scene();
    for _ in 0..2 {
        system.add_tag(actor, Z).unwrap();
    }
    for _ in 0..3 {
        system.remove_tag(actor, Z).unwrap();
    }
    assert_eq!(changes(&mut system), [(Z, 0, 1), (Z, 1, 2), (Z, 2, 1), (Z, 1, 0)]);
}

#[test]
fn ancestors_get_events_too_nearest_first() {
    let (mut system, actor) = scene();
    system.add_tag(actor, A::C).unwrap();
    changes(&mut system);
    system.add_tag_stacks(actor, A::B::C, 2).unwrap();
    assert_eq!(changes(&mut system), [(A::B::C, 0, 2), (A::B, 0, 2), (A, 1, 3)]);
}

#[test]
fn the_game_cannot_take_a_count_that_an_effect_holds() {
    let (mut system, actor) = scene();
    let burn = system.apply(actor, Burn).unwrap();
    system.add_tag(actor, Status::Burning).unwrap();
    let holders = [TagHolder::Game(1), TagHolder::Effect(EffectRef::of(Burn), burn)];
    assert_eq!(system.tag_holders(actor, Status), holders.map(|by| (Status::Burning, by)));
    assert_eq!(system.remove_tag_stacks(actor, Status::Burning, 9), Ok(1));
    assert!(system.has_tag(actor, Status::Burning));
    system.remove_effect(burn).unwrap();
    assert!(system.tags(actor).unwrap().is_empty());
}

#[test]
fn a_count_that_would_overflow_an_ancestor_is_refused_whole() {
    let (mut system, actor) = scene();
    system.add_tag_stacks(actor, Status::Stunned, u32::MAX / 2).unwrap();
    changes(&mut system);
    assert!(matches!(system.add_tag(actor, Status::Burning), Err(AddTagError::Overflow(_))));
    assert_eq!(changes(&mut system), []);
    // Effects still have room.
    system.apply(actor, Burn).unwrap();
    assert_eq!(system.tags(actor).unwrap().count(Status), u32::MAX / 2 + 1);
}

#[test]
fn an_actor_can_hold_thousands_of_different_tags() {
    let (mut system, actor) = scene();
    let many: Vec<_> = (0..5000).map(|n| Tag::create(&format!("Many.{n}")).unwrap()).collect();
    many.iter().for_each(|&tag| system.add_tag(actor, tag).unwrap());
    assert!(system.tags(actor).unwrap().has_all_exact(&many));
    assert!(many.iter().all(|&tag| system.remove_tag(actor, tag) == Ok(true)));
    assert!(!system.has_tag(actor, Tag::find("Many").unwrap()));
}

#[test]
fn a_stale_actor_has_no_tags_and_takes_none() {
    let (mut system, actor) = scene();
    system.add_tag(actor, Z).unwrap();
    system.despawn(actor).unwrap();
    assert!(!system.has_tag(actor, Z) && system.tags(actor).is_err());
    assert!(matches!(system.add_tag(actor, Z), Err(AddTagError::Stale(_))));
    assert!(matches!(system.set_tagged(actor, &Mode::C), Err(AddTagError::Stale(_))));
}

#[test]
fn an_enum_value_replaces_the_last_and_their_parent_never_lapses() {
    let (mut system, actor) = scene();
    system.set_tagged(actor, &Mode::C).unwrap();
    changes(&mut system);
    system.set_tagged(actor, &Mode::C).unwrap();
    assert_eq!(changes(&mut system), []);

    system.set_tagged(actor, &Mode::D).unwrap();
    let mut flips = changes(&mut system);
    flips.retain(|&(_, old, new)| old == 0 || new == 0);
    assert_eq!(flips, [(A::B::D, 0, 1), (A::B::C, 1, 0)]);

    system.clear_tagged::<Mode>(actor).unwrap();
    assert!(!system.has_tag(actor, A));
}

#[test]
fn equal_counts_save_alike_whatever_their_history() {
    let saved = |order: &[Tag]| {
        let (mut system, actor) = scene();
        order.iter().for_each(|&tag| system.add_tag(actor, tag).unwrap());
        system.remove_tag(actor, Z).unwrap();
        serde_json::to_string(system.tags(actor).unwrap()).unwrap()
    };
    let text = saved(&[A::C, Z, A::B, A::C]);
    assert_eq!(text, saved(&[A::B, A::C, A::C]));
    assert_eq!(serde_json::from_str::<TagCounts>(&text).unwrap().count(A), 3);
}

#[test]
fn loaded_counts_merge_through_redirects_and_are_checked() {
    let load = |count: u32| {
        let entry = |tag| serde_json::json!({ "tag": tag, "held": 0, "loose": count });
        serde_json::from_value::<TagCounts>(["Status.Dazed", "Status.Stunned"].map(entry).into())
    };
    assert_eq!(load(2).unwrap().iter().collect::<Vec<_>>(), [(Status::Stunned, 4)]);
    assert!(load(0).unwrap().is_empty());
    assert!(load(u32::MAX / 2).unwrap_err().to_string().contains("would overflow"));
}
