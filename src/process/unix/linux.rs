//! What only Linux does this way.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

use super::process_status::ProcessStatus;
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

/// Kills a process group when the pipe's last writer is gone, even if that was killed itself.
pub fn kill_group_when_closed(reader: &io::PipeReader, group: Pid) {
    const F_SETSIG: i32 = 10;
    // SAFETY: the calls take only numbers, and the file is open.
    unsafe {
        libc::fcntl(reader.as_raw_fd(), libc::F_SETOWN, -group.as_raw_pid());
        libc::fcntl(reader.as_raw_fd(), F_SETSIG, libc::SIGKILL);
        libc::fcntl(reader.as_raw_fd(), libc::F_SETFL, libc::O_ASYNC);
    }
}

/// Gives the next program the same addresses at every start, unless a container forbids that.
pub fn fix_address_layout() {
    // SAFETY: the call takes only a number.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
}

pub fn thread_count(pid: Pid) -> usize {
    of_each_thread(pid, "stat").count()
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

pub fn status(pid: Pid) -> Option<ProcessStatus> {
    let threads: Vec<String> = of_each_thread(pid, "stat").collect();
    let number = |stat: &str, field| stat_field(stat, field)?.parse::<u64>().ok();
    let mut states = threads.iter().filter_map(|stat| stat_field(stat, 3));
    // A thread that has ended shows no memory, and that may be the main one.
    let pages = threads.iter().filter_map(|stat| number(stat, 24)).max()?;
    let children_ticks = number(&threads[0], 16)? + number(&threads[0], 17)?;
    Some(ProcessStatus {
        cpu: cpu_time(pid)?,
        children_cpu: Duration::from_millis(children_ticks * 1000 / clock_ticks_per_second()),
        memory: Bytes(pages * page_size() as u64),
        busy: states.clone().any(|state| matches!(state, "R" | "D")),
        exited: states.all(|state| matches!(state, "Z" | "X")),
    })
}

/// Of all its threads, and finer than the ticks in `/proc`.
fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: `timespec` is plain numbers, and both pointers are valid during the calls.
    let mut time: libc::timespec = unsafe { std::mem::zeroed() };
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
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
