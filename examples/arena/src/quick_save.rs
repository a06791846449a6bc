//! F5 and F9. A save holds running scripts, so a cast goes on from where it was.

use std::error::Error;
use std::fs;
use std::io::Read;
use std::path::Path;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::lag::{on_authority, rejoin};
use crate::notice::Notice;
use crate::options::Options;
use crate::rules::fighter::Fighter;

/// Far more than a save needs. A longer file is cut, and so refused as damaged.
const MOST_BYTES: u64 = 16 << 20;

/// What the hero was doing, or why nothing changed.
type Attempt = Result<String, Box<dyn Error>>;

pub fn plugin(app: &mut App) {
    let (f5, f9) = (input_just_pressed(KeyCode::F5), input_just_pressed(KeyCode::F9));
    app.add_systems(Update, (quick_save.run_if(f5), quick_load.run_if(f9)).chain());
}

/// For a guest, whose game is the host's.
pub fn refuse(keys: Res<ButtonInput<KeyCode>>, mut notices: MessageWriter<Notice>) {
    if keys.any_just_pressed([KeyCode::F5, KeyCode::F9]) {
        notices.write(Notice::trouble("Only the host can save and load"));
    }
}

fn quick_save(world: &mut World) {
    let path = world.resource::<Options>().save.clone();
    let notice = match on_authority(world, |world| save(world.resource(), &path)) {
        Ok(doing) => Notice::news(format!("Saved{doing}")),
        Err(error) => Notice::trouble(format!("Not saved: {error} ({})", path.display())),
    };
    world.write_message(notice);
}

fn quick_load(world: &mut World) {
    let path = world.resource::<Options>().save.clone();
    let notice = match on_authority(world, |world| load(&mut world.resource_mut(), &path)) {
        Ok(doing) => {
            rejoin(world);
            Notice::news(format!("Loaded{doing}"))
        }
        Err(error) => Notice::trouble(format!("Not loaded: {error} ({})", path.display())),
    };
    world.write_message(notice);
}

fn save(prowess: &Prowess, path: &Path) -> Attempt {
    // Written aside first, so that a full disk cannot spoil the last save.
    let draft = path.with_added_extension("new");
    let written = fs::write(&draft, prowess.save()?).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| _ = fs::remove_file(&draft))?;
    Ok(doing(prowess.system()))
}

fn load(prowess: &mut Prowess, path: &Path) -> Attempt {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    let report = prowess.load(&bytes, &LoadOptions::new())?;
    report.changes().iter().for_each(|change| warn!("the save is from another build: {change}"));
    Ok(doing(prowess.system()))
}

fn doing(system: &AbilitySystem) -> String {
    let is_hero = |&actor: &ActorId| system.state::<Fighter>(actor) == Some(&Fighter::default());
    let run = system.actors().filter(is_hero).flat_map(|hero| system.runs(hero)).next();
    run.map_or_else(String::new, |run| format!(" in the middle of {}", run.ability()))
}
