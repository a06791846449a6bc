//! How a hero starts up, as in Lyra.

use prowess::prelude::*;

use crate::tags::{Config, Has, InputTag, Key};

#[init_states]
pub(crate) enum Init {
    Spawned,
    DataAvailable,
    DataInitialized,
    GameplayReady,
}

/// Holds every feature back until all of them have their data.
#[init_feature(Init, waits = [
    Init::DataAvailable.needs(Has::PawnData),
    Init::DataAvailable.needs(Has::Controller).unless(Role::Proxy),
    Init::DataInitialized.after_all(Init::DataAvailable),
])]
struct PawnExtension;

impl Feature for PawnExtension {}

/// Binds the player's input.
#[init_feature(Init, waits = [
    Init::DataAvailable.needs(Has::PlayerState),
    Init::DataAvailable.needs(Has::PairedController).unless(Role::Proxy),
    Init::DataAvailable.needs(Has::InputComponent).only_for(Controller::LocalPlayer),
    Init::DataAvailable.needs(Has::LocalPlayer).only_for(Controller::LocalPlayer),
    Init::DataInitialized.needs(Has::PlayerState),
    Init::DataInitialized.after(PawnExtension, Init::DataInitialized),
])]
struct Hero;

impl Feature for Hero {
    fn enter(&self, cx: &mut FeatureContext<'_>, state: Init) -> EnterResult {
        let hero = cx.actor();
        if state == Init::DataInitialized && cx.controller() == Controller::LocalPlayer {
            cx.system().add_input_config(hero, on_foot())?;
        }
        Ok(())
    }
}

#[init_group(PawnExtension, Hero)]
pub(crate) struct HeroPawn;

fn on_foot() -> InputConfig {
    InputConfig::new(Config::OnFoot)
        .native(Key::Wasd, InputTag::Move)
        .native(Key::Mouse, InputTag::Look::Mouse)
        .native(Key::RightStick, InputTag::Look::Stick)
        .native(Key::Ctrl, InputTag::Crouch)
        .native(Key::NumLock, InputTag::AutoRun)
        .ability(Key::B, InputTag::Ability::Emote)
        .ability(Key::Shift, InputTag::Ability::Dash)
        .ability(Key::Click, InputTag::Ability::Fire)
        .ability(Key::Q, InputTag::Ability::Grenade)
}
