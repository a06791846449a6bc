//! Runs what `#[script]` generates.
//!
//! The generated step function is a closure, so that rustc infers the state's type. A closure can
//! be neither named nor loaded, so a [`Machine`] keeps only the state, and asks its [`Source`] for
//! the closure at each step.

use std::any::Any;
use std::marker::PhantomData;
use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::ability::Ability;
use super::code::AbilityCode;
use super::state::{Progress, State, Unreachable};
use super::version::Version;
use super::wait::Wait;
use super::{AbilityContext, Outcome, Script};

/// The code of a script. An ability implements it, and a helper has a marker type that does.
pub trait Source: Sized + 'static {
    /// What `self` is in the body.
    type Host;
    /// A helper's arguments, as a tuple.
    type Arguments;
    /// What the step function returns.
    type Exit: Exit;

    /// The lowered body.
    fn lower() -> impl Steps<Self>;
}

/// The return type of a step function, which must return something when it only pauses.
///
/// Where the script's own type has a value to spare it is used as it is, so that `return` and `?`
/// mean what they say even inside macros. Any other is wrapped in a [`Poll`].
pub trait Exit {
    /// The script's own type.
    type Output;

    /// The value returned on a pause, and ignored.
    fn paused() -> Self;

    /// The result of a script that has ended.
    fn output(self) -> Self::Output;
}

macro_rules! unwrapped_exits {
    ($([$($parameter:ident)?] $output:ty = $paused:expr;)*) => {$(
        impl<$($parameter)?> Exit for $output {
            type Output = Self;

            #[inline]
            fn paused() -> Self {
                $paused
            }

            #[inline]
            fn output(self) -> Self {
                self
            }
        }
    )*};
}

unwrapped_exits! {
    [] () = Default::default();
    [E] Result<(), E> = Ok(());
    [T] Option<T> = None;
}

impl<T> Exit for Poll<T> {
    type Output = T;

    fn paused() -> Self {
        Poll::Pending
    }

    fn output(self) -> T {
        match self {
            Poll::Ready(output) => output,
            Poll::Pending => lost(),
        }
    }
}

/// A lowered body.
pub trait Steps<M: Source> {
    /// The state before the first step.
    fn start(self, arguments: M::Arguments) -> impl State;

    /// Polls the current wait, and sets `must_wait` if it is not over. Otherwise runs up to the
    /// next await, or to the end, where it leaves `None` in `state`.
    fn step(
        self,
        state: &mut dyn Any,
        host: &mut M::Host,
        cx: &mut AbilityContext<'_>,
        must_wait: &mut bool,
    ) -> M::Exit;
}

struct Closures<S, Start, Step>(Start, Step, PhantomData<S>);

