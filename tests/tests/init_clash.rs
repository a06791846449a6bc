//! Two features of one name. Every system in a binary reports the clash, so this has its own.

use prowess::init::InitError;
use prowess::prelude::*;

#[init_states]
enum Init {
    Ready,
}

#[init_feature(Init)]
struct Camera;
impl Feature for Camera {}

#[init_feature(Init, name = "Camera")]
struct Impostor;
impl Feature for Impostor {}

#[test]
fn an_avatar_refuses_a_second_feature_of_one_name() {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    system.add_features(hero, Camera).unwrap();
    assert!(matches!(system.add_features(hero, Impostor), Err(InitError::Clash(_))));
    assert_eq!(system.init_states(hero).count(), 1);
}
