//! Times a case as the best of many short batches, since other processes can only slow one down.

use std::time::{Duration, Instant};

const LEAST_BATCHES: usize = 5;

/// A batch of operations that checks its own result, and can be run again and again.
pub struct Case {
    operations: usize,
    batch: Box<dyn FnMut() -> Duration>,
}

impl Case {
    /// A case whose `batch` does so many `operations`.
    pub fn new(operations: usize, mut batch: impl FnMut() + 'static) -> Self {
        Self::partly_timed(operations, move || Self::time(&mut batch))
    }

    /// A case whose `batch` has other work too, and returns the [`time`](Self::time) that counts.
    pub fn partly_timed(operations: usize, batch: impl FnMut() -> Duration + 'static) -> Self {
        Self { operations, batch: Box::new(batch) }
    }

    /// How long `work` takes.
    // Never inlined, so that a profiler can be told to count only what it calls.
    #[inline(never)]
    pub fn time(work: &mut dyn FnMut()) -> Duration {
        let start = Instant::now();
        work();
        start.elapsed()
    }

    /// Runs one batch, and gives the time of an operation.
    pub fn nanoseconds(&mut self) -> f64 {
        (self.batch)().as_secs_f64() * 1e9 / self.operations as f64
    }
}

/// What the command line asks for: `[--quick] [PART_OF_A_NAME...]`.
pub struct Options {
    wanted: Vec<String>,
    budget: Duration,
}

impl Options {
    /// `--quick` runs five batches of each case, to check results or to count instructions.
    pub fn from_command_line() -> Self {
        let (flags, wanted): (Vec<_>, _) =
            std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
        let is_quick = flags.iter().any(|flag| flag == "--quick");
        Self { wanted, budget: Duration::from_millis(if is_quick { 0 } else { 400 }) }
    }

    /// Whether to run the case of this name.
    pub fn wants(&self, name: &str) -> bool {
        self.wanted.is_empty() || self.wanted.iter().any(|part| name.contains(part))
    }

    /// The best nanoseconds an operation of each case. They take turns, so all meet the same noise.
    pub fn measure(&self, cases: &mut [Case]) -> Vec<f64> {
        let mut best = vec![f64::INFINITY; cases.len()];
        let turn = self.budget / LEAST_BATCHES as u32;
        for _ in 0..LEAST_BATCHES {
            for (case, best) in cases.iter_mut().zip(&mut best) {
                let start = Instant::now();
                *best = best.min(case.nanoseconds());
                while start.elapsed() < turn {
                    *best = best.min(case.nanoseconds());
                }
            }
        }
        best
    }
}
