//! Runs a script as a future of rustc's own making, which shares no code with the lowering.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use prowess::wait::Either;

use crate::script::{Log, Trace};

pub(crate) struct Oracle {
    tick: Cell<u32>,
    trace: RefCell<Trace>,
}

pub(crate) fn roll(cx: &Oracle, sides: u32) -> u32 {
    cx.trace.borrow_mut().roll(sides)
}

pub(crate) fn note(cx: &Oracle, value: impl Debug) {
    cx.trace.borrow_mut().note(value);
}

pub(crate) fn pause(cx: &Oracle, ticks: u32) -> impl Future<Output = u32> {
    let due = cx.tick.get() + ticks;
    poll_fn(move |_| if cx.tick.get() >= due { Poll::Ready(ticks) } else { Poll::Pending })
}

pub(crate) trait Or: Future + Sized {
    async fn or<B: Future>(self, other: B) -> Either<Self::Output, B::Output> {
        let (mut first, mut second) = (pin!(self), pin!(other));
        poll_fn(|cx| match first.as_mut().poll(cx) {
            Poll::Ready(output) => Poll::Ready(Either::First(output)),
            Poll::Pending => second.as_mut().poll(cx).map(Either::Second),
        })
        .await
    }
}

impl<F: Future> Or for F {}

/// What the script notes on each tick. Its result is the last note.
pub(crate) fn run<T: Debug>(seed: u64, script: impl AsyncFnOnce(&Oracle) -> T) -> Log {
    let oracle = Oracle { tick: Cell::new(0), trace: RefCell::new(Trace::new(seed)) };
    let mut running = pin!(async { note(&oracle, script(&oracle).await) });
    let mut log = Log::new();
    loop {
        let progress = running.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        log.push(std::mem::take(&mut oracle.trace.borrow_mut().notes));
        if progress.is_ready() {
            return log;
        }
        oracle.tick.set(oracle.tick.get() + 1);
    }
}
