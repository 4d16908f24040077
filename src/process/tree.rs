//! Watching every process that a run has started: what they have used, and whether they only wait.
//!
//! They are found from the supervisor, which adopts orphans, and not from the program itself.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::system::{self, Sample, Usage};
use crate::model::Bytes;

/// Memory grows by about 1 MB a millisecond at most, so this bounds the overshoot.
pub const TICK: Duration = Duration::from_millis(10);
/// For a run whose processes leave no record, so that few of them come and go unseen.
const FAST_TICK: Duration = Duration::from_micros(500);

struct Member {
    pid: Pid,
    is_supervisors_child: bool,
    /// None for a process that is coming or going.
    sample: Option<Sample>,
}

/// Parents come before their children.
fn members(supervisor: Pid) -> Vec<Member> {
    let mut members = Vec::new();
    let mut parents = vec![supervisor];
    while let Some(parent) = parents.pop() {
        for pid in system::children(parent) {
            let is_supervisors_child = parent == supervisor;
            members.push(Member { pid, is_supervisors_child, sample: system::sample(pid) });
            parents.push(pid);
        }
    }
    members
}

/// Whether the run is still going on, with all of it asleep or blocked.
pub fn is_waiting(supervisor: Pid) -> bool {
    // A program whose end has not been reported yet must not pass for one that waits.
    let waits = |member: &Member| {
        (member.sample.as_ref())
            .is_some_and(|sample| !(sample.busy || sample.exited && member.is_supervisors_child))
    };
    let members = members(supervisor);
    !members.is_empty() && members.iter().all(waits)
}

/// Says when to look at a run again, and how much time that look stands for.
pub struct Ticker(Instant);

impl Ticker {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// After a long gap, such as Ctrl-Z makes, nobody knows what the run did meanwhile. So the gap
    /// counts for little.
    pub fn tick(&mut self) -> Option<Duration> {
        let passed = Some(self.0.elapsed()).filter(|passed| *passed >= TICK)?;
        self.0 = Instant::now();
        Some(passed.min(2 * TICK))
    }
}

/// Adds up what a run uses.
///
/// The system adds a process's time to its parent's when that waits for it. If the parent ignores
/// `SIGCHLD`, the time is dropped instead, and only what was seen here is left.
#[derive(Default)]
pub struct Meter {
    /// Of the processes that the supervisor has waited for.
    reaped: Duration,
    /// Of the others, by the system's records at the last sample.
    running: Duration,
    /// Each process's own time when it was last seen.
    seen: HashMap<Pid, Duration>,
    seen_total: Duration,
    has_lost_time: bool,
    /// The peak of the largest process, which is also how the system reports it.
    pub memory: Bytes,
}

impl Meter {
    pub fn cpu(&self) -> Duration {
        self.seen_total.max(self.reaped + self.running)
    }

    /// How long to wait before the next sample.
    pub fn interval(&self) -> Duration {
        if self.has_lost_time { FAST_TICK } else { TICK }
    }

    pub fn sample(&mut self, supervisor: Pid) {
        self.running = Duration::ZERO;
        for Member { pid, sample, .. } in members(supervisor) {
            let Some(sample) = sample else { continue };
            self.running += sample.cpu + sample.children_cpu;
            self.memory = self.memory.max(sample.memory);
            let before = self.seen.entry(pid).or_default();
            self.seen_total += sample.cpu.saturating_sub(*before);
            *before = sample.cpu.max(*before);
        }
        // The records of children are rounded down to the system's ticks.
        self.has_lost_time |= self.seen_total > self.reaped + self.running + 2 * TICK;
    }

    pub fn add_reaped(&mut self, usage: &Usage) {
        self.reaped += usage.cpu;
        self.running = self.running.saturating_sub(usage.cpu);
        self.memory = self.memory.max(usage.memory);
    }
}
