//! The wait for targets. Every result is made by `produce` and leaves through `deliver`.

use std::cell::Cell;
use std::mem::take;
use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::confirm::{ConfirmWhen, Opening};
use crate::ability::listen::Topic;
use crate::event::{Event, Fault};
use crate::id::hash::mix;
use crate::random::keyed;
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;
use crate::system::Supply;
use crate::target::{
    Answer, Confirmation, Order, Preview, Scene, Series, TargetData, TargetError, Targeter, Verdict,
};
use crate::time::{Moment, Span};

pub(super) type Targeted = Result<TargetData, TargetError>;

/// Waits for a targeter's result. [`AbilityContext::wait_target`] makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitTarget<T> {
    targeter: T,
    confirmation: Confirmation,
    opening: Opening,
    /// Whether a trigger has yet to confirm it. It is set before each poll.
    #[serde(skip)]
    pub(super) holds_back: bool,
}

/// Where a wait stands as its targeter looks.
#[derive(Clone, Copy)]
struct Look {
    started: Moment,
    is_series: bool,
    has_looked: bool,
}

/// Why the targeter is asked to select.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SelectMode {
    /// Only for the preview.
    Preview,
    /// As the result. If it is refused, the wait stays open.
    Confirm,
    /// As the result. If it is refused, the wait fails.
    Force,
}

impl AbilityContext<'_> {
    /// Aims with `targeter` until its selection is confirmed.
    ///
    /// The output works with `?`, which ends the ability if targeting is cancelled or fails.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// # #[attributes]
    /// # struct Vitals {
    /// #     #[attribute(default = 100.0)]
    /// #     health: f32,
    /// # }
    /// #[effect(modifiers = [add(Vitals::HEALTH, -30.0)])]
    /// struct Wound;
    ///
    /// #[ability(cooldown = secs(2.0), manual_commit)]
    /// struct Snipe;
    ///
    /// #[script]
    /// impl Ability for Snipe {
    ///     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    ///         let line = LineTrace::new(30.0);
    ///         let targets = cx.wait_target(line, Confirmation::UserConfirmed).await?;
    ///         cx.commit()?; // only now, so that a cancelled aim is free
    ///         cx.apply(&targets, Wound);
    ///         Ok(())
    ///     }
    /// }
    ///
    /// # let mut system = AbilitySystem::new(60);
    /// # let hero = system.spawn();
    /// # system.grant(hero, Snipe)?;
    /// # let (foe, mut game) = (system.spawn(), Sandbox::default());
    /// # system.add_attributes(foe, Vitals::default())?;
    /// # game.place(hero, [0.0, 0.0, 0.0]);
    /// # game.place(foe, [10.0, 0.0, 0.0]);
    /// system.activate(hero, Snipe, &game)?;
    /// system.confirm(hero)?;
    /// system.step(&game);
    /// assert_eq!(system.value(foe, Vitals::HEALTH)?, 70.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn wait_target<T: Targeter>(
        &self,
        targeter: T,
        confirmation: Confirmation,
    ) -> WaitTarget<T> {
        WaitTarget { targeter, confirmation, opening: Opening::default(), holds_back: false }
    }
}

impl<T: Targeter> WaitTarget<T> {
    /// Gives [`TargetError::TimedOut`] if there is no result within `span`.
    pub fn timeout(self, span: Span) -> Self {
        Self { opening: Opening::with_timeout(span), ..self }
    }

    /// Also confirms when `trigger` is over, such as the release of the key that was held to aim.
    pub fn confirm_when<W: Wait>(self, trigger: W) -> ConfirmWhen<T, W> {
        ConfirmWhen { wait: self, trigger: Some(trigger) }
    }

    pub(super) fn poll_with(
        &mut self,
        cx: &mut AbilityContext<'_>,
        mode: SelectMode,
    ) -> Poll<Targeted> {
        let is_series = self.confirmation == Confirmation::CustomMulti;
        let (is_autonomous, has_looked) =
            (self.targeter.is_autonomous(), matches!(self.opening, Opening::Open { .. }));
        let started = self.opening.open(cx, is_series.then_some(T::__SERIES), !is_autonomous);
        let look = Look { started, is_series, has_looked };
        let result = match is_autonomous {
            true => self.select(cx, look, SelectMode::Preview),
            false => self.produce(cx, look, mode),
        };
        if let Some(result) = result {
            return Poll::Ready(deliver(cx, result, is_series));
        }
        if self.opening.has_timed_out(cx) {
            return Poll::Ready(deliver(cx, Err(TargetError::TimedOut), is_series));
        }
        // The world changes without telling the system, so the targeter looks on every tick.
        let next_look = if is_autonomous {
            // A moment that has passed is due on every step, and leaves the record as it was.
            started
        } else {
            cx.listen(cx.actor(), Topic::Target);
            cx.present().after(cx.present().one_step())
        };
        self.opening.stay_open(cx, Some(next_look));
        Poll::Pending
    }

