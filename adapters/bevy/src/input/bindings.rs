//! Binds devices to input tags.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec2;
use bevy_time::{Time, Virtual};
use prowess::tag::Tag;

use super::devices::{Devices, furthest};
use super::{AxisSource, ButtonSource, InputAxes, Order};
use crate::Prowess;

/// Binds keys, buttons and axes to an actor's input.
///
/// Several sources may share a tag. A button that is also bound to confirm or cancel does only
/// that while its actor aims. Presses made while virtual time is paused are ignored.
/// Removing or replacing the component releases all that it held.
#[derive(Component, Clone, Debug, Default)]
#[require(InputAxes)]
#[component(on_discard = let_go)]
pub struct InputBindings {
    buttons: Vec<Bound<ButtonSource, ButtonTarget>>,
    axes: Vec<Bound<AxisSource, AxisTarget>>,
    gamepad: Option<Entity>,
    /// The last replacement of the system that held inputs were checked against.
    restores: u32,
}

#[derive(Clone, Debug)]
struct Bound<S, T> {
    target: T,
    sources: Vec<S>,
    /// What was last reported: `x` is 1 for a button that is down.
    reported: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ButtonTarget {
    Input(Tag),
    Action(Tag),
    Confirm,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum AxisTarget {
    Input(Tag),
    Action(Tag),
}

impl InputBindings {
    /// No bindings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a button press and release `input`, for the abilities that have it.
    #[must_use]
    pub fn button(self, button: impl Into<ButtonSource>, input: Tag) -> Self {
        self.bind_button(button.into(), ButtonTarget::Input(input))
    }

    /// Makes a button confirm what the actor aims at.
    #[must_use]
    pub fn confirm(self, button: impl Into<ButtonSource>) -> Self {
        self.bind_button(button.into(), ButtonTarget::Confirm)
    }

    /// Makes a button cancel the actor's aiming.
    #[must_use]
    pub fn cancel(self, button: impl Into<ButtonSource>) -> Self {
        self.bind_button(button.into(), ButtonTarget::Cancel)
    }

    /// Keeps an axis's position in [`InputAxes`], under `input`. Of several, the furthest wins.
    #[must_use]
    pub fn axis(mut self, axis: AxisSource, input: Tag) -> Self {
        bind(&mut self.axes, axis, AxisTarget::Input(input));
        self
    }

    /// Reports a button as `action`, for the actor's input configs to route.
    #[must_use]
    pub fn button_action(self, button: impl Into<ButtonSource>, action: Tag) -> Self {
        self.bind_button(button.into(), ButtonTarget::Action(action))
    }

    /// Reports an axis as `action` whenever it moves, for the actor's input configs to route.
    #[must_use]
    pub fn axis_action(mut self, axis: AxisSource, action: Tag) -> Self {
        bind(&mut self.axes, axis, AxisTarget::Action(action));
        self
    }

    /// Listens to this gamepad only, rather than to all.
    #[must_use]
    pub fn with_gamepad(self, gamepad: Entity) -> Self {
        Self { gamepad: Some(gamepad), ..self }
    }

    fn bind_button(mut self, button: ButtonSource, target: ButtonTarget) -> Self {
        bind(&mut self.buttons, button, target);
        // An answer follows the presses of its frame, one of which may start the aiming.
        self.buttons.sort_by_key(|bound| bound.target.is_answer());
        self
    }
}

fn bind<S: PartialEq, T: PartialEq>(all: &mut Vec<Bound<S, T>>, source: S, target: T) {
    match all.iter_mut().find(|bound| bound.target == target) {
        Some(bound) if bound.sources.contains(&source) => {}
        Some(bound) => bound.sources.push(source),
        None => all.push(Bound { target, sources: vec![source], reported: Vec2::ZERO }),
    }
}

impl ButtonTarget {
    fn is_answer(self) -> bool {
        matches!(self, Self::Confirm | Self::Cancel)
    }

    fn order(self, down: bool) -> Option<Order> {
        match (self, down) {
            (Self::Input(tag), true) => Some(Order::Press(tag)),
            (Self::Input(tag), false) => Some(Order::Release(tag)),
            (Self::Action(tag), _) => Some(Order::Action(tag, down.into())),
            (Self::Confirm, _) => down.then_some(Order::Confirm),
            (Self::Cancel, _) => down.then_some(Order::Cancel),
        }
    }
}

impl Bound<ButtonSource, ButtonTarget> {
    fn is_down(&self) -> bool {
        self.reported != Vec2::ZERO
    }

    fn set(&mut self, down: bool, give: &mut impl FnMut(Order)) {
        if down != self.is_down() {
            self.reported = Vec2::X * f32::from(down);
            self.target.order(down).into_iter().for_each(give);
        }
    }
}

impl InputBindings {
    /// What a restored actor holds is what was down back then, so this reports what is down now.
    fn catch_up(
        &mut self,
        devices: &Devices,
        is_held: impl Fn(Tag) -> bool,
        give: &mut impl FnMut(Order),
    ) {
        for bound in &mut self.buttons {
            // A press of this very frame is still to be read.
            let is_down = bound.sources.iter().any(|&source| {
                devices.is_down(source, self.gamepad) && devices.presses(source, self.gamepad) == 0
            });
            let was_down = match bound.target {
                ButtonTarget::Input(tag) => is_held(tag),
                // The system does not say, and reporting an action twice does no harm.
                ButtonTarget::Action(_) => !is_down,
                ButtonTarget::Confirm | ButtonTarget::Cancel => continue,
            };
            bound.reported = Vec2::X * f32::from(was_down);
            bound.set(is_down, give);
        }
        self.axes.iter_mut().for_each(|bound| bound.reported = Vec2::NAN);
    }

    /// Whether a button's presses go to `target`. One that both answers and starts abilities does
    /// only the first while its actor aims, and only the second otherwise.
    fn reaches(&self, button: ButtonSource, target: ButtonTarget, is_aiming: bool) -> bool {
        let is_rival = |other: &Bound<_, ButtonTarget>| {
            other.target.is_answer() != target.is_answer() && other.sources.contains(&button)
        };
        target.is_answer() == is_aiming || !self.buttons.iter().any(is_rival)
    }

    fn read_buttons(&mut self, devices: &Devices, moment: Moment, give: &mut impl FnMut(Order)) {
        for index in 0..self.buttons.len() {
            let Bound { target, ref sources, .. } = self.buttons[index];
            let (mut presses, mut is_down, mut stayed_down) = (0, false, false);
            for &source in sources {
                let count = devices.presses(source, self.gamepad);
                let down = devices.is_down(source, self.gamepad);
                if count > 0 && !moment.is_paused && self.reaches(source, target, moment.is_aiming)
                {
                    presses += count;
                }
                is_down |= down;
                stayed_down |= down && count == 0;
            }
            let bound = &mut self.buttons[index];
            for _ in 0..presses {
                if stayed_down && bound.is_down() {
                    target.order(true).into_iter().for_each(&mut *give);
                } else {
                    bound.set(false, give);
                    bound.set(true, give);
                }
            }
            // Only a press puts it down, so the click that closes a menu fires nothing.
            if !is_down {
                bound.set(false, give);
            }
        }
    }
}

/// What changes the meaning of a press.
#[derive(Clone, Copy)]
struct Moment {
    is_paused: bool,
    is_aiming: bool,
}

pub(crate) fn read_devices(
    mut devices: Devices,
    time: Option<Res<Time<Virtual>>>,
    mut players: Query<(Entity, &mut InputBindings, &mut InputAxes)>,
    mut prowess: ResMut<Prowess>,
) {
    devices.begin_frame();
    let is_paused = time.is_some_and(|time| time.is_paused());
    let Prowess { system, actors, input, restores, .. } = prowess.bypass_change_detection();
    for (entity, mut bindings, mut axes) in &mut players {
        let Ok(actor) = actors.actor(entity) else { continue };
        let bindings = bindings.bypass_change_detection();
        let mut give = |order| input.push(actor, order);
        if std::mem::replace(&mut bindings.restores, *restores) != *restores {
            bindings.catch_up(&devices, |tag| system.is_held(actor, tag), &mut give);
        }
        bindings.read_buttons(
            &devices,
            Moment { is_paused, is_aiming: system.is_aiming(actor) },
            &mut give,
        );
        for bound in &mut bindings.axes {
            let positions =
                bound.sources.iter().map(|&axis| devices.position(axis, bindings.gamepad));
            let now = if is_paused { Vec2::ZERO } else { furthest(positions) };
            if std::mem::replace(&mut bound.reported, now) != now {
                match bound.target {
                    AxisTarget::Input(tag) => axes.set(tag, now),
                    AxisTarget::Action(tag) => give(Order::Action(tag, now.to_array().into())),
                }
            }
        }
    }
}

fn let_go(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(bindings) = world.get::<InputBindings>(entity).cloned() else { return };
    let held = bindings.buttons.iter().filter(|bound| bound.is_down());
    let mut orders: Vec<_> = held.filter_map(|bound| bound.target.order(false)).collect();
    for bound in bindings.axes.iter().filter(|bound| bound.reported != Vec2::ZERO) {
        match (bound.target, world.get_mut::<InputAxes>(entity)) {
            (AxisTarget::Input(tag), Some(mut axes)) => axes.set(tag, Vec2::ZERO),
            (AxisTarget::Input(_), None) => {}
            (AxisTarget::Action(tag), _) => orders.push(Order::Action(tag, false.into())),
        }
    }
    if let Some(mut prowess) = world.get_resource_mut::<Prowess>()
        && let Ok(actor) = prowess.actor(entity)
    {
        orders.into_iter().for_each(|order| prowess.input.push(actor, order));
    }
}
