//! What only Linux does this way.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

use super::Sample;
use crate::model::Bytes;

pub const PEAK_MEMORY_UNIT: u64 = 1024;

/// This very binary, even if an upgrade has replaced it meanwhile.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Makes descendants whose parent has died our children, even if they left its process group.
pub fn adopt_orphans() {
    _ = set_child_subreaper(Some(getpid()));
}

pub fn die_with_parent() {
    _ = set_parent_process_death_signal(Some(Signal::KILL));
}

/// A larger pipe lets a program write on while the harness pauses. A refusal only costs speed.
pub fn enlarge_pipe(pipe: impl AsFd) {
    _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

pub fn anonymous_file() -> io::Result<File> {
    Ok(memfd_create("input", MemfdFlags::CLOEXEC)?.into())
}

pub fn children(parent: Pid) -> Vec<Pid> {
    let lists: String = of_each_thread(parent, "children").collect();
    lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

pub fn sample(pid: Pid) -> Option<Sample> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_pid())).ok()?;
    let number = |field| stat_field(&stat, field)?.parse::<u64>().ok();
    // Its own user and system time, then those of the children that it has waited for.
    let ticks = (14..=17).map(number).sum::<Option<u64>>()?;
    let is_busy = |stat: &str| matches!(stat_field(stat, 3), Some("R" | "D"));
    Some(Sample {
        cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
        memory: Bytes(number(24)? * page_size() as u64),
        busy: is_busy(&stat) || of_each_thread(pid, "stat").any(|stat| is_busy(&stat)),
        exited: stat_field(&stat, 3) == Some("Z"),
    })
}

/// A field by its number in proc_pid_stat(5). The second, the name, may hold anything.
fn stat_field(stat: &str, field: usize) -> Option<&str> {
    stat.rsplit_once(") ")?.1.split(' ').nth(field - 3)
}

fn of_each_thread(pid: Pid, file: &str) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid()));
    let threads = threads.into_iter().flatten().flatten();
    threads.filter_map(move |thread| fs::read_to_string(thread.path().join(file)).ok())
}
