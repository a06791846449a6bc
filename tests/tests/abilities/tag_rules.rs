use prowess::tag::OwnedTagQuery;

use crate::rig::*;

#[ability(tags = [tags::Action::Fire])]
struct Fire;

#[ability(tags = [tags::Action::Fire::Alt, tags::Action::Move])]
struct Lunge;

#[ability(tags = [tags::Action::Move])]
struct Sprint;

#[ability(concurrent, grants = [tags::Status::Aiming], blocks = [tags::Action::Fire])]
struct Guard;

#[ability(blocks = [tags::Action::Fire::Alt])]
struct Kneel;

#[ability(tags = [tags::Action::Reload], cancels = [tags::Action])]
struct Reload;

#[ability(requires = [tags::Status::Armed, tags::Status::Aiming], blocked_by = [tags::Signal])]
struct Marksman;

#[ability(cancelled_by = [tags::Status])]
struct Meditate;

lasting!(Fire, Lunge, Sprint, Guard, Kneel, Reload, Marksman, Meditate);

#[ability(grants = [tags::Status::Armed], blocks = [tags::Action::Fire], cancels = [tags::Action::Move])]
struct Draw;

#[script]
impl Ability for Draw {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold_tag(tags::Status::Burning);
        cx.activate(Fire)?;
        Ok(())
    }
}

#[test]
fn the_owner_needs_every_required_tag_and_no_tag_under_a_blocking_one() {
    let (mut rig, _) = rig![Marksman];
    rig.gain(tags::Status::Armed);
    rig.gain(tags::Signal::Ping);
    let both = [Refusal::MissingTag(tags::Status::Aiming), Refusal::BlockedByTag(tags::Signal)];
    assert_eq!(rig.reasons(Marksman), both);
    rig.gain(tags::Status::Aiming);
    rig.lose(tags::Signal::Ping);
    assert!(rig.start(Marksman).is_ok());
}

#[test]
fn the_owner_holds_granted_tags_during_a_run_and_never_the_abilitys_own() {
    let (mut rig, hero) = rig![Guard, Sprint];
    rig.start(Guard).unwrap();
    rig.start(Sprint).unwrap();
    assert!(rig.has_tag(hero, tags::Status::Aiming) && !rig.has_tag(hero, tags::Action));
    assert_eq!(rig.remove_tag(hero, tags::Status::Aiming), Ok(false));
    rig.finish();
    assert!(!rig.has_tag(hero, tags::Status));
}

#[test]
fn a_block_covers_the_tags_under_it_but_not_those_above() {
    let (mut rig, _) = rig![Guard, Kneel, Fire, Lunge, Sprint];
    rig.start(Kneel).unwrap();
    assert_eq!(rig.reasons(Fire), []);
    rig.finish();
    rig.start(Guard).unwrap();
    assert_eq!(rig.start(Lunge), Err(Refusal::AbilityBlocked(tags::Action::Fire)));
    assert!(rig.start(Sprint).is_ok());
}

#[test]
fn blocks_are_counted_and_do_not_stop_what_is_running() {
    let (mut rig, _) = rig![Guard, Fire, Lunge];
    rig.start(Fire).unwrap();
    let guards = [(); 2].map(|()| rig.start(Guard).unwrap());
    rig.cancel_run(guards[0]);
    assert!(rig.start(Lunge).is_err());
    rig.cancel_run(guards[1]);
    assert!(rig.start(Lunge).is_ok());
    assert_eq!(rig.running(), ["Fire", "Lunge"]);
}

#[test]
fn cancel_tags_cancel_others_once_at_the_start() {
    let (mut rig, _) = rig![Reload, Fire, Guard, Sprint];
    rig.start(Fire).unwrap();
    rig.start(Guard).unwrap();
    assert_eq!(rig.story_of(|rig| rig.start(Reload)), ["start Reload", "Cancelled Fire"]);
    rig.start(Sprint).unwrap();
    rig.steps(2);
    assert_eq!(rig.running(), ["Guard", "Reload", "Sprint"]);
}