    /// The result, if there is one now: from the oldest order, a client, or else the targeter.
    fn produce(
        &self,
        cx: &mut AbilityContext<'_>,
        look: Look,
        mode: SelectMode,
    ) -> Option<Targeted> {
        let order = cx.extras().aiming.next_order(self.confirmation);
        let mode = match order {
            Some(Order::Answer(Answer::Cancel)) => return Some(Err(TargetError::Cancelled)),
            _ if self.confirmation == Confirmation::Instant => SelectMode::Force,
            Some(Order::Answer(Answer::Confirm)) if mode == SelectMode::Preview => {
                SelectMode::Confirm
            }
            _ => mode,
        };
        let (producer, confirming) = (self.targeter.producer(), mode != SelectMode::Preview);
        let is_custom =
            matches!(self.confirmation, Confirmation::Custom | Confirmation::CustomMulti);
        let is_early = self.holds_back && is_custom && cx.system().serves(cx.actor());
        let result = match (order, cx.system().target_supply(cx.run, producer, confirming)) {
            (Some(Order::Supplied(data)), _) => Ok(data),
            (Some(Order::Claimed { data, seen_at }), _) => self.validate(cx, look, data, seen_at),
            _ if is_early => return None,
            (_, Supply::Here) => self.select(cx, look, mode)?,
            (_, Supply::NotYet) => return None,
            (_, Supply::Recorded(result)) => return Some(result),
            (_, Supply::Claimed(result, seen)) => {
                result.and_then(|data| self.validate(cx, look, data, Some(Moment::at_tick(seen))))
            }
        };
        let run = cx.run;
        cx.system.record_targets(run, producer, confirming, &result);
        Some(result)
    }

    /// Asks the targeter. What does not become the result becomes the preview.
    fn select(
        &self,
        cx: &mut AbilityContext<'_>,
        look: Look,
        mode: SelectMode,
    ) -> Option<Targeted> {
        let mut kept = take(&mut cx.extras().aiming.preview);
        let Preview { targets, can_confirm } = kept.edit();
        targets.clear();
        let scene = Scene { confirming: mode != SelectMode::Preview, ..scene(cx, look) };
        let selected = self.targeter.select(&scene, targets);
        if let Some(moved) = scene.moved.take() {
            let actor = cx.actor();
            cx.has_flown = true;
            cx.system.move_spawn(actor, |presence, _| *presence = moved);
        }
        *can_confirm = selected == Ok(Verdict::Ready);
        let outcome = match (selected, mode) {
            (Err(error), _) => Some(Err(error)),
            _ if !targets.is_finite() => Some(Err(TargetError::InvalidNumber)),
            (Ok(Verdict::Confirm), _)
            | (Ok(Verdict::Ready), SelectMode::Confirm | SelectMode::Force) => Some(Ok(())),
            (Ok(Verdict::Refuse), SelectMode::Force) => Some(Err(TargetError::Refused)),
            (Ok(Verdict::Refuse), SelectMode::Confirm) => {
                report_refusal(cx);
                None
            }
            (Ok(_), _) => None,
        };
        let aiming = &mut cx.extras().aiming;
        (aiming.preview, aiming.has_preview) = (kept, outcome.is_none());
        Some(outcome?.map(|()| take(&mut aiming.preview.targets)))
    }

    fn validate(
        &self,
        cx: &AbilityContext<'_>,
        look: Look,
        mut claim: TargetData,
        seen_at: Option<Moment>,
    ) -> Targeted {
        // An honest client may have hit an actor that has been despawned since.
        claim.retain_actors(|actor| cx.system().contains(actor));
        // A series would forget that it has struck these.
        claim.left.clear();
        let scene =
            Scene { seen_at: seen_at.map(Moment::tick), confirming: true, ..scene(cx, look) };
        self.targeter.validate(&scene, &mut claim)?;
        if claim.is_finite() { Ok(claim) } else { Err(TargetError::InvalidNumber) }
    }
}

impl<T: Targeter> Wait for WaitTarget<T> {
    type Output = Result<TargetData, TargetError>;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        self.poll_with(cx, SelectMode::Preview)
    }
}

fn scene<'a>(
    cx: &'a AbilityContext<'_>,
    Look { started, is_series, has_looked }: Look,
) -> Scene<'a> {
    // Keeps a targeter's draws apart from the keys and draws of its run.
    const STREAM: u64 = 0x7461_7267_6574_7321;
    let aiming = &cx.record().extras.aiming;
    Scene {
        game: cx.game,
        roster: cx.system(),
        actor: cx.actor(),
        now: cx.present(),
        started,
        seen_at: None,
        confirming: false,
        targeted: aiming.series.as_ref().map_or(&[], Series::targeted),
        seed: keyed(mix(cx.run().key.0 ^ STREAM, aiming.finished.into()), cx.secret()),
        draws: Cell::new(0),
        run: cx.run().key,
        is_series,
        has_looked,
        moved: Cell::new(None),
    }
}

fn report_refusal(cx: &mut AbilityContext<'_>) {
    let (ability, run) = (cx.def.ability, cx.run());
    cx.system.emit(Event::ConfirmRefused { actor: run.actor, ability, run });
}

/// Closes the wait, and gives the script its result without any despawned actor.
fn deliver(cx: &mut AbilityContext<'_>, mut result: Targeted, is_series: bool) -> Targeted {
    let (run, ability) = (cx.run(), cx.def.ability);
    match &mut result {
        Ok(data) => {
            data.retain_actors(|actor| cx.system().contains(actor));
            let found_actor = data.actor().is_some();
            if let Err(error) = cx.cast(|caster| caster.pay_on_hit(run.key, found_actor)) {
                cx.system.abandon(run, format_args!("cannot work out its cost: {error}"));
            }
        }
        Err(error) if error.is_fault() => {
            let problem = format!("cannot aim: {error}").into();
            cx.system.fault(run.actor, Fault::Ability { ability, problem });
        }
        // Here, and not as the targeter selects, so that a server reports what its client refused.
        Err(TargetError::Refused | TargetError::Rejected(_)) => report_refusal(cx),
        Err(_) => {}
    }
    let of_series = result.as_ref().ok().filter(|_| is_series);
    cx.extras().aiming.finish(of_series);
    if of_series.is_none() {
        cx.system.land(run);
    }
    result
}
