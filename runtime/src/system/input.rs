//! Takes the game's input, and turns it into runs once a tick.

use smallvec::SmallVec;

use super::{AbilitySystem, Event, Instance, Topic};
use crate::ability::{Granted, Refusal};
use crate::id::{ActorId, GrantId, Key, StaleActor};
use crate::input::{
    Activation, AxisValue, BLOCKED, Edges, InputCommand, InputConfig, InputError, InputState,
    Native, Natives,
};
use crate::tag::Tag;
use crate::target::Game;
use crate::time::{Elapsed, Moment, Now};

/// A grant that input asks for on this tick.
struct Request {
    grant: GrantId,
    input: Tag,
    /// Whether a press of this tick is behind it, rather than a held key or the buffer.
    fresh: bool,
    /// Why it was closed before the pass, if another request on its input comes first.
    closed: Option<Refusal>,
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
            let (mut requests, mut used) =
                (self.requests(actor, &edges), SmallVec::<[_; 8]>::new());
            // A press must not start one stage, and then also the stage which that opens.
            for at in 1..requests.len() {
                if requests[..at].iter().any(|earlier| earlier.input == requests[at].input) {
                    requests[at].closed = self.refusal_of(requests[at].grant, game);
                }
            }
            let rivals: SmallVec<[_; 8]> = requests
                .iter()
                .map(|it| (it.grant, it.input))
                .filter(|it| self.yields_press(it.0))
                .collect();
            for request in requests {
                let input = request.input;
                if self.serve_request(request, now, game) {
                    used.push(input);
                }
            }
            for (grant, _) in rivals.into_iter().filter(|(_, input)| used.contains(input)) {
                self.unbuffer(grant);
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
            let request =
                Request { grant: GrantId { actor, key: granted.key }, input, fresh, closed: None };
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

    /// Whether a grant's buffered press is dropped when another ability on its input uses it. Only
    /// one that just waits for its cooldown is meant to fire as well; any other is another stage.
    fn yields_press(&self, id: GrantId) -> bool {
        let (Ok(record), Some(grant)) = (self.world.actors.get(id.actor), self.granted(id)) else {
            return false;
        };
        let is_open =
            || grant.check_tags(&record.body, &record.abilities.mapping, &mut Err).is_ok();
        let is_cooling = || {
            let cooldown = record.abilities.cooldowns.get(grant.cooldown().key());
            cooldown.is_some_and(|cooldown| cooldown.spent >= grant.def.charges)
        };
        grant.def.input_buffer.is_some() && !(is_cooling() && is_open())
    }

    /// Takes a press that a script of `taker` has heard out of the buffer.
    pub(crate) fn take_press(&mut self, taker: GrantId) {
        let Ok(record) = self.world.actors.get(taker.actor) else { return };
        let (input, id) =
            (self.granted(taker).and_then(Granted::input), |key| GrantId { key, ..taker });
        let loses_it = |grant: &Granted<Instance>| {
            record.input.buffered_until(grant.key).is_some()
                && grant.input() == input
                && (grant.key == taker.key || self.yields_press(id(grant.key)))
        };
        for key in record.abilities.grants.keys_where(loses_it) {
            self.unbuffer(id(Key(key)));
        }
    }

    fn unbuffer(&mut self, grant: GrantId) {
        if let Some(state) = self.input_mut(grant.actor) {
            state.set_buffered(grant.key, None);
        }
    }

    /// Starts a held ability again for as long as its cooldown keeps ending within this tick.
    fn repeat_within_tick(&mut self, grant: GrantId, mut ready: Option<Moment>, game: &dyn Game) {
        while ready.is_some()
            && std::mem::replace(&mut ready, self.ready_within_tick(grant)) != ready
            && self.granted(grant).is_some_and(|granted| granted.running == 0)
            && self.ability(grant.actor, grant).is_some_and(|it| it.cooldown().is_none())
            && let Ok(run) = self.begin_for_player(grant, game)
        {
            self.resume(run, game);
        }
    }

    /// Says whether the ability started.
    fn serve_request(&mut self, request: Request, now: Now, game: &dyn Game) -> bool {
        let Request { grant, input, fresh, closed } = request;
        let Some(granted) = self.granted(grant) else { return false };
        let repeats = granted.def.activation == Activation::WhileInputActive
            && self.is_held(grant.actor, input);
        let ready = repeats.then(|| self.ready_within_tick(grant)).flatten();
        let (actor, def) = (grant.actor, granted.def);
        let started = if granted.running > 0 && !def.concurrent && !def.retrigger {
            Err(Refusal::AlreadyRunning)
        } else {
            closed.map_or_else(|| self.begin_for_player(grant, game), Err)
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
            Ok(run) => {
                self.resume(run, game);
                self.repeat_within_tick(grant, ready, game);
                return true;
            }
            // The running ability hears the press instead.
            Err(Refusal::AlreadyRunning) => {}
            Err(refusal) if is_last_try => self.report_refusal(actor, def.ability, refusal),
            Err(_) => {}
        }
        false
    }
}
