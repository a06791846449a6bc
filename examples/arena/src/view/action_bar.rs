//! The foot of the window: health, energy, each ability with its key and cooldown, and other keys.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::{centered_row, label, palette, rewrite, sweep};
use crate::controls::Player;
use crate::options::{Mode, Options};
use crate::rules::abilities::{Dash, Fire, Heal};
use crate::rules::fighter::Stats;
use crate::rules::grenade::Grenade;

const KEYS: &str = "WASD move    mouse aim    F1 inspector";
const SAVE_KEYS: &str = "    F5 save    F9 load";

#[derive(Component)]
struct Slot {
    ability: AbilityRef,
    color: Color,
}

/// The seconds of cooldown or the charges, in a slot.
#[derive(Component)]
struct Counter(AbilityRef);

/// The filled part of an attribute's bar, and the attribute that is its top, if that is not 100.
#[derive(Component)]
struct Gauge(Attribute, Option<Attribute>);

#[derive(Component)]
struct Reading(Attribute);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_systems(Update, (show_slots, show_counters, show_gauges));
}

fn build(options: Res<Options>, mut commands: Commands) {
    let keys = [KEYS, if options.mode == Mode::Join { "" } else { SAVE_KEYS }].concat();
    commands.spawn((
        Node { bottom: px(40), ..centered_row() },
        children![
            gauge("Health", Gauge(Stats::HEALTH, Some(Stats::MAX_HEALTH)), palette::GREEN),
            slot(AbilityRef::of(Fire), "Click", palette::CYAN),
            slot(AbilityRef::of(Dash), "Space", palette::VIOLET),
            slot(AbilityRef::of(Heal), "E", palette::GREEN),
            slot(AbilityRef::of(Grenade), "Q", palette::ORANGE),
            gauge("Energy", Gauge(Stats::ENERGY, None), palette::CYAN),
        ],
    ));
    commands.spawn((
        Node { bottom: px(12), ..centered_row() },
        children![label(keys, 13.0, palette::FAINT)],
    ));
}

fn slot(ability: AbilityRef, key: &str, color: Color) -> impl Bundle {
    let node = Node {
        width: px(82),
        height: px(74),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::SpaceEvenly,
        border: UiRect::all(px(2)),
        border_radius: BorderRadius::all(px(10)),
        ..default()
    };
    let texts = children![
        label(ability.name(), 14.0, palette::TEXT),
        (label(" ", 16.0, palette::TEXT), Counter(ability)),
        label(key, 13.0, color),
    ];
    (
        node,
        Slot { ability, color },
        BackgroundColor(color.mix(&palette::NIGHT, 0.72)),
        sweep(0.0),
        texts,
    )
}

fn gauge(name: &str, gauge: Gauge, color: Color) -> impl Bundle {
    let column = Node {
        width: px(190),
        margin: UiRect::horizontal(px(14)),
        flex_direction: FlexDirection::Column,
        row_gap: px(5),
        ..default()
    };
    let caption = (
        Node { justify_content: JustifyContent::SpaceBetween, ..default() },
        children![
            label(name, 13.0, palette::FAINT),
            (label("", 13.0, palette::TEXT), Reading(gauge.0))
        ],
    );
    let bar = Node { height: px(12), border_radius: BorderRadius::all(px(4)), ..default() };
    let fill = (bar.clone(), BackgroundColor(color), gauge);
    (column, children![caption, (bar, BackgroundColor(palette::GRID), children![fill])])
}

fn show_slots(
    prowess: Res<Prowess>,
    player: Single<Entity, With<Player>>,
    mut slots: Query<(&Slot, &mut BackgroundGradient, &mut BorderColor)>,
) {
    let energy = prowess.value(*player, Stats::ENERGY).unwrap_or(0.0);
    for (slot, mut shade, mut border) in &mut slots {
        let Some(ability) = prowess.ability(*player, slot.ability) else { continue };
        let is_affordable =
            ability.cost().is_ok_and(|cost| cost.iter().all(|&(_, due)| due <= energy));
        let recharging = ability.cooldown().map(|cooldown| 1.0 - cooldown.fraction());
        *shade = sweep(recharging.unwrap_or(if is_affordable { 0.0 } else { 1.0 }));
        *border = BorderColor::all(match ability {
            _ if ability.is_running() => palette::TEXT,
            _ if is_affordable && ability.charges() > 0 => slot.color,
            _ => palette::WALL,
        });
    }
}

fn show_counters(
    prowess: Res<Prowess>,
    player: Single<Entity, With<Player>>,
    mut counters: Query<(&Counter, &mut Text)>,
) {
    for (&Counter(ability), text) in &mut counters {
        let Some(ability) = prowess.ability(*player, ability) else { continue };
        let content = match ability.cooldown() {
            _ if ability.max_charges() > 1 && ability.charges() > 0 => {
                format!("x{}", ability.charges())
            }
            Some(cooldown) if cooldown.total.secs() > 0.5 => format!("{:.1}", cooldown.left.secs()),
            _ => " ".into(),
        };
        rewrite(text, content);
    }
}

fn show_gauges(
    player: Single<Ref<ActorAttributes>, With<Player>>,
    mut gauges: Query<(&Gauge, &mut Node)>,
    mut readings: Query<(&Reading, &mut Text)>,
) {
    if !player.is_changed() {
        return;
    }
    let value = |attribute| player.get(attribute).unwrap_or(0.0);
    for (&Gauge(attribute, top), mut node) in &mut gauges {
        node.width = percent(100.0 * value(attribute) / top.map_or(100.0, value).max(1.0));
    }
    for (&Reading(attribute), text) in &mut readings {
        rewrite(text, format!("{:.0}", value(attribute).ceil()));
    }
}