#[test]
fn gaining_a_tag_cancels_the_abilities_that_it_interrupts() {
    let (mut rig, _) = rig![Meditate];
    rig.start(Meditate).unwrap();
    let story = rig.story_of(|rig| rig.gain(tags::Status::Stunned));
    assert_eq!(story, ["+Status.Stunned", "Cancelled Meditate"]);
}

#[test]
fn a_start_grants_tags_then_announces_blocks_and_cancels_before_the_script_runs() {
    let (mut rig, _) = rig![Draw, Sprint, Fire];
    rig.start(Sprint).unwrap();
    let story = rig.story_of(|rig| rig.start(Draw));
    let refusal = "refuse Draw: abilities tagged `Action.Fire` are blocked";
    assert_eq!(
        story[..5],
        ["+Status.Armed", "start Draw", "Cancelled Sprint", "+Status.Burning", refusal]
    );
}

#[test]
fn cancelling_by_tags_takes_any_of_one_list_and_none_of_the_other() {
    let (mut rig, hero) = rig![Fire, Lunge, Sprint, Meditate];
    rig.activate_matching(hero, TagQuery::all(&[]), &Sandbox::default());
    let cancelled = rig.cancel_matching(
        hero,
        OwnedTagQuery::all_of([
            OwnedTagQuery::any([tags::Action::Fire, tags::Action::Move]),
            OwnedTagQuery::none([tags::Action::Fire::Alt]),
        ]),
    );
    assert_eq!((cancelled, rig.running()), (2, vec!["Lunge", "Meditate"]));
    assert_eq!(rig.cancel_matching(hero, TagQuery::none(&[tags::Action])), 1);
    assert_eq!(rig.cancel_all(hero), 1);
}

#[test]
fn activating_by_tags_tries_each_ability_that_has_them_all() {
    let (mut rig, hero) = rig![Fire, Lunge, Sprint];
    let game = Sandbox::default();
    assert_eq!(
        rig.activate_matching(
            hero,
            TagQuery::all(&[tags::Action::Fire, tags::Action::Move]),
            &game
        ),
        1
    );
    assert_eq!(rig.running(), ["Lunge"]);
    assert_eq!(rig.activate_tagged(hero, tags::Action, &game), 2);
}

#[test]
fn a_tag_added_to_one_grant_counts_as_the_abilitys_own() {
    let (mut rig, _) = rig![Guard, Grant::new(Meditate).with_tag(tags::Action::Fire)];
    rig.start(Guard).unwrap();
    assert_eq!(rig.start(Meditate), Err(Refusal::AbilityBlocked(tags::Action::Fire)));
}

#[test]
fn an_ability_gains_the_requirements_of_every_relationship_that_matches() {
    let (mut rig, hero) = rig![Fire, Lunge, Meditate];
    let rows = [
        Relationship::new(tags::Action::Fire).requires([tags::Status::Armed]),
        Relationship::new(tags::Action::Move).blocked_by([tags::Status::Stunned]),
    ];
    rig.set_tag_relationships(hero, TagRelationships::new(rows)).unwrap();
    rig.gain(tags::Status::Stunned);
    let unarmed = Refusal::MissingTag(tags::Status::Armed);
    assert_eq!(rig.reasons(Lunge), [unarmed.clone(), Refusal::BlockedByTag(tags::Status::Stunned)]);
    assert_eq!(rig.reasons(Fire), [unarmed]);
    assert_eq!(rig.reasons(Meditate), []);
}

#[test]
fn a_relationships_block_lasts_as_long_as_the_run_even_if_the_mapping_changes() {
    let (mut rig, hero) = rig![Fire, Sprint];
    let row = Relationship::new(tags::Action::Fire)
        .blocks([tags::Action::Move])
        .cancels([tags::Action::Move]);
    rig.set_tag_relationships(hero, TagRelationships::new([row])).unwrap();
    rig.start(Sprint).unwrap();
    assert_eq!(rig.story_of(|rig| rig.start(Fire)), ["start Fire", "Cancelled Sprint"]);
    rig.set_tag_relationships(hero, TagRelationships::default()).unwrap();
    assert_eq!(rig.start(Sprint), Err(Refusal::AbilityBlocked(tags::Action::Move)));
    rig.finish();
    assert!(rig.start(Sprint).is_ok());
}