impl<M: Source, S: State, Start, Step> Steps<M> for Closures<S, Start, Step>
where
    Start: FnOnce(M::Arguments) -> S,
    Step: FnOnce(&mut Option<S>, &mut M::Host, &mut AbilityContext<'_>, &mut bool) -> M::Exit,
{
    #[inline]
    fn start(self, arguments: M::Arguments) -> impl State {
        self.0(arguments)
    }

    #[inline]
    fn step(
        self,
        state: &mut dyn Any,
        host: &mut M::Host,
        cx: &mut AbilityContext<'_>,
        must_wait: &mut bool,
    ) -> M::Exit {
        let Some(state) = state.downcast_mut() else { lost() };
        self.1(state, host, cx, must_wait)
    }
}

/// Joins the two generated closures, and gives them their signatures.
#[inline]
pub fn steps<M: Source, S: State>(
    start: impl FnOnce(M::Arguments) -> S,
    step: impl FnOnce(&mut Option<S>, &mut M::Host, &mut AbilityContext<'_>, &mut bool) -> M::Exit,
) -> impl Steps<M> {
    Closures(start, step, PhantomData)
}

/// An ability's script at its start. `B` is its [`Body`](super::version::Body).
#[inline]
pub fn script<M, B: 'static>() -> impl Script<M>
where
    M: Ability + Source<Host = M, Arguments = (), Exit = Outcome>,
{
    Machine::<M, _, B>::new(Some(M::lower().start(())))
}

/// A helper at its start. `B` is its [`Body`](super::version::Body).
#[inline]
pub fn helper<M: Source<Host = ()>, B: 'static>(
    arguments: M::Arguments,
) -> impl Wait<Output = <M::Exit as Exit>::Output> {
    Machine::<M, _, B>::new(Some(M::lower().start(arguments)))
}

#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "S: State")]
pub(super) struct Machine<M, S, B> {
    progress: Progress<S>,
    source: PhantomData<fn() -> (M, B)>,
}

impl<M: Source, S: State, B: 'static> Machine<M, S, B> {
    fn new(state: Option<S>) -> Self {
        Self { progress: Progress(state), source: PhantomData }
    }

    #[inline]
    fn step(
        &mut self,
        host: &mut M::Host,
        cx: &mut AbilityContext<'_>,
    ) -> Poll<<M::Exit as Exit>::Output> {
        // In the closure, this loop would make rustc's borrow check far slower.
        let mut must_wait = false;
        while !must_wait {
            let exit = M::lower().step(&mut self.progress.0, host, cx, &mut must_wait);
            if self.progress.0.is_none() {
                return Poll::Ready(exit.output());
            }
        }
        Poll::Pending
    }
}

impl<M, S: State, B: 'static> Script<M> for Machine<M, S, B>
where
    M: Ability + Source<Host = M, Exit = Outcome>,
{
    #[inline]
    fn resume(&mut self, ability: &mut M, cx: &mut AbilityContext<'_>) -> Poll<Outcome> {
        if self.progress.0.is_some() { self.step(ability, cx) } else { Poll::Ready(Ok(())) }
    }

    fn fingerprint(&self) -> u64 {
        AbilityCode::find(M::DECLARATION.definition()).fingerprint()
    }

    fn __version() -> Option<Version> {
        Some(Version::of::<B, S>())
    }
}

impl<M: Source<Host = ()>, S: State, B: 'static> Wait for Machine<M, S, B> {
    type Output = <M::Exit as Exit>::Output;

    #[inline]
    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        if self.progress.0.is_some() { self.step(&mut (), cx) } else { Poll::Pending }
    }
}

impl<M: Source, S: State, B: 'static> Clone for Machine<M, S, B> {
    fn clone(&self) -> Self {
        Self::new(self.progress.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.progress.0.clone_from(&source.progress.0);
    }
}

/// Works out the size of a helper's state, which is an error if helpers await each other.
pub const fn reject_recursion<M: Source<Host = ()>>() -> usize {
    const fn size_of_result<A, R>(_: &impl FnOnce(A) -> R) -> usize {
        size_of::<R>()
    }
    size_of_result(&helper::<M, ()>)
}

/// Stands for a body that the macro could not parse. That is nearly always a syntax error, which
/// rustc reports, and then this is never instantiated.
pub fn unread<M>() {
    const {
        let _ = PhantomData::<M>;
        panic!("`#[script]` does not know some syntax in this body; move it to a plain function");
    }
}

/// Stands for `.await` in code that is checked but never run.
pub fn awaited<W: Wait>(_: W) -> W::Output {
    lost()
}

/// Tells rustc that `value` has the type of `witness`, which ties two copies of some code together.
#[inline]
pub fn same_type<T>(_witness: PhantomData<T>, value: T) -> T {
    value
}

/// Has rustc confirm that an expression never finishes.
pub fn never(value: Unreachable) -> ! {
    match value {}
}

/// Marks a place that generated code cannot reach.
#[cold]
pub fn lost() -> ! {
    unreachable!("a lowered script lost its place")
}
