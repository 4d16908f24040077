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
            let process = &*entry;
            let count = process.NumberOfThreads as usize;
            let threads: &[SYSTEM_THREAD_INFORMATION] =
                std::slice::from_raw_parts(entry.add(1).cast(), count);
            if processes.contains(&(process.UniqueProcessId as u32))
                && threads.iter().any(|thread| BUSY_STATES.contains(&thread.ThreadState))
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

/// In words of eight bytes, so that its entries are aligned.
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
