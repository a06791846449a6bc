//! Resuming a script, and copying its state over another, allocate nothing.
//!
//! A binary of its own: it replaces the global allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::task::Poll;

use prowess::prelude::*;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Polls a wait and copies it over a spare, and counts what that allocates.
#[game_data]
struct Counted<W> {
    wait: W,
    spare: Option<W>,
    allocations: u64,
    polls: u32,
}

impl<W: Wait<Output = ()>> Wait for Counted<W> {
    type Output = (u64, u32);

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<(u64, u32)> {
        // The first poll makes the buffers, of the script and of the system.
        let Some(spare) = &mut self.spare else {
            assert!(self.wait.poll(cx).is_pending());
            self.spare = Some(self.wait.clone());
            return Poll::Pending;
        };
        let before = ALLOCATIONS.get();
        let progress = self.wait.poll(cx);
        spare.clone_from(&self.wait);
        self.allocations += ALLOCATIONS.get() - before;
        self.polls += 1;
        progress.map(|()| (self.allocations, self.polls))
    }
}

#[script]
async fn plain(cx: &mut AbilityContext<'_>) {
    for round in 1..=2 {
        for delay in [1, round] {
            cx.wait(ticks(delay)).await;
        }
        cx.next_tick().await;
    }
}

#[script]
async fn with_buffers(cx: &mut AbilityContext<'_>) {
    let mut name = String::from("a buffer");
    for _ in Vec::from([1, 2]) {
        plain(cx).await;
        name.pop();
    }
}

#[game_data]
#[derive(Default)]
struct Count(u64, u32);

#[ability]
struct Measured;

#[script]
impl Ability for Measured {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let wait = with_buffers(cx);
        let (allocations, polls) = Counted { wait, spare: None, allocations: 0, polls: 0 }.await;
        *cx.state_mut() = Count(allocations, polls);
        Ok(())
    }
}

#[test]
fn resuming_and_copying_allocate_nothing() {
    let (mut system, game) = (AbilitySystem::new(60), Sandbox::default());
    let hero = system.spawn();
    system.grant(hero, Measured).unwrap();
    system.activate(hero, Measured, &game).unwrap();
    (0..20).for_each(|_| system.step(&game));
    let Count(allocations, polls) = system.state(hero).unwrap();
    assert_eq!((*allocations, *polls), (0, 12));
}
