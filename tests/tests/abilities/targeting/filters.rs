//! Which actors a filter lets through.

use prowess::prelude::*;
use prowess::target::Attitude;

use crate::targeting::rig::*;

/// The hero, then in a line before it an ally, a living enemy, an undead enemy and a stray beast.
fn crowd() -> (Rig, [ActorId; 5]) {
    let mut rig = Rig::new();
    let [ally, enemy, ghoul, stray] = [2.0, 4.0, 6.0, 8.0].map(|x| rig.spawn([x, 0.0, 0.0]));
    let hero = rig.hero;
    for (actor, team) in [(hero, 1), (ally, 1), (enemy, 2), (ghoul, 3)] {
        rig.game.set_team(actor, Team(team));
    }
    rig.system.add_tag(ghoul, tags::Kind::Undead).unwrap();
    rig.system.add_tag(stray, tags::Kind::Beast).unwrap();
    (rig, [hero, ally, enemy, ghoul, stray])
}

fn passing(rig: &Rig, filter: Filter) -> Vec<ActorId> {
    rig.selected(SphereOverlap::new(20.0).filter(filter))
}

#[test]
fn the_self_rule_is_any_not_self_or_only_self() {
    let (rig, all) = crowd();
    assert_eq!(passing(&rig, Filter::anyone()), all);
    assert_eq!(passing(&rig, Filter::others()), all[1..]);
    assert_eq!(passing(&rig, Filter::only_self()), all[..1]);
}

#[test]
fn teams_make_allies_and_enemies_and_the_teamless_are_neutral() {
    let (rig, [hero, ally, enemy, ghoul, stray]) = crowd();
    assert_eq!(passing(&rig, Filter::allies()), [ally]);
    assert_eq!(passing(&rig, Filter::enemies()), [enemy, ghoul]);
    assert_eq!(passing(&rig, Filter::enemies().attitude(Attitude::Neutral)), [enemy, ghoul, stray]);
    assert_eq!(passing(&rig, Filter::anyone().attitude(Attitude::Ally)), [hero, ally]);
}

#[test]
fn tags_can_be_required_forbidden_or_queried() {
    const UNDEAD: TagQuery = TagQuery::any(&[tags::Kind::Undead]);
    let (rig, [_, _, enemy, ghoul, stray]) = crowd();
    assert_eq!(passing(&rig, Filter::others().with(tags::Kind)), [ghoul, stray]);
    assert_eq!(passing(&rig, Filter::enemies().without(tags::Kind::Undead)), [enemy]);
    assert_eq!(passing(&rig, Filter::others().matching(UNDEAD)), [ghoul]);
}

#[test]
fn inverting_turns_the_whole_result_round() {
    let (rig, [hero, ally, enemy, _, stray]) = crowd();
    let undead_enemies = Filter::enemies().with(tags::Kind::Undead);
    assert_eq!(passing(&rig, undead_enemies.inverted()), [hero, ally, enemy, stray]);
}

#[test]
fn a_line_passes_through_those_that_its_filter_refuses() {
    let (rig, [_, _, enemy, ..]) = crowd();
    assert_eq!(rig.selected(LineTrace::new(20.0).filter(Filter::enemies())), [enemy]);
}
