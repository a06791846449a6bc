//! The keys, buttons and sticks that can be bound.

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_input::gamepad::GamepadAxis::{LeftStickX, LeftStickY, RightStickX, RightStickY};
use bevy_input::gamepad::GamepadButtonStateChangedEvent;
use bevy_input::keyboard::KeyboardInput;
use bevy_input::mouse::MouseButtonInput;
use bevy_input::prelude::*;
use bevy_math::Vec2;

/// Something that is up or down. A `KeyCode`, a `MouseButton` or a `GamepadButton` converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ButtonSource {
    /// A key.
    Key(KeyCode),
    /// A mouse button.
    Mouse(MouseButton),
    /// A gamepad's button or trigger.
    Gamepad(GamepadButton),
}

impl From<KeyCode> for ButtonSource {
    fn from(key: KeyCode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for ButtonSource {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<GamepadButton> for ButtonSource {
    fn from(button: GamepadButton) -> Self {
        Self::Gamepad(button)
    }
}

/// Something with a position in one or two dimensions, at most 1 from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AxisSource {
    /// Two buttons, for -1 and +1.
    Pair(ButtonSource, ButtonSource),
    /// Four buttons: up, left, down and right.
    Cross([ButtonSource; 4]),
    /// One axis of a gamepad.
    Gamepad(GamepadAxis),
    /// A gamepad's left stick.
    LeftStick,
    /// A gamepad's right stick.
    RightStick,
}

impl AxisSource {
    /// The keys W, A, S and D.
    pub const WASD: Self = Self::keys([KeyCode::KeyW, KeyCode::KeyA, KeyCode::KeyS, KeyCode::KeyD]);

    /// The arrow keys.
    pub const ARROWS: Self =
        Self::keys([KeyCode::ArrowUp, KeyCode::ArrowLeft, KeyCode::ArrowDown, KeyCode::ArrowRight]);

    /// Four keys: up, left, down and right.
    pub const fn keys([up, left, down, right]: [KeyCode; 4]) -> Self {
        use ButtonSource::Key;
        Self::Cross([Key(up), Key(left), Key(down), Key(right)])
    }
}

/// Bevy's input resources, any of which a headless app may lack.
#[derive(SystemParam)]
pub(crate) struct Devices<'w, 's> {
    keys: Option<Res<'w, ButtonInput<KeyCode>>>,
    mouse: Option<Res<'w, ButtonInput<MouseButton>>>,
    gamepads: Query<'w, 's, (Entity, &'static Gamepad, &'static GamepadSettings)>,
    key_changes: Changes<'w, 's, KeyboardInput>,
    mouse_changes: Changes<'w, 's, MouseButtonInput>,
    gamepad_changes: Changes<'w, 's, GamepadButtonStateChangedEvent>,
    /// This frame's presses, with their gamepads. `ButtonInput` cannot count past one.
    presses: Local<'s, Vec<(ButtonSource, Option<Entity>)>>,
}

#[derive(SystemParam)]
struct Changes<'w, 's, M: Message> {
    messages: Option<Res<'w, Messages<M>>>,
    cursor: Local<'s, MessageCursor<M>>,
}

impl<M: Message> Changes<'_, '_, M> {
    fn read(&mut self) -> impl Iterator<Item = &M> {
        self.messages.as_ref().map(|messages| self.cursor.read(messages)).into_iter().flatten()
    }
}

impl Devices<'_, '_> {
    /// After a gap, the messages of earlier frames cannot be told from those of this one.
    pub(super) fn begin_frame(&mut self, follows_gap: bool) {
        let keys = self.key_changes.read().filter(|key| key.state.is_pressed() && !key.repeat);
        let mouse = self.mouse_changes.read().filter(|change| change.state.is_pressed());
        let gamepads = self.gamepad_changes.read().filter(|change| change.state.is_pressed());
        self.presses.clear();
        self.presses.extend(keys.map(|key| (key.key_code.into(), None)));
        self.presses.extend(mouse.map(|change| (change.button.into(), None)));
        self.presses.extend(gamepads.map(|change| (change.button.into(), Some(change.entity))));
        if follows_gap {
            self.presses.clear();
        }
    }

    fn pads(&self, only: Option<Entity>) -> impl Iterator<Item = (&Gamepad, &GamepadSettings)> {
        let chosen = move |(entity, ..): &(Entity, _, _)| only.is_none_or(|only| only == *entity);
        self.gamepads.iter().filter(chosen).map(|(_, gamepad, settings)| (gamepad, settings))
    }

    fn gamepads(&self, only: Option<Entity>) -> impl Iterator<Item = &Gamepad> {
        self.pads(only).map(|(gamepad, _)| gamepad)
    }

    fn stick(&self, x: GamepadAxis, y: Option<GamepadAxis>, only: Option<Entity>) -> Vec2 {
        furthest(self.pads(only).map(|(gamepad, settings)| {
            // `Gamepad` holds raw values, to which no dead zone has been applied.
            let level = |axis| Some(settings.get_axis_settings(axis).clamp(gamepad.get(axis)?));
            Vec2::new(level(x).unwrap_or(0.0), y.and_then(level).unwrap_or(0.0))
        }))
    }

    pub(super) fn is_down(&self, button: ButtonSource, pad: Option<Entity>) -> bool {
        match button {
            ButtonSource::Key(key) => self.keys.as_ref().is_some_and(|keys| keys.pressed(key)),
            ButtonSource::Mouse(button) => self.mouse.as_ref().is_some_and(|m| m.pressed(button)),
            ButtonSource::Gamepad(button) => self.gamepads(pad).any(|pad| pad.pressed(button)),
        }
    }

    /// How often a button went down this frame. One that a UI has cleared counts for nothing.
    pub(super) fn presses(&self, button: ButtonSource, pad: Option<Entity>) -> usize {
        let went_down = match button {
            ButtonSource::Key(key) => self.keys.as_ref().is_some_and(|keys| keys.just_pressed(key)),
            ButtonSource::Mouse(button) => {
                self.mouse.as_ref().is_some_and(|mouse| mouse.just_pressed(button))
            }
            ButtonSource::Gamepad(button) => self.gamepads(pad).any(|pad| pad.just_pressed(button)),
        };
        let counts = |&&(pressed, on): &&(_, Option<Entity>)| {
            pressed == button && (on.is_none() || pad.is_none() || on == pad)
        };
        if went_down { self.presses.iter().filter(counts).count().max(1) } else { 0 }
    }

    pub(super) fn position(&self, axis: AxisSource, pad: Option<Entity>) -> Vec2 {
        let level = |button| f32::from(self.is_down(button, pad) || self.presses(button, pad) > 0);
        let position = match axis {
            AxisSource::Pair(less, more) => Vec2::X * (level(more) - level(less)),
            AxisSource::Cross([up, left, down, right]) => {
                Vec2::new(level(right) - level(left), level(up) - level(down))
            }
            AxisSource::Gamepad(axis) => self.stick(axis, None, pad),
            AxisSource::LeftStick => self.stick(LeftStickX, Some(LeftStickY), pad),
            AxisSource::RightStick => self.stick(RightStickX, Some(RightStickY), pad),
        };
        position.clamp_length_max(1.0)
    }
}

pub(super) fn furthest(positions: impl Iterator<Item = Vec2>) -> Vec2 {
    positions.fold(Vec2::ZERO, |a, b| if b.length_squared() > a.length_squared() { b } else { a })
}
