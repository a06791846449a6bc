//! An icon for each timed effect on the hero, with its stacks and a sweep for the time that is gone.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::{label, palette, rewrite, sweep};
use crate::controls::Player;
use crate::rules::effects::{Burn, Frenzy, Shield, Stun};

#[derive(Component)]
struct Icon(EffectRef);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_systems(Update, show);
}

fn build(mut commands: Commands) {
    let row = Node {
        position_type: PositionType::Absolute,
        left: px(30),
        bottom: px(50),
        column_gap: px(6),
        ..default()
    };
    commands.spawn((
        row,
        children![
            icon(EffectRef::of(Frenzy), palette::VIOLET),
            icon(EffectRef::of(Shield), palette::CYAN),
            icon(EffectRef::of(Burn), palette::ORANGE),
            icon(EffectRef::of(Stun), palette::GOLD),
        ],
    ));
}

fn icon(effect: EffectRef, color: Color) -> impl Bundle {
    let node = Node {
        display: Display::None,
        width: px(50),
        height: px(50),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        border: UiRect::all(px(2)),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    let paint =
        (BackgroundColor(color.mix(&palette::NIGHT, 0.55)), BorderColor::all(color), sweep(0.0));
    let text =
        (label("", 11.0, palette::TEXT), TextLayout { justify: Justify::Center, ..default() });
    (node, Icon(effect), paint, children![text])
}

fn show(
    prowess: Res<Prowess>,
    player: Single<Entity, With<Player>>,
    mut icons: Query<(&Icon, &mut Node, &mut BackgroundGradient, &Children)>,
    mut texts: Query<&mut Text>,
) {
    let Ok(actor) = prowess.actor(*player) else { return };
    for (&Icon(kind), node, mut shade, children) in &mut icons {
        let effect = prowess.system().effects(actor).find(|effect| effect.effect() == kind);
        let display = if effect.is_some() { Display::Flex } else { Display::None };
        node.map_unchanged(|node| &mut node.display).set_if_neq(display);
        let (Some(effect), Ok(text)) = (effect, texts.get_mut(children[0])) else { continue };
        *shade = sweep(effect.progress().map_or(0.0, |progress| progress.fraction()));
        rewrite(
            text,
            match effect.stacks() {
                1 => kind.name().into(),
                stacks => format!("{kind}\nx{stacks}"),
            },
        );
    }
}
