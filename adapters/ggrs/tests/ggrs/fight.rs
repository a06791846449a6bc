//! Two players shoot at each other through a row of crates, which break and come back.

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount};
use bevy_prowess::prelude::*;

pub(crate) type Config = GgrsConfig<u8, usize>;

pub(crate) const SHOOT: u8 = 1;
pub(crate) const GUARD: u8 = 2;
pub(crate) const UP: u8 = 4;
pub(crate) const DOWN: u8 = 8;
/// Three presses at once, which wait in the queue for a tick each.
pub(crate) const FLURRY: u8 = 16;

#[gameplay_tags]
pub(crate) mod tags {
    enum Input {
        Move,
        Shoot,
        Guard,
        Jab,
    }
    enum Fx {
        Launch,
        Whistle,
        Trail,
        Hit,
        Fire,
        Shield,
        Jab,
    }
}

#[attributes]
pub(crate) struct Vitals {
    #[attribute(default = 1000.0)]
    pub(crate) health: f32,
    #[attribute(default = 10.0)]
    softness: f32,
}

#[effect(
    modifiers = [add(Vitals::HEALTH, of_target(Vitals::SOFTNESS).times(-1.0))],
    cues = [tags::Fx::Hit],
)]
struct Wound;

#[effect(
    duration = ticks(12),
    period = ticks(4),
    modifiers = [add(Vitals::HEALTH, -1.0)],
    cues = [tags::Fx::Fire],
)]
struct Burn;

#[effect(infinite, modifiers = [multiply(Vitals::SOFTNESS, 0.5)])]
struct Braced;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fired;

#[ability(input = tags::Input::Shoot, cooldown = ticks(5))]
struct Shoot;

#[script]
impl Ability for Shoot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cue(tags::Fx::Launch);
        cx.wait(ticks(2)).await;
        cx.spawn(SpawnSpec::of(Bolt));
        cx.emit(Fired);
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Bolt;

#[script]
impl Ability for Bolt {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cue(tags::Fx::Whistle);
        cx.hold_cue(tags::Fx::Trail);
        let hit = cx.wait_target(Flight::straight(60.0, 14.0), Confirmation::CustomMulti).await?;
        cx.apply(&hit, Wound);
        cx.apply(&hit, Burn);
        Ok(())
    }
}

#[ability(input = tags::Input::Guard)]
struct Guard;

#[script]
impl Ability for Guard {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold_cue(tags::Fx::Shield);
        cx.hold_on(cx.actor(), Braced);
        cx.wait_release().await;
        Ok(())
    }
}

#[ability(input = tags::Input::Jab)]
struct Jab;

#[script]
impl Ability for Jab {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cue(tags::Fx::Jab);
        Ok(())
    }
}

/// Synced.
#[game_data]
#[derive(Component, Debug, Default, PartialEq)]
pub(crate) struct Player(pub(crate) u8);

/// Rolled back by bevy_ggrs.
#[derive(Component, Clone, Copy)]
pub(crate) struct Crate {
    hides: bool,
}

/// Not rolled back.
#[derive(Component)]
pub(crate) struct Model;

/// A player's buttons on a frame.
#[derive(Resource)]
pub(crate) struct Pads(pub(crate) fn(usize, i32) -> u8);

/// Mashes buttons from when a sync test has begun to roll back, and rests from frame 200.
pub(crate) fn mash(player: usize, frame: i32) -> u8 {
    let beat = frame as u64 / (3 + player as u64) * 2 + player as u64 + 1;
    let bits = beat.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29).wrapping_mul(0xBF58_476D);
    let buttons = (bits >> 40) as u8 & 15 | if frame % 37 == 5 { FLURRY } else { 0 };
    if (6..200).contains(&frame) { buttons } else { 0 }
}

pub(crate) fn rules(app: &mut App) {
    app.sync_component::<Player>()
        .add_ability_message::<Fired>()
        .rollback_component_with_copy::<Crate>()
        // A game may have this already.
        .rollback_component_with_clone::<Transform>()
        .add_systems(Startup, spawn_players)
        .add_systems(ReadInputs, read_pads)
        .add_systems(ProwessTick, (steer, walk, restock).chain().in_set(TickSystems::BeforeStep))
        .add_observer(break_crate)
        .add_observer(dress);
}

fn spawn_players(mut commands: Commands) {
    for (player, side) in [(0, -1.0), (1, 1.0)] {
        let place = (SyncTransform, Transform::from_xyz(side * 5.0, 0.0, 0.0));
        let body = (Aim(Vec3::X * -side), Hurtbox::new(0.8), InputAxes::default());
        let mut player = commands.spawn((Actor, Player(player), place, body));
        player.add_attributes(Vitals::default()).grant(Shoot).grant(Guard).grant(Jab);
    }
}

fn read_pads(
    pads: Res<Pads>,
    players: Res<LocalPlayers>,
    frame: Res<RollbackFrameCount>,
    mut commands: Commands,
) {
    let inputs = players.0.iter().map(|&player| (player, pads.0(player, frame.0)));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}

fn steer(
    inputs: Res<PlayerInputs<Config>>,
    mut players: Query<(Entity, &Player, &mut InputAxes)>,
    mut abilities: Abilities,
) -> Result {
    for (entity, player, mut axes) in &mut players {
        let is_down = |button: u8| inputs[usize::from(player.0)].0 & button != 0;
        abilities.set_held(entity, tags::Input::Shoot, is_down(SHOOT))?;
        abilities.set_held(entity, tags::Input::Guard, is_down(GUARD))?;
        for _ in 0..3 * u8::from(is_down(FLURRY)) {
            abilities.press(entity, tags::Input::Jab)?;
            abilities.release(entity, tags::Input::Jab)?;
        }
        axes.set(tags::Input::Move, Vec2::Y * (f32::from(is_down(UP)) - f32::from(is_down(DOWN))));
    }
    Ok(())
}

fn walk(mut walkers: Query<(&InputAxes, &mut Transform)>) {
    for (axes, mut transform) in &mut walkers {
        let y = &mut transform.translation.y;
        *y = (*y + axes.get(tags::Input::Move).y * 0.25).clamp(-1.0, 1.0);
    }
}

fn restock(frame: Res<RollbackFrameCount>, mut commands: Commands) {
    if frame.0 % 30 == 20 && frame.0 < 200 {
        let body = (Transform::default(), Hurtbox::new(1.5), Crate { hides: frame.0 % 60 == 20 });
        commands.spawn((Actor, body)).add_attributes(Vitals { health: 5.0, softness: 10.0 });
    }
}

/// The simulation depends on this observer, so a replay must run it again.
fn break_crate(event: On<ActorEvent>, crates: Query<&Crate>, mut commands: Commands) {
    if let prowess::Event::AttributeChanged { attribute, old, new, .. } = event.kind
        && attribute == Vitals::HEALTH
        && (old > 0.0 && new <= 0.0)
        && let Ok(broken) = crates.get(event.entity)
    {
        let mut entity = commands.entity(event.entity);
        if broken.hides { entity.despawn_rollback() } else { entity.despawn() }
    }
}

fn dress(added: On<Add, Actor>, mut commands: Commands) {
    commands.entity(added.entity).insert(Model);
}
