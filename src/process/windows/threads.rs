//! Whether a process is only waiting. Its CPU time cannot tell, because that also stands still while
//! the process waits for a free core.

use std::ptr;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

/// Ready, running, standby, in transition and deferred ready.
const BUSY_STATES: [u32; 5] = [1, 2, 3, 6, 7];

/// Whether a thread of these processes is running, or would be if it had a core.
pub fn is_any_busy(processes: &[u32]) -> bool {
    let Some(list) = all_processes() else { return false };
    let mut entry = list.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
    loop {
        // SAFETY: the system has filled the list. Each process is followed by its threads, and says
        // where the next one is.
        unsafe {
            let process = entry.read_unaligned();
            let threads = entry.add(1).cast::<SYSTEM_THREAD_INFORMATION>();
            let state = |index| threads.add(index as usize).read_unaligned().ThreadState;
            if processes.contains(&(process.UniqueProcessId as u32))
                && (0..process.NumberOfThreads).any(|index| BUSY_STATES.contains(&state(index)))
            {
                return true;
            }
            if process.NextEntryOffset == 0 {
                return false;
            }
            entry = entry.byte_add(process.NextEntryOffset as usize);
        }
    }
}

/// In words of eight bytes, because the call needs an aligned start.
fn all_processes() -> Option<Vec<u64>> {
    let mut list = Vec::<u64>::with_capacity(128 << 10);
    loop {
        let (start, size) = (list.as_mut_ptr().cast(), u32::try_from(8 * list.capacity()).ok()?);
        // SAFETY: there is room for `size` bytes.
        match unsafe {
            NtQuerySystemInformation(SystemProcessInformation, start, size, ptr::null_mut())
        } {
            STATUS_INFO_LENGTH_MISMATCH => list = Vec::with_capacity(2 * list.capacity()),
            status => return (status >= 0).then_some(list),
        }
    }
}
