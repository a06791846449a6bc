//! Tags against tags, sets, queries and requirements.

use proptest::prelude::*;
use prowess::prelude::*;
use prowess::tag::OwnedTagQuery;

use crate::tags::{self, A, Status, Z};

#[test]
fn a_tag_matches_its_ancestors_but_not_its_descendants() {
    const { assert!(A::B::C.matches(A) && A::B.matches(A::B)) };
    assert!(!A.matches(A::B));
    assert!(!A::B::C.matches(A::C));
    assert!(!Status::StunnedBriefly.matches(Status::Stunned));
    assert!(A::B.is(A::B) && !A::B.is(A));
}

#[test]
fn declaring_a_tag_implies_its_ancestors() {
    assert_eq!(A::B::C.lineage().collect::<Vec<_>>(), [A::B::C, A::B, A]);
    assert_eq!(A.parent(), None);
}

#[test]
fn a_set_has_the_ancestors_of_its_tags_but_not_exactly() {
    let mut set = TagSet::from([A::B]);
    assert!(set.has(A) && !set.has_exact(A) && set.has_exact(A::B) && !set.has(A::B::C));
    assert!(!set.remove(A) && !set.insert(A::B));
    assert_eq!(set.len(), 1);
}

#[test]
fn a_set_does_not_remember_the_order_of_insertion() {
    let (forth, back) = (TagSet::from([A, Z, A::C, Z]), TagSet::from([Z, A::C, A]));
    assert_eq!(forth, back);
    assert_eq!(serde_json::to_string(&forth).unwrap(), r#"["A","A.C","Z"]"#);
    assert_eq!(forth.to_string(), "{A, A.C, Z}");
}

#[test]
fn all_of_nothing_is_held_and_any_of_nothing_is_not() {
    for set in [TagSet::new(), TagSet::from([A])] {
        assert!(set.has_all(&[]) && set.has_all_exact(&[]));
        assert!(!set.has_any(&[]) && !set.has_any_exact(&[]));
    }
}

#[test]
fn only_the_holder_expands() {
    assert!([A::B].has_all(&[A]) && ![A].has_all(&[A::B]));
    assert!(![A::B].has_all_exact(&[A]) && ![A::B].has_any_exact(&[A]));
    let erased: &dyn HasTags = &TagSet::from([A::B]);
    assert!(erased.has_any(&[Z, A]));
}

const NESTED: TagQuery = TagQuery::all_of(&[
    TagQuery::any_of(&[TagQuery::all(&[A::B, A::C]), TagQuery::any_exact(&[Z, A])]),
    TagQuery::none_of(&[TagQuery::any(&[Status::Stunned])]),
]);

#[test]
fn a_query_prints_as_it_nests() {
    let text = "all(any(all(A.B, A.C), any_exact(Z, A)), none(any(Status.Stunned)))";
    assert_eq!(NESTED.to_string(), text);
}

#[test]
fn over_an_empty_list_any_is_false_and_all_and_none_are_true() {
    let holds = |query: TagQuery| query.matches(&[A]);
    assert!(!holds(TagQuery::any(&[])) && !holds(TagQuery::any_of(&[])));
    assert!(holds(TagQuery::all(&[])) && holds(TagQuery::all_of(&[])));
    assert!(holds(TagQuery::none(&[])) && holds(TagQuery::none_of(&[])));
}

#[test]
fn a_query_with_no_root_matches_nothing() {
    assert!(!TagQuery::default().matches(&[A]) && !TagQuery::default().matches(&TagSet::new()));
    assert!(!OwnedTagQuery::default().matches(&[A]));
}

#[test]
fn a_requirement_needs_all_required_tags_no_forbidden_one_and_its_query() {
    const NEEDS: TagRequirement =
        TagRequirement::NONE.all(&[A::B, Z]).none(&[Status]).query(TagQuery::none(&[A::C]));
    assert!(NEEDS.is_met(&[A::B::C, Z]));
    assert!(!NEEDS.is_met(&[A::B::C]));
    assert!(!NEEDS.is_met(&[A::B::C, Z, Status::Burning]));
    assert!(!NEEDS.is_met(&[A::B::C, Z, A::C]));
}

#[test]
fn an_empty_requirement_passes() {
    assert!(TagRequirement::NONE.is_empty() && TagRequirement::NONE.is_met(&TagSet::new()));
}

fn any_tag() -> impl Strategy<Value = Tag> {
    proptest::sample::select(tags::TABLE.tags())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn matching_agrees_with_the_names(tag in any_tag(), other in any_tag()) {
        prop_assert_eq!(tag.matches(other), format!("{tag}.").starts_with(&format!("{other}.")));
    }

    #[test]
    fn tags_sort_as_their_names_do(left in "Sorted[ab]{0,20}", right in "Sorted[abé]{0,20}") {
        let tags = [&left, &right].map(|name| Tag::create(name).unwrap());
        prop_assert_eq!(tags[0].cmp(&tags[1]), left.cmp(&right));
    }

    #[test]
    fn a_query_means_the_same_owned_and_saved(held in prop::collection::vec(any_tag(), 0..5)) {
        let either = held.has(A::B) && held.has(A::C) || held.contains(&Z) || held.contains(&A);
        let expected = either && !held.has(Status::Stunned);
        let saved = serde_json::to_string(&OwnedTagQuery::from(NESTED)).unwrap();
        let loaded: OwnedTagQuery = serde_json::from_str(&saved).unwrap();
        prop_assert_eq!(NESTED.matches(&held), expected);
        prop_assert_eq!(loaded.matches(&held), expected);
    }
}
