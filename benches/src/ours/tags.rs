use std::hint::black_box;

use prowess::prelude::*;
use prowess::tag::HasTags;

use super::Rig;
use crate::Case;
use crate::workload::{self, BATCH, HELD, TOGGLED, ask_each};

fn leaves() -> Vec<Tag> {
    workload::leaf_names().map(|name| Tag::create(&name).unwrap()).collect()
}

fn tagged_actor() -> (Rig, ActorId, Vec<Tag>) {
    let (mut rig, leaves) = (Rig::new(), leaves());
    let actor = rig.system.spawn();
    HELD.iter().for_each(|&leaf| rig.system.add_tag(actor, leaves[leaf]).unwrap());
    rig.take_events();
    (rig, actor, leaves)
}

/// Asks an actor's counted tags for one tag.
pub fn has_tag() -> Case {
    let (rig, actor, leaves) = tagged_actor();
    let probes: Vec<_> = workload::probes().map(|leaf| leaves[leaf]).collect();
    Case::new(BATCH, move || {
        let tags = rig.system.tags(actor).unwrap();
        ask_each(&probes, |&tag| black_box(tags).has(tag));
    })
}

/// As [`has_tag`], finding the actor by its id each time.
pub fn has_tag_by_id() -> Case {
    let (rig, actor, leaves) = tagged_actor();
    let probes: Vec<_> = workload::probes().map(|leaf| leaves[leaf]).collect();
    Case::new(BATCH, move || ask_each(&probes, |&tag| black_box(&rig.system).has_tag(actor, tag)))
}

/// Asks an actor's counted tags for any of four.
pub fn has_any() -> Case {
    let (rig, actor, leaves) = tagged_actor();
    let probes: Vec<Vec<_>> =
        workload::probe_lists().map(|list| list.map(|leaf| leaves[leaf]).into()).collect();
    Case::new(BATCH, move || {
        let tags = rig.system.tags(actor).unwrap();
        ask_each(&probes, |list| black_box(tags).has_any(list));
    })
}

/// Asks whether one tag lies under another.
pub fn matches() -> Case {
    let leaves = leaves();
    let probes: Vec<_> = workload::probe_pairs()
        .map(|(leaf, branch)| (leaves[leaf], Tag::find(&workload::branch_name(branch)).unwrap()))
        .collect();
    Case::new(BATCH, move || ask_each(&probes, |&(leaf, branch)| leaf.matches(branch)))
}

/// Adds and removes a tag, which changes its count and those of two ancestors.
pub fn add_remove() -> Case {
    let (mut rig, actor, leaves) = tagged_actor();
    let tag = leaves[TOGGLED];
    Case::new(BATCH, move || {
        for _ in 0..BATCH {
            rig.system.add_tag(actor, black_box(tag)).unwrap();
            assert!(rig.system.remove_tag(actor, black_box(tag)).unwrap());
            assert_eq!(rig.take_events(), 6);
        }
    })
}
