//! Declarations that share a name, which a load could not tell apart.

use prowess::prelude::*;
use prowess::save::SaveError;

macro_rules! twins {
    ($($module:ident)*) => {$(
        #[allow(dead_code)]
        mod $module {
            use prowess::prelude::*;

            #[attributes]
            pub struct Stats {
                pub health: f32,
            }

            #[effect(infinite)]
            pub struct Glow;

            #[ability]
            pub struct Jump;

            #[script]
            impl Ability for Jump {
                async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
                    Ok(())
                }
            }

            #[game_data]
            #[derive(Default)]
            pub struct Purse(pub u32);
        }
    )*};
}

twins!(ours theirs);

#[test]
fn a_save_that_uses_a_shared_name_is_refused_with_both_declarations() {
    let check = |name: &str, give: fn(&mut AbilitySystem, ActorId)| {
        let mut system = AbilitySystem::new(60);
        let hero = system.spawn();
        assert!(system.save().is_ok());
        give(&mut system, hero);
        let Err(SaveError::NameClash(clash)) = system.save() else { panic!("{name} was saved") };
        assert_eq!(clash.name, name);
        assert!(clash.first.contains("ours") && clash.second.contains("theirs"));
    };
    check("Stats", |system, hero| system.add_attributes(hero, ours::Stats::default()).unwrap());
    check("Glow", |system, hero| _ = system.apply(hero, ours::Glow).unwrap());
    check("Jump", |system, hero| _ = system.grant(hero, theirs::Jump).unwrap());
    check("Purse", |system, hero| system.state_mut::<ours::Purse>(hero).unwrap().0 = 1);
}
