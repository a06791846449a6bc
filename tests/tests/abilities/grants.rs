use prowess::GrantError;

use crate::rig::*;

#[ability(tags = [tags::Action::Fire], input = tags::Button::Fire)]
struct Channel;

#[ability(uncancellable)]
struct Stubborn;

#[ability(blocked_by = [tags::Status::Stunned])]
struct Potion;

lasting!(Channel, Stubborn, Potion);

#[ability]
struct Counter {
    uses: u32,
}

#[ability(concurrent)]
struct Volley {
    uses: u32,
}

macro_rules! counting {
    ($($name:ident),*) => {$(
        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                self.uses += 1;
                cx.wait(ticks(2)).await;
                note(cx, self.uses);
                Ok(())
            }
        }
    )*};
}

counting!(Counter, Volley);

#[effect(infinite, abilities = [Farewell, Channel])]
struct Blessing;

/// Removes the effect that granted it.
#[ability(tags = [tags::Action::Fire])]
struct Farewell;

#[script]
impl Ability for Farewell {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let actor = cx.actor();
        cx.remove_effects(actor, Blessing);
        note(cx, "before the wait");
        cx.next_tick().await;
        note(cx, "after the wait");
        Ok(())
    }
}

#[test]
fn granting_twice_gives_two_grants_that_run_and_go_separately() {
    let (mut rig, hero) = rig![];
    let [first, second] = [(); 2].map(|()| rig.grant(hero, Channel).unwrap());
    assert_ne!(first, second);
    rig.start(Channel).unwrap();
    assert!(rig.is_running(hero, first) && !rig.is_running(hero, second));
    rig.start(Channel).unwrap();
    rig.revoke(first).unwrap();
    assert_eq!(rig.runs(hero).map(|run| run.grant()).collect::<Vec<_>>(), [second]);
}

#[test]
fn a_grant_has_its_own_level_item_input_and_tags() {
    let (mut rig, hero) = rig![Channel];
    let gun = rig.spawn();
    let custom = Grant::new(Channel).with_level(3.0).with_item(gun);
    let custom = custom.with_input(tags::Button::Use).with_tag(tags::Action::Move);
    rig.grant(hero, custom).unwrap();
    let seen: Vec<_> = rig
        .abilities(hero)
        .map(|each| (each.level(), each.item(), each.input(), each.is_tagged(tags::Action::Move)))
        .collect();
    assert_eq!(seen[0], (1.0, None, Some(tags::Button::Fire), false));
    assert_eq!(seen[1], (3.0, Some(gun), Some(tags::Button::Use), true));
}

#[test]
fn a_level_that_is_not_finite_is_refused() {
    let (mut rig, hero) = rig![];
    let refused = rig.grant(hero, Grant::new(Channel).with_level(f32::NAN));
    assert_eq!(refused, Err(GrantError::NotFinite("Channel")));
    assert_eq!(rig.granted(), NOTHING);
    let grant = rig.grant(hero, Channel).unwrap();
    assert_eq!(rig.set_level(grant, f32::INFINITY), Err(GrantError::NotFinite("Channel")));
    assert_eq!(rig.ability(hero, grant).unwrap().level(), 1.0);
}

#[test]
fn fields_persist_between_the_runs_of_one_grant() {
    let (mut rig, hero) = rig![Counter { uses: 10 }];
    for _ in 0..2 {
        rig.start(Counter).unwrap();
        rig.steps(2);
    }
    assert_eq!(rig.notes(), ["11", "12"]);
    assert_eq!(rig.ability(hero, Counter).unwrap().fields::<Counter>().unwrap().uses, 12);
}

#[test]
fn concurrent_runs_each_start_from_a_copy_of_the_fields() {
    let (mut rig, _) = rig![Volley { uses: 10 }];
    let runs = [(); 2].map(|()| rig.start(Volley).unwrap());
    assert_ne!(runs[0], runs[1]);
    rig.steps(2);
    rig.start(Volley).unwrap();
    rig.steps(2);
    assert_eq!(rig.notes(), ["11", "11", "11"]);
}

#[test]
fn revoking_ends_even_an_uncancellable_run_and_is_not_a_cancel() {
    let (mut rig, hero) = rig![];
    let grant = rig.grant(hero, Stubborn).unwrap();
    rig.start(grant).unwrap();
    assert_eq!(rig.story_of(|rig| rig.revoke(grant)), ["Revoked Stubborn", "revoke Stubborn"]);
}

#[test]
fn a_grant_that_waits_to_be_revoked_finishes_its_runs_and_starts_no_more() {
    let (mut rig, hero) = rig![];
    let grant = rig.grant(hero, Volley { uses: 0 }).unwrap();
    rig.start(grant).unwrap();
    rig.revoke_when_ended(grant).unwrap();
    assert_eq!(rig.start(grant), Err(Refusal::NotGranted));
    assert_eq!(rig.story_of(|rig| rig.steps(2)), ["Finished Volley", "revoke Volley"]);
}

#[test]
fn an_idle_grant_does_not_wait_to_be_revoked() {
    let (mut rig, hero) = rig![];
    let grant = rig.grant(hero, Channel).unwrap();
    rig.revoke_when_ended(grant).unwrap();
    assert_eq!(rig.granted(), NOTHING);
}

#[test]
fn an_ability_granted_for_one_run_goes_when_it_ends_or_is_refused() {
    let (mut rig, hero) = rig![];
    rig.activate_once(hero, Potion, &Sandbox::default()).unwrap();
    assert_eq!(rig.story_of(Rig::finish), ["Finished Potion", "revoke Potion"]);

    rig.gain(tags::Status::Stunned);
    let refused = rig.activate_once(hero, Potion, &Sandbox::default());
    assert_eq!(refused, Err(Refusal::BlockedByTag(tags::Status::Stunned)));
    assert_eq!(rig.granted(), NOTHING);
}

#[test]
fn a_script_that_revokes_its_own_grant_runs_on_to_its_next_wait() {
    let (mut rig, hero) = rig![];
    rig.apply(hero, Blessing).unwrap();
    rig.start(Farewell).unwrap();
    rig.steps(2);
    assert_eq!(rig.notes(), ["before the wait"]);
    assert!(rig.story().contains(&"Revoked Farewell".to_owned()));
    assert_eq!(rig.granted(), NOTHING);
}

#[test]
fn a_grant_revoked_while_the_grants_are_walked_does_not_start() {
    let (mut rig, hero) = rig![];
    rig.apply(hero, Blessing).unwrap();
    assert_eq!(rig.activate_tagged(hero, tags::Action::Fire, &Sandbox::default()), 1);
    assert_eq!(rig.running(), NOTHING);
}
