//! Watching every process that a run has started: what they have used, and whether they only wait.
//!
//! They are found from the supervisor, which adopts orphans, and not from the program itself.

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::Pid;

use super::children::Usage;
use super::native;
use super::process_status::ProcessStatus;
use crate::model::{Bytes, Ending, Execution, Stop};
use crate::process::HardLimits;
use crate::process::idle::TICK;

/// For a run whose processes leave no record, so that few of them come and go unseen.
const FAST_TICK: Duration = Duration::from_micros(500);

struct Member {
    pid: Pid,
    is_supervisors_child: bool,
    /// None for a process that is coming or going.
    status: Option<ProcessStatus>,
}

/// Parents come before their children.
fn members(supervisor: Pid) -> Vec<Member> {
    let mut members = Vec::new();
    let mut parents = vec![supervisor];
    while let Some(parent) = parents.pop() {
        for pid in native::children(parent) {
            let is_supervisors_child = parent == supervisor;
            members.push(Member { pid, is_supervisors_child, status: native::status(pid) });
            parents.push(pid);
        }
    }
    members
}

/// Whether the run is still going on, with all of it asleep or blocked.
pub fn is_waiting(supervisor: Pid) -> bool {
    // A program whose end has not been reported yet must not count as one that waits.
    let waits = |member: &Member| {
        (member.status.as_ref())
            .is_some_and(|status| !(status.busy || status.exited && member.is_supervisors_child))
    };
    let members = members(supervisor);
    !members.is_empty() && members.iter().all(waits)
}

/// Adds up what a run uses.
///
/// The system adds a process's time to its parent's when that waits for it. If the parent ignores
/// `SIGCHLD`, the time is dropped instead, and only what was seen here is left.
#[derive(Default)]
pub struct Meter {
    /// Of the processes that the supervisor has waited for.
    reaped: Duration,
    /// Of the others, by the system's records at the last measurement.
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

    pub fn exceeded(&self, hard_limits: &HardLimits) -> Option<Stop> {
        hard_limits.exceeded(self.cpu(), self.memory)
    }

    pub fn execution(&self, ending: Ending, wall: Duration) -> Execution {
        Execution { ending, cpu: self.cpu(), wall, memory: self.memory }
    }

    /// How long to wait before the next measurement.
    pub fn interval(&self) -> Duration {
        if self.has_lost_time { FAST_TICK } else { TICK }
    }

    /// `parent` is the supervisor, or the fork server.
    pub fn measure(&mut self, parent: Pid) {
        self.add_running(members(parent));
    }

    fn add_running(&mut self, members: Vec<Member>) {
        self.running = Duration::ZERO;
        for Member { pid, status, .. } in members {
            let Some(status) = status else { continue };
            self.running += status.cpu + status.children_cpu;
            self.memory = self.memory.max(status.memory);
            let before = self.seen.entry(pid).or_default();
            self.seen_total += status.cpu.saturating_sub(*before);
            *before = status.cpu.max(*before);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn member(pid: i32, cpu_millis: u64, memory: u64) -> Member {
        let cpu = Duration::from_millis(cpu_millis);
        let status = Some(ProcessStatus { cpu, memory: Bytes(memory), ..ProcessStatus::default() });
        Member { pid: Pid::from_raw(pid).unwrap(), is_supervisors_child: true, status }
    }

    #[test]
    fn time_is_counted_once_and_memory_is_that_of_the_largest_process() {
        let mut meter = Meter::default();
        meter.add_running(vec![member(2, 100, 70), member(3, 50, 30)]);
        meter.add_running(vec![member(2, 200, 10), member(3, 50, 30)]);
        meter.add_reaped(&Usage { cpu: Duration::from_millis(200), ..Usage::default() });
        assert_eq!((meter.cpu().as_millis(), meter.memory), (250, Bytes(70)));
        assert_eq!(meter.interval(), TICK);
    }

    #[test]
    fn a_process_that_leaves_no_record_still_counts_and_makes_sampling_faster() {
        let mut meter = Meter::default();
        meter.add_running(vec![member(2, 10, 0), member(3, 300, 0)]);
        meter.add_running(vec![member(2, 20, 0)]);
        assert_eq!((meter.cpu().as_millis(), meter.interval()), (320, FAST_TICK));
    }
}
