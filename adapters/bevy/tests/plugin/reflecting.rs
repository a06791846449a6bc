use bevy::prelude::*;
use bevy::reflect::ReflectRef;
use bevy_prowess::prelude::*;

use crate::game::*;
use crate::rig::*;

#[test]
fn a_tool_finds_each_of_an_actors_components_and_can_edit_the_plain_ones() {
    let mut app = app();
    let parts = (SyncTransform, OnTeam(1), Aim(Vec3::X), Hurtbox::new(2.0), InputBindings::new());
    let hero = app.fighter((parts, OwnedBy(LocalServer::CLIENT)));
    app.prowess().add_tag(hero, tags::Status::Stunned).unwrap();
    app.frames(1);

    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let part = |name| {
        let found = registry.get_with_short_type_path(name);
        found.and_then(|it| it.data::<ReflectComponent>()).expect(name)
    };
    let shown = |name| format!("{:?}", part(name).reflect(app.world().entity(hero)).expect(name));
    for name in ["Actor", "SyncTransform", "OnTeam", "Aim", "InputAxes", "InputBindings", "OwnedBy"]
    {
        assert!(shown(name).contains(name));
    }
    assert!(shown("ActorTags").contains("Stunned"));
    assert!(shown("ActorAttributes").contains("health"));
    for name in ["Spawned", "Obstacle", "Predicted", "TargetSpace", "TuningFiles", "ContentPacks"] {
        part(name);
    }

    let mut hurtbox = part("Hurtbox").reflect_mut(app.world_mut().entity_mut(hero)).unwrap();
    assert!(matches!(hurtbox.reflect_ref(), ReflectRef::Struct(_)));
    *hurtbox.path_mut::<f32>("radius").unwrap() = 3.0;
    assert_eq!(app.world().get(hero), Some(&Hurtbox::new(3.0)));
}
