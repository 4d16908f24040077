//! What only macOS does this way. It cannot adopt orphans, so a process that leaves its group
//! escapes the clean-up.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::process_status::ProcessStatus;
use crate::model::Bytes;

pub const PEAK_MEMORY_UNIT: u64 = 1;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn adopt_orphans() {}

pub fn die_with_parent() {}

pub fn kill_group_when_closed(_: &io::PipeReader, _: Pid) {}

pub fn fix_address_layout() {}

/// Nothing is forked here, so it does not matter.
pub fn thread_count(_: Pid) -> usize {
    1
}

pub fn enlarge_pipe(_: impl AsFd) {}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn children(parent: Pid) -> Vec<Pid> {
    let mut pids = [0; 256];
    let room = size_of_val(&pids) as i32;
    // SAFETY: the buffer has `room` bytes; what the call does not fill stays zero.
    unsafe { libc::proc_listchildpids(parent.as_raw_pid(), pids.as_mut_ptr().cast(), room) };
    pids.into_iter().filter_map(Pid::from_raw).collect()
}

pub fn status(pid: Pid) -> Option<ProcessStatus> {
    // SAFETY: `proc_taskinfo` is plain numbers, and the buffer has `room` bytes.
    let mut task: libc::proc_taskinfo = unsafe { std::mem::zeroed() };
    let room = size_of_val(&task) as i32;
    let buffer = (&raw mut task).cast();
    let filled =
        unsafe { libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, buffer, room) };
    // A child that has exited and awaits reaping cannot be read, and is not busy.
    if filled != room {
        return Some(ProcessStatus { exited: true, ..ProcessStatus::default() });
    }
    Some(ProcessStatus {
        cpu: from_mach_time(task.pti_total_user + task.pti_total_system),
        children_cpu: Duration::ZERO,
        memory: Bytes(task.pti_resident_size),
        busy: task.pti_numrunning > 0,
        exited: false,
    })
}

/// Mach time is nanoseconds on Intel, but not on Apple silicon.
fn from_mach_time(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> libc::c_int;
    }
    let mut ratio = [1, 1];
    // SAFETY: the call fills a numerator and a denominator of 32 bits each.
    unsafe { mach_timebase_info(&mut ratio) };
    Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1]))
}
