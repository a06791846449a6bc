//! The designer's guide is true.

use prowess::content::{Content, Pack};
use prowess::files::Source;

use crate::kit::*;

#[test]
fn the_guides_files_make_one_sound_pack_that_plays_as_it_says() {
    let blocks = include_str!("../../../docs/packs.md").split("```").skip(1).step_by(2);
    let files = blocks.enumerate().filter_map(|(at, block)| {
        let (kind, text) = block.split_once('\n')?;
        ["toml", "csv"].contains(&kind).then(|| Source::new(format!("{at}.{kind}"), text))
    });
    let content = Content::parse([Pack::new("mypack", files)]).unwrap().value;
    let mut stage = Stage::with(&content);
    stage.apply("Scorch");
    stage.run(5.0);
    assert_eq!(stage.value("Body.health"), 180.0);
    assert!(content.effect("Inferno").is_ok() && content.game_feature("HeatWave").is_ok());
}
