//! Binds devices to input tags.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec2;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_time::{Time, Virtual};
use prowess::tag::Tag;

use super::devices::{Devices, furthest};
use super::{Activity, AxisSource, ButtonSource, InputAxes, Order};
use crate::Prowess;
use crate::disabled::{including_disabled, is_disabled};

/// Binds keys, buttons and axes to an actor's input.
///
/// Several sources may share a tag. A button that is also bound to confirm or cancel does only
/// that while its actor aims. Presses made during a pause are ignored. Removing or replacing
/// the component, or disabling its entity, releases all that it held.
#[derive(Component, Clone, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(opaque, Component, Debug, Default))]
#[require(InputAxes)]
#[component(on_discard = discard)]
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
        stays_down: impl Fn(ButtonSource) -> bool,
        is_held: impl Fn(Tag) -> bool,
        give: &mut impl FnMut(Order),
    ) {
        for bound in &mut self.buttons {
            let is_down = bound.sources.iter().any(|&source| stays_down(source));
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

    /// Releases every button and centres every axis.
    fn release_all(&mut self, mut centre: impl FnMut(Tag), give: &mut impl FnMut(Order)) {
        self.buttons.iter_mut().for_each(|bound| bound.set(false, give));
        for bound in self.axes.iter_mut().filter(|bound| bound.reported != Vec2::ZERO) {
            bound.reported = Vec2::ZERO;
            match bound.target {
                AxisTarget::Input(tag) => centre(tag),
                AxisTarget::Action(tag) => give(Order::Action(tag, false.into())),
            }
        }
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
    mut activity: ResMut<Activity>,
) {
    activity.has_read = true;
    devices.begin_frame(!activity.had_read);
    let is_paused = time.is_some_and(|time| time.is_paused());
    let Prowess { system, actors, input, restores, .. } = prowess.bypass_change_detection();
    let has_dropped = std::mem::take(&mut input.has_dropped);
    for (entity, mut bindings, mut axes) in &mut players {
        let Ok(actor) = actors.actor(entity) else { continue };
        let bindings = bindings.bypass_change_detection();
        let mut give = |order| input.push(actor, order);
        if std::mem::replace(&mut bindings.restores, *restores) != *restores {
            let pad = bindings.gamepad;
            // A press of this very frame is still to be read.
            let stays_down = |it| devices.is_down(it, pad) && devices.presses(it, pad) == 0;
            bindings.catch_up(stays_down, |tag| system.is_held(actor, tag), &mut give);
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
            // Unlike a press, a position that a pause has dropped still holds after it.
            let is_owed = has_dropped && matches!(bound.target, AxisTarget::Action(_));
            if std::mem::replace(&mut bound.reported, now) != now || is_owed {
                match bound.target {
                    AxisTarget::Input(tag) => axes.set(tag, now),
                    AxisTarget::Action(tag) => give(Order::Action(tag, now.to_array().into())),
                }
            }
        }
    }
}

#[derive(Resource)]
pub(crate) struct BindingsQuery(QueryState<Entity, With<InputBindings>>);

impl FromWorld for BindingsQuery {
    fn from_world(world: &mut World) -> Self {
        Self(including_disabled(world, World::query_filtered))
    }
}

/// Lets go for the players whose devices are not being read, as nothing else would.
pub(crate) fn release_idle(world: &mut World) {
    let are_all_idle = world.resource::<Activity>().ignores_devices();
    let idle: Vec<_> = world.resource_scope(|world, mut players: Mut<BindingsQuery>| {
        let is_idle = |&entity: &Entity| are_all_idle || is_disabled(world, world.entity(entity));
        players.0.iter(world).filter(is_idle).collect()
    });
    idle.into_iter().for_each(|entity| release(&mut world.into(), entity));
}

fn discard(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    release(&mut world, entity);
}

fn release(world: &mut DeferredWorld, entity: Entity) {
    let Some(mut slot) = world.get_mut::<InputBindings>(entity) else { return };
    let mut bindings = std::mem::take(slot.bypass_change_detection());
    let (mut orders, mut centred) = (Vec::new(), Vec::new());
    let mut give = |order| orders.push(order);
    if let Some(prowess) = world.get_resource::<Prowess>()
        && let Ok(actor) = prowess.actor(entity)
        && std::mem::replace(&mut bindings.restores, prowess.restores) != prowess.restores
    {
        bindings.catch_up(|_| false, |tag| prowess.system.is_held(actor, tag), &mut give);
    }
    bindings.release_all(|tag| centred.push(tag), &mut give);
    if let Some(mut slot) = world.get_mut::<InputBindings>(entity) {
        *slot.bypass_change_detection() = bindings;
    }
    if let Some(mut axes) = world.get_mut::<InputAxes>(entity) {
        centred.into_iter().for_each(|tag| axes.set(tag, Vec2::ZERO));
    }
    if let Some(mut prowess) = world.get_resource_mut::<Prowess>()
        && let Ok(actor) = prowess.actor(entity)
    {
        orders.into_iter().for_each(|order| prowess.input.push(actor, order));
    }
}
