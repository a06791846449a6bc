//! Takes the game's input, and turns it into runs once a tick.

use smallvec::SmallVec;

use super::{AbilitySystem, Event, Topic};
use crate::ability::Refusal;
use crate::id::{ActorId, GrantId, StaleActor};
use crate::input::{
    Activation, AxisValue, BLOCKED, Edges, InputCommand, InputConfig, InputError, InputState,
    Native, Natives,
};
use crate::tag::Tag;
use crate::target::Game;
use crate::time::{Elapsed, Now};

/// A grant that input asks for on this tick.
#[derive(Clone, Copy)]
struct Request {
    grant: GrantId,
    /// Whether a press of this tick is behind it, rather than a held key or the buffer.
    fresh: bool,
}

impl AbilitySystem {
    /// Presses an ability input and holds it until [`release`](Self::release). Abilities that have
    /// exactly this input tag respond in the next step.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn press(&mut self, actor: ActorId, input: Tag) -> Result<(), StaleActor> {
        self.apply_input(actor, InputCommand::Press(input))
    }

    /// Releases an ability input, whatever holds it. Abilities hear of it in the next step.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn release(&mut self, actor: ActorId, input: Tag) -> Result<(), StaleActor> {
        self.apply_input(actor, InputCommand::Release(input))
    }

    /// Releases every input and action, as when the window loses focus.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn release_all(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.apply_input(actor, InputCommand::ReleaseAll)
    }

    /// Reports one of the game's actions, which the actor's input configs turn into input tags.
    ///
    /// Leaving zero is a press and returning to it is a release, so an action may be reported on
    /// every frame. One that no config binds does nothing.
    ///
    /// # Errors
    /// If the actor is gone, or the value is not finite. Nothing changes.
    pub fn set_action(
        &mut self,
        actor: ActorId,
        action: Tag,
        value: impl Into<AxisValue>,
    ) -> Result<(), InputError> {
        let value = value.into();
        if !value.is_finite() {
            return Err(InputError::NotFinite(action));
        }
        Ok(self.apply_input(actor, InputCommand::Action(action, value))?)
    }

    /// The one way in for all that a player does with keys and sticks.
    pub(crate) fn apply_input(
        &mut self,
        actor: ActorId,
        command: InputCommand,
    ) -> Result<(), StaleActor> {
        self.change_input(actor, |state| state.apply(command))
    }

    /// Adds an input config, or replaces the one of its name. What it hides is released.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn add_input_config(
        &mut self,
        actor: ActorId,
        config: InputConfig,
    ) -> Result<(), StaleActor> {
        self.change_input(actor, |state| state.add_config(config))
    }

    /// Removes an input config, releases what it held, and says whether the actor had it.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn remove_input_config(&mut self, actor: ActorId, name: Tag) -> Result<bool, StaleActor> {
        let had = self.input_configs(actor).iter().any(|config| config.name() == name);
        self.change_input(actor, |state| state.remove_config(name))?;
        Ok(had)
    }

    /// The actor's input configs, in the order in which they are asked. One that is gone has none.
    pub fn input_configs(&self, actor: ActorId) -> &[InputConfig] {
        let device = self.predicting().and_then(|client| client.devices.get(&actor));
        device
            .or(self.world.actors.get(actor).ok().map(|record| &*record.input))
            .map_or(&[], InputState::configs)
    }

    /// Whether an ability input is down.
    pub fn is_held(&self, actor: ActorId, input: Tag) -> bool {
        self.world.actors.get(actor).is_ok_and(|record| record.input.is_held(input))
    }

    /// How long an ability input has been down, counted from the step that delivered its press.
    pub fn held_for(&self, actor: ActorId, input: Tag) -> Option<Elapsed> {
        let since = self.world.actors.get(actor).ok()?.input.key(input).down_since?;
        Some(self.world.now(actor).since(since))
    }

    pub(crate) fn clear_input(&mut self, actor: ActorId) {
        if self.world.actors.get(actor).is_ok_and(|record| record.input.used().is_some()) {
            self.change_own_input(actor, InputState::clear).ok();
            // A run that outlives the avatar must not wait for a release that will never come.
            self.wake(actor, Topic::Input);
        }
    }

    fn change_input(
        &mut self,
        actor: ActorId,
        change: impl FnOnce(&mut InputState) -> Natives,
    ) -> Result<(), StaleActor> {
        if self.predicting().is_none() {
            return self.change_own_input(actor, change);
        }
        self.world.actors.get(actor)?;
        let natives = self.change_device(actor, change);
        self.announce_natives(actor, natives);
        Ok(())
    }

    pub(crate) fn change_own_input(
        &mut self,
        actor: ActorId,
        change: impl FnOnce(&mut InputState) -> Natives,
    ) -> Result<(), StaleActor> {
        let state = self.world.actors.edit(actor)?.input.edit();
        let natives = change(state);
        if state.needs_pass() {
            self.agenda.input.add(actor.index());
        }
        self.announce_natives(actor, natives);
        Ok(())
    }

    fn announce_natives(&mut self, actor: ActorId, natives: Natives) {
        for Native { tag, phase, value } in natives {
            self.emit(Event::NativeInput { actor, tag, phase, value });
        }
        self.react();
    }

    fn input_mut(&mut self, actor: ActorId) -> Option<&mut InputState> {
        self.world.actors.edit(actor).ok()?.input.used_mut()
    }

    pub(crate) fn input_pass(&mut self, actor: ActorId, game: &dyn Game) {
        let (now, blocked) = (self.world.now(actor), self.has_tag(actor, BLOCKED));
        // A key that is merely held changes nothing, and must not mark its actor as changed.
        let mut edges = Edges::default();
        if self.world.actors.get(actor).is_ok_and(|record| record.input.has_pending())
            && let Some(state) = self.input_mut(actor)
        {
            edges = state.begin_pass(now, blocked);
        }
        if !blocked {
            for request in self.requests(actor, &edges) {
                self.serve_request(request, now, game);
            }
        }
        if !edges.is_empty()
            && let Some(state) = self.input_mut(actor)
        {
            state.end_pass(&edges, now);
            self.wake(actor, Topic::Input);
        }
    }

    /// Held abilities first, then pressed ones, each in the order of their grants.
    fn requests(&self, actor: ActorId, edges: &Edges) -> SmallVec<[Request; 8]> {
        let mut requests = SmallVec::new();
        let Ok(record) = self.world.actors.get(actor) else { return requests };
        let mut held = 0;
        for granted in record.abilities.grants.iter().filter(|granted| !granted.leaving) {
            let Some(input) = granted.input().filter(|_| record.input_may_start(granted.def))
            else {
                continue;
            };
            let fresh = edges.pressed.contains(&input);
            let request = Request { grant: GrantId { actor, key: granted.key }, fresh };
            match granted.def.activation {
                Activation::WhileInputActive
                    if granted.running == 0 && (fresh || record.input.is_held(input)) =>
                {
                    requests.insert(held, request);
                    held += 1;
                }
                Activation::OnInputTriggered
                    if fresh || record.input.buffered_until(granted.key).is_some() =>
                {
                    requests.push(request);
                }
                _ => {}
            }
        }
        requests
    }

    fn serve_request(&mut self, Request { grant, fresh }: Request, now: Now, game: &dyn Game) {
        let Some(granted) = self.granted(grant) else { return };
        let (actor, def) = (grant.actor, granted.def);
        let started = if granted.running > 0 && !def.concurrent && !def.retrigger {
            Err(Refusal::AlreadyRunning)
        } else {
            self.begin_for_player(grant, game)
        };

        let buffer = def.input_buffer.filter(|_| def.activation == Activation::OnInputTriggered);
        let mut is_last_try = fresh;
        if let Some(length) = buffer.and_then(|span| now.length(span).ok())
            && let Some(state) = self.input_mut(actor)
        {
            let until =
                if fresh { Some(now.after(length)) } else { state.buffered_until(grant.key) };
            let until = until.filter(|&until| started.is_err() && !now.has_reached(until));
            state.set_buffered(grant.key, until);
            is_last_try = until.is_none();
        }

        match started {
            Ok(run) => self.resume(run, game),
            // The running ability hears the press instead.
            Err(Refusal::AlreadyRunning) => {}
            Err(refusal) if is_last_try => self.report_refusal(actor, def.ability, refusal),
            Err(_) => {}
        }
    }
}
