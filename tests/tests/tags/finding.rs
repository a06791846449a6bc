//! Look-up by name. The registry is shared, so each test makes its tags under a root of its own.

use prowess::prelude::*;
use prowess::tag::{InvalidTagName, TagError};

use crate::tags::{A, Status};

#[test]
fn look_up_ignores_case_and_gives_the_declared_spelling() {
    assert_eq!(Tag::find("STATUS.stunned").map(Tag::name), Ok("Status.Stunned"));
    assert!(Tag::all().is_sorted() && Tag::all().contains(&A::B));
}

#[test]
fn an_unknown_name_gives_the_nearest_tag_and_the_cure() {
    let error = Tag::find("Status.Stuned").unwrap_err();
    assert!(matches!(error, TagError::Unknown { nearest: Some(Status::Stunned), .. }));
    assert!(error.to_string().contains("use the_crate as _;"));
    assert!(matches!(Tag::find("None"), Err(TagError::Unknown { .. })));
}

#[test]
fn an_invalid_name_is_refused_and_makes_no_tag() {
    use InvalidTagName::*;
    let (long, deep) = (format!("Bad.{}", "é".repeat(500_000)), ["Bad"; 65].join("."));
    for (name, expected) in [
        ("", EmptySegment),
        (".Bad", EmptySegment),
        ("Bad.", EmptySegment),
        ("Bad..B", EmptySegment),
        (" Bad", Padded),
        ("Bad. B", Padded),
        ("Bad.B ", Padded),
        ("Bad.\"B", Character('"')),
        ("Bad.B's", Character('\'')),
        ("Bad.B,C", Character(',')),
        ("Bad.B\nC", Character('\n')),
        (&long, TooLong),
        (&deep, TooDeep),
    ] {
        for result in [Tag::create(name), Tag::find(name)] {
            assert!(matches!(result, Err(TagError::Invalid { cause, .. }) if cause == expected));
        }
    }
    assert!(Tag::find("Bad").is_err());
}

#[test]
fn a_tag_made_at_run_time_joins_the_declared_tree() {
    let made = Tag::create("a.c.FromMod.Deep").unwrap();
    assert_eq!(made.name(), "A.C.FromMod.Deep");
    assert!(made.matches(A::C));
    assert_eq!(Tag::find("A.C.frommod").ok(), made.parent());
    assert_eq!(Tag::create("A.C.FROMMOD.DEEP"), Ok(made));
    assert_eq!(Tag::create("a.b"), Ok(A::B));
}

#[test]
fn partial_look_up_tries_the_exact_name_and_then_the_shortest_that_holds_the_text() {
    assert_eq!(Tag::find_partial("a"), Ok(A));
    assert_eq!(Tag::find_partial("stunn"), Ok(Status::Stunned));
    assert_eq!(Tag::find_partial("nedBrief"), Ok(Status::StunnedBriefly));
    assert!(Tag::find_partial("no such text").is_err() && Tag::find_partial("").is_err());
}

#[test]
fn a_redirect_moves_one_whole_name_and_not_its_children() {
    Tag::redirect("Whole.Old", "A.B").unwrap();
    assert_eq!(Tag::find("whole.old"), Ok(A::B));
    assert_eq!(Tag::create("Whole.Old"), Ok(A::B));
    assert!(matches!(Tag::find("Whole.Old.C"), Err(TagError::Unknown { .. })));
}

#[test]
fn redirects_chain_for_ten_hops() {
    Tag::redirect("Hop.1", "A").unwrap();
    for hop in 2..=11 {
        Tag::redirect(&format!("Hop.{hop}"), &format!("Hop.{}", hop - 1)).unwrap();
    }
    assert_eq!(Tag::find("Hop.10"), Ok(A));
    assert!(matches!(Tag::find("Hop.11"), Err(TagError::BrokenRedirect { .. })));
}

#[test]
fn a_redirect_to_nothing_or_in_a_circle_is_an_error() {
    for (old, new) in [("Lost.X", "Lost.Gone"), ("Lost.Y", "Lost.Z"), ("Lost.Z", "Lost.Y")] {
        Tag::redirect(old, new).unwrap();
    }
    let message = Tag::find("Lost.X").unwrap_err().to_string();
    assert_eq!(message, "`Lost.X` is redirected to `Lost.Gone`, which leads to no tag");
    assert!(matches!(Tag::find("Lost.Y"), Err(TagError::BrokenRedirect { .. })));
}

#[test]
fn a_name_cannot_be_redirected_two_ways() {
    let second = Tag::redirect("Status.Dazed", "A");
    assert!(matches!(second, Err(TagError::RedirectedTwice { .. })));
    assert_eq!(Tag::find("Status.Dazed"), Ok(Status::Stunned));
}

#[test]
fn a_living_tag_wins_over_a_redirect() {
    let living = Tag::create("Living").unwrap();
    Tag::redirect("Living", "A").unwrap();
    assert_eq!(Tag::find("Living"), Ok(living));
}

#[test]
fn loading_follows_redirects_and_never_makes_a_tag() {
    let set: TagSet = serde_json::from_str(r#"["Status.Stunned", "Legacy.Stun", "a"]"#).unwrap();
    assert_eq!(set.as_slice(), [A, Status::Stunned]);
    let error = serde_json::from_str::<Tag>(r#""Saved.Only""#).unwrap_err();
    assert!(error.to_string().contains("no tag is named `Saved.Only`"));
    assert!(Tag::find("Saved.Only").is_err());
}
