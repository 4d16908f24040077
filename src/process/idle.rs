//! Measuring for how long a program only waits, by looking at it at regular times.

use std::time::{Duration, Instant};

/// How often a running program is looked at. Memory grows by about 1 MB per millisecond at most,
/// so this also bounds how far a program gets past its memory limit.
pub const TICK: Duration = Duration::from_millis(10);

/// The steps in which the system counts CPU time, if they are large enough to matter.
pub const CPU_TIME_STEP: Duration = Duration::from_micros(if cfg!(windows) { 15_625 } else { 0 });

/// Says when to look at a run again, and how much time that look stands for.
pub struct Ticker(Instant);

impl Ticker {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// After a long gap, such as one from Ctrl-Z, it is unknown what the run did meanwhile. So a
    /// gap counts as two ticks at most.
    pub fn tick(&mut self) -> Option<Duration> {
        let passed = Some(self.0.elapsed()).filter(|passed| *passed >= TICK)?;
        self.0 = Instant::now();
        Some(passed.min(2 * TICK))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_counts_as_two_ticks() {
        assert_eq!(Ticker(Instant::now() - 100 * TICK).tick(), Some(2 * TICK));
    }
}
