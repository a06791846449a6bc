//! What a client may start and cancel.

use prowess::input::BLOCKED;
use prowess::prelude::*;

use crate::stage::{Damage, Stage, Vitals, tags};

/// Abilities that heal their owner by 1, and then last for a minute.
macro_rules! lasting {
    ($($name:ident($($argument:tt)*);)*) => {$(
        #[ability($($argument)*)]
        struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                cx.apply_to_self(Damage { amount: -1.0 });
                cx.wait(secs(60.0)).await;
                Ok(())
            }
        }
    )*};
}

lasting! {
    Unbound();
    OnKill(triggers = [StartOn::Event(tags::Fx::Spark)], net = NetPolicy::Server);
    Dying(triggers = [StartOn::Event(tags::Fx::Spark)]);
    Haunted(activation = Activation::OnSpawn, input = tags::Input::Fire);
    Keyed(input = tags::Input::Fire);
    FromMenu(client_starts);
}

#[ability(input = tags::Input::Fire)]
struct Opener;

#[script]
impl Ability for Opener {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.activate(Unbound)?;
        Ok(())
    }
}

impl Stage {
    fn ask_for(&mut self, ability: AbilityRef) -> Result<(), Refusal> {
        let hero = self.hero;
        let asked = self.client().activate(hero, ability, &());
        self.run(30);
        asked.map(drop)
    }

    fn cancel_all(&mut self) -> usize {
        let hero = self.hero;
        let cancelled = self.client().cancel_all(hero);
        self.run(30);
        cancelled
    }

    /// How many runs the hero has on the server, and on the client.
    fn runs(&mut self) -> [usize; 2] {
        let hero = self.hero;
        [self.rig.system.runs(hero).count(), self.client().runs(hero).count()]
    }
}

#[test]
fn a_client_cannot_start_what_no_input_starts_and_is_told_the_cure() {
    for grant in [Grant::new(Unbound), OnKill.into(), Grant::new(Keyed).with_input(None)] {
        let ability = grant.ability();
        let mut stage = Stage::with(grant);
        let hero = stage.hero;
        assert_eq!(stage.client().refusals(hero, ability, &())[0], Refusal::ClosedToClients);
        let refusal = stage.ask_for(ability).unwrap_err();
        assert!(refusal.to_string().contains("`client_starts`"), "{refusal}");
        assert_eq!(stage.values(hero, Vitals::HEALTH), [100.0; 2]);
    }
}

#[test]
fn a_client_cannot_restart_a_passive_that_only_listens_to_an_input() {
    let mut stage = Stage::with(Haunted);
    stage.rig.system.cancel_all(stage.hero);
    stage.run(30);
    assert_eq!(stage.ask_for(AbilityRef::of(Haunted)), Err(Refusal::ClosedToClients));
    assert_eq!(stage.runs(), [0, 0]);
}

#[test]
fn a_client_starts_and_cancels_what_is_bound_or_opts_in() {
    let rebound = Grant::new(Unbound).with_input(tags::Input::Key);
    for grant in [Keyed.into(), FromMenu.into(), rebound] {
        let ability = grant.ability();
        let mut stage = Stage::with(grant);
        assert_eq!(stage.ask_for(ability), Ok(()));
        assert_eq!(stage.runs(), [1, 1]);
        assert_eq!(stage.cancel_all(), 1);
        assert_eq!((stage.runs(), stage.corrections()), ([0, 0], 0));
    }
}

#[test]
fn the_server_refuses_a_client_that_gets_round_blocked_input() {
    let mut stage = Stage::with(Keyed);
    stage.rig.system.add_tag(stage.hero, BLOCKED).unwrap();
    // The client has not heard of the block yet, so only the server can refuse.
    assert_eq!(stage.ask_for(AbilityRef::of(Keyed)), Ok(()));
    assert_eq!(stage.runs(), [0, 0]);
    assert_eq!(stage.ask_for(AbilityRef::of(Keyed)), Err(Refusal::InputBlocked));
}

#[test]
fn a_client_cannot_cancel_what_a_trigger_a_grant_or_the_server_started() {
    let mut stage = Stage::with(Haunted);
    let (system, hero) = (&mut stage.rig.system, stage.hero);
    system.grant(hero, Dying).unwrap();
    system.grant(hero, Keyed).unwrap();
    system.send_event(hero, tags::Fx::Spark).unwrap();
    system.activate(hero, Keyed, &()).unwrap();
    stage.run(30);
    assert_eq!(stage.cancel_all(), 0);
    assert_eq!(stage.runs(), [3, 3]);
}

#[test]
fn a_predicted_script_chains_to_an_unbound_ability_which_its_client_may_cancel() {
    let mut stage = Stage::with(Opener);
    stage.rig.system.grant(stage.hero, Unbound).unwrap();
    stage.run(30);
    let before = stage.corrections();
    stage.tap();
    stage.run(30);
    assert_eq!(stage.runs(), [1, 1]);
    assert_eq!(stage.cancel_all(), 1);
    assert_eq!((stage.runs(), stage.corrections()), ([0, 0], before));
}

#[test]
fn sets_granted_before_and_after_a_restart_on_one_tick_have_ids_of_their_own() {
    let (mut stage, set) = (Stage::with(Keyed), AbilitySet::new("ring").with_ability(Unbound));
    let (system, hero) = (&mut stage.rig.system, stage.hero);
    let first = system.grant_set(hero, &set).unwrap();
    let _restarted = prowess::net::Server::new(system, Default::default());
    assert_ne!(system.grant_set(hero, &set).unwrap(), first);
}
