use std::path::Path;
use std::time::Duration;

use bevy::asset::io::memory::Dir;
use bevy::prelude::*;
use bevy::time::TimePlugin;
use bevy_prowess::ContentError;
use bevy_prowess::prelude::*;
use prowess::net::LinkConditions;

use crate::net::remote;
use crate::rig::*;
use crate::tuning::{assets, outcome};

const FILE: &str = "base/rules.toml";

fn rules(amount: &str) -> String {
    format!(
        "[attributes.Frame]\npower = {{ default = 10 }}\n\n\
         [effect.Boon]\ninfinite = true\nmodifiers = [{{ add = \"Frame.power\", amount = {amount} }}]\n\n\
         [set.Blessed]\nattributes = [\"Frame\"]\neffects = [\"Boon\"]"
    )
}

fn folder(files: &[(&str, &str)]) -> Dir {
    let folder = Dir::default();
    files.iter().for_each(|(name, text)| folder.insert_asset_text(Path::new(name), text));
    folder
}

fn app_of(folder: &Dir, packs: &[&'static str]) -> App {
    let mut app = app_with((assets(folder), TuningPlugin::default(), ContentPlugin::default()));
    app.listen::<ContentEvent>();
    app.insert_resource(ContentPacks::new(packs.iter().copied()));
    app
}

/// What Bevy's file watcher does when a file is saved.
fn save(world: &World, folder: &Dir, name: &'static str, text: &str) {
    folder.insert_asset_text(Path::new(name), text);
    world.resource::<AssetServer>().reload(name);
}

fn bless(world: &mut World) {
    let set = world.resource::<Prowess>().system().content().set("Blessed").unwrap();
    world.commands().spawn(Actor).grant_set(set.clone());
    world.flush();
}

fn power(world: &World) -> f32 {
    let system = world.resource::<Prowess>().system();
    let power = system.content().attribute("Frame.power").unwrap();
    system.actors().find_map(|actor| system.value(actor, power).ok()).unwrap()
}

fn failure(app: &mut App) -> String {
    let ContentEvent::Failed { error, .. } = outcome(app) else { panic!("it must fail") };
    error.to_string()
}

#[test]
fn an_edit_patches_a_running_game_and_a_broken_one_changes_nothing() {
    let folder = folder(&[(FILE, &rules("1")), ("base/~$open.csv", "\0"), ("base/notes.txt", "?")]);
    let mut app = app_of(&folder, &["base"]);
    assert!(matches!(outcome(&mut app), ContentEvent::Applied { .. }));
    bless(app.world_mut());
    assert_eq!(power(app.world()), 11.0);

    save(app.world(), &folder, FILE, &rules("\"levle\""));
    assert!(failure(&mut app).contains("rules.toml:6"));
    assert_eq!(power(app.world()), 11.0);

    save(app.world(), &folder, FILE, &rules("5"));
    let ContentEvent::Applied { report, .. } = outcome(&mut app) else { panic!("it is sound") };
    assert!(report.to_string().contains("Boon"), "{report}");
    assert_eq!(power(app.world()), 15.0);
}

#[test]
fn packs_load_in_their_order_and_take_their_folders_names() {
    let change =
        "[effect.Boon]\nchanges = true\nmodifiers = [{ add = \"Frame.power\", amount = 7 }]";
    let folder = folder(&[(FILE, &rules("1")), ("mods/extra/deep/boon.toml", change)]);
    let mut app = app_of(&folder, &["base", "mods/extra"]);
    assert!(matches!(outcome(&mut app), ContentEvent::Applied { .. }));
    bless(app.world_mut());
    assert_eq!(power(app.world()), 17.0);
    let content = app.prowess().system().content();
    assert!(content.packs().iter().map(|pack| pack.name()).eq(["base", "extra"]));
}

#[test]
fn a_missing_folder_is_named() {
    let mut app = app_of(&folder(&[(FILE, "")]), &["base", "absent"]);
    assert!(failure(&mut app).contains("absent"));
}

#[test]
fn packs_that_lack_rows_load_once_the_tuning_has_them() {
    let folder = folder(&[(FILE, &rules("\"row(Gift)\"")), ("rows.csv", "Name,1\nOther,1\n")]);
    let mut app = app_of(&folder, &["base"]);
    let table = app.world().resource::<AssetServer>().load("rows.csv");
    app.insert_resource(TuningFiles::new([table]));
    let ContentEvent::Failed { error, .. } = outcome(&mut app) else { panic!("a row is missing") };
    assert!(matches!(*error, ContentError::Unfit(_)));
    save(app.world(), &folder, "rows.csv", "Name,1\nGift,3\n");
    assert!(matches!(outcome(&mut app), ContentEvent::Applied { .. }));
    bless(app.world_mut());
    assert_eq!(power(app.world()), 13.0);
}

#[test]
fn a_client_with_no_files_hears_of_each_edit_on_the_server() {
    let folder = folder(&[(FILE, &rules("1"))]);
    let mut server = App::new();
    server.add_plugins((TimePlugin, ProwessPlugin::new(60), ServerPlugin::default()));
    server.add_plugins((assets(&folder), ContentPlugin::default()));
    server.insert_resource(ContentPacks::new(["base"]));
    let plugins = (ClientPlugin::default(), assets(&Dir::default()), ContentPlugin::default());
    let mut client = app_with(plugins);
    client.listen::<ContentEvent>();
    let link = LinkConditions::default().round_trip(Duration::from_millis(100), Duration::ZERO);
    client.insert_resource(LocalServer::new(server, link).unwrap());
    assert!(matches!(outcome(&mut client), ContentEvent::Applied { .. }));
    bless(remote(&mut client));

    save(remote(&mut client), &folder, FILE, &rules("5"));
    assert!(matches!(outcome(&mut client), ContentEvent::Applied { .. }));
    client.frames(30);
    assert_eq!((power(client.world()), power(remote(&mut client))), (15.0, 15.0));
}
