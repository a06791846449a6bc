//! Takes the game's input, and turns it into runs once a tick.

use smallvec::SmallVec;

use super::AbilitySystem;
use crate::ability::listen::Topic;
use crate::ability::{Granted, Refusal, Request};
use crate::event::Event;
use crate::id::{ActorId, GrantId, Key, StaleActor};
use crate::input::{
    Activation, AxisValue, BLOCKED, Edges, InputCommand, InputConfig, InputError, InputState,
    Native, Natives,
};
use crate::tag::Tag;
use crate::target::Game;
use crate::time::{Elapsed, Now};

impl AbilitySystem {
    /// Presses an ability input and holds it until [`release`](Self::release). Abilities that have
    /// exactly this input tag respond in the next step.
    ///
    /// # Errors
    /// If the actor is gone.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// #[gameplay_tags]
    /// mod tags {
    ///     enum Input { Dash }
    /// }
    ///
    /// #[ability(input = tags::Input::Dash)]
    /// struct Dash;
    /// # #[script]
    /// # impl Ability for Dash {
    /// #     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    /// #         cx.wait(secs(1.0)).await;
    /// #         Ok(())
    /// #     }
    /// # }
    ///
    /// let mut system = AbilitySystem::new(60);
    /// let hero = system.spawn();
    /// system.grant(hero, Dash)?;
    /// system.press(hero, tags::Input::Dash)?;
    /// assert!(!system.is_running(hero, Dash));
    ///
    /// system.step(&());
    /// assert!(system.is_running(hero, Dash));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
            self.wake_runs(actor, |run| run.listens(actor, Topic::Input));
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

    pub(super) fn announce_natives(&mut self, actor: ActorId, natives: Natives) {
        self.change_world(|world| {
            for Native { tag, phase, value } in natives {
                world.events.push(Event::NativeInput { actor, tag, phase, value });
            }
        });
    }

    fn input_mut(&mut self, actor: ActorId) -> Option<&mut InputState> {
        self.world.actors.edit(actor).ok()?.input.used_mut()
    }

    pub(super) fn input_pass(&mut self, actor: ActorId, game: &dyn Game) {
        let (now, blocked) = (self.world.now(actor), self.has_tag(actor, BLOCKED));
        // A key that is merely held changes nothing, and must not mark its actor as changed.
        let mut edges = Edges::default();
        if self.world.actors.get(actor).is_ok_and(|record| record.input.has_pending())
            && let Some(state) = self.input_mut(actor)
        {
            edges = state.begin_pass(now, blocked);
        }
        if !blocked {
            self.serve_requests(actor, &edges, now, game);
        }
        if !edges.is_empty()
            && let Some(state) = self.input_mut(actor)
        {
            state.end_pass(&edges, now);
            self.wake_runs(actor, |run| run.listens(actor, Topic::Input));
        }
    }

    fn serve_requests(&mut self, actor: ActorId, edges: &Edges, now: Now, game: &dyn Game) {
        let (Ok(record), Ok(caster)) = (self.world.actors.get(actor), self.world.caster(actor))
        else {
            return;
        };
        let mut requests = caster.requests(&record.input, edges);
        if self.remote.is_some() {
            let (barred, is_replay) = (self.apply_intents(actor, edges), self.is_replaying());
            requests
                .retain(|it| !(barred.contains(&it.grant.key) || is_replay && it.def.is_local()));
        }
        if requests.is_empty() {
            return;
        }
        let mut closed = SmallVec::<[_; 4]>::new();
        for request in &requests {
            let check = || self.check(request.grant, None, game, &mut Err).err();
            closed.push(request.is_later_stage.then(check).flatten());
        }
        let mut used = SmallVec::<[Tag; 4]>::new();
        for (&request, closed) in requests.iter().zip(closed) {
            used.extend(self.serve_request(request, closed, now, game).then_some(request.input));
        }
        let losers = requests.iter().filter(|it| it.yields && used.contains(&it.input));
        self.unbuffer(actor, losers.map(|request| request.grant.key));
    }

    /// Says whether the ability started.
    fn serve_request(
        &mut self,
        request: Request,
        closed: Option<Refusal>,
        now: Now,
        game: &dyn Game,
    ) -> bool {
        let Request { grant, def, input, .. } = request;
        let Some(is_busy) = self.world.granted(grant).map(Granted::is_busy) else { return false };
        let repeats =
            def.activation == Activation::WhileInputActive && self.is_held(grant.actor, input);
        let own = self.world.abilities(grant.actor);
        let mut ready = repeats.then(|| own.ready_within_tick(grant.key)).flatten();
        let started = match closed {
            _ if is_busy => Err(Refusal::AlreadyRunning),
            Some(refusal) => Err(refusal),
            None => self.start_for_player(grant, game),
        };
        let has_started = started.is_ok();
        let is_last_try = request.update_buffer(|| self.input_mut(grant.actor), has_started, now);
        // An ability that is running hears the press instead.
        if has_started || is_last_try && started != Err(Refusal::AlreadyRunning) {
            self.resume_or_report(grant.actor, def.ability, started, game);
        }
        while has_started
            && self.world.abilities(grant.actor).is_ready_again(grant.key, &mut ready)
            && let Ok(run) = self.start_for_player(grant, game)
        {
            self.resume(run, game);
        }
        has_started
    }

    /// Takes a press that a script of `taker` has heard out of the buffer.
    pub(crate) fn take_press(&mut self, GrantId { actor, key: taker }: GrantId) {
        if let (Ok(record), Ok(caster)) = (self.world.actors.get(actor), self.world.caster(actor)) {
            self.unbuffer(actor, caster.losers_of_press(&record.input, taker).into_iter().map(Key));
        }
    }

    fn unbuffer(&mut self, actor: ActorId, grants: impl Iterator<Item = Key>) {
        for grant in grants {
            self.input_mut(actor).into_iter().for_each(|state| state.set_buffered(grant, None));
        }
    }
}
