//! The job object of one run. It holds every process that the run starts, adds up what they use,
//! and ends them when it is closed, which also happens if the harness is killed.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::IO::{
    CreateIoCompletionPort, GetQueuedCompletionStatus, PostQueuedCompletionStatus,
};
use windows_sys::Win32::System::JobObjects::{
    CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_ASSOCIATE_COMPLETION_PORT, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS,
    JobObjectAssociateCompletionPortInformation, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::SystemServices::{
    JOB_OBJECT_MSG_ABNORMAL_EXIT_PROCESS, JOB_OBJECT_MSG_EXIT_PROCESS,
    JOB_OBJECT_MSG_JOB_MEMORY_LIMIT, JOB_OBJECT_MSG_NEW_PROCESS,
};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ,
};

use super::calls::{checked, is_signalled, owned};
use super::threads;
use crate::model::{Bytes, locked};

/// Memory that is allocated but never used costs no verdict, and the job's own limit counts it. So
/// that limit leaves this much room, and the supervisor watches the memory that is in use.
const UNUSED_MEMORY: Bytes = Bytes::mib(2048);
/// A process that is stuck in a driver cannot be ended.
const LONGEST_END: Duration = Duration::from_secs(5);

pub struct JobObject {
    handle: OwnedHandle,
    /// Where the job reports its events.
    port: OwnedHandle,
    /// The most that its processes may allocate together.
    allocation_limit: Bytes,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By their ids. A handle keeps the figures of a process after it has exited.
    members: Vec<(u32, OwnedHandle)>,
    peak_memory: Bytes,
    /// When it was last asked whether it waits.
    seen_cpu: Duration,
}

impl JobObject {
    pub fn new(memory: Bytes) -> io::Result<Self> {
        // SAFETY: both calls make a new object, and take no pointer.
        let handle = unsafe { owned(CreateJobObjectW(ptr::null(), ptr::null())) }?;
        let port =
            unsafe { owned(CreateIoCompletionPort(INVALID_HANDLE_VALUE, ptr::null_mut(), 0, 1)) }?;
        let allocation_limit = Bytes(memory.0.saturating_add(UNUSED_MEMORY.0));
        let job = Self { handle, port, allocation_limit, state: Mutex::default() };

        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_JOB_MEMORY;
        limits.JobMemoryLimit = usize::try_from(allocation_limit.0).unwrap_or(usize::MAX);
        job.set(JobObjectExtendedLimitInformation, &limits)?;
        let port = JOBOBJECT_ASSOCIATE_COMPLETION_PORT {
            CompletionKey: ptr::null_mut(),
            CompletionPort: job.port.as_raw_handle(),
        };
        job.set(JobObjectAssociateCompletionPortInformation, &port)?;
        Ok(job)
    }

    pub fn raw(&self) -> HANDLE {
        self.handle.as_raw_handle()
    }

    fn set<T>(&self, class: JOBOBJECTINFOCLASS, value: &T) -> io::Result<()> {
        let (start, size) = (ptr::from_ref(value).cast(), size_of::<T>() as u32);
        // SAFETY: the call reads `size` bytes.
        checked(unsafe { SetInformationJobObject(self.raw(), class, start, size) })
    }

    /// Handles its next event, such as the start or the end of a process. False if none comes.
    pub fn wait_for_event(&self, timeout: Duration) -> bool {
        let (mut event, mut key, mut process) = (0, 0, ptr::null_mut());
        let (port, timeout) = (self.port.as_raw_handle(), timeout.as_millis() as u32);
        // SAFETY: the pointers are valid during the call.
        let has_event = unsafe {
            GetQueuedCompletionStatus(port, &mut event, &mut key, &mut process, timeout) != 0
        };
        match event {
            JOB_OBJECT_MSG_NEW_PROCESS if has_event => _ = self.add_member(process as u32),
            JOB_OBJECT_MSG_JOB_MEMORY_LIMIT if has_event => {
                locked(&self.state).peak_memory = self.allocation_limit;
            }
            // The event comes a moment before the process counts as exited.
            JOB_OBJECT_MSG_EXIT_PROCESS | JOB_OBJECT_MSG_ABNORMAL_EXIT_PROCESS if has_event => {
                let members = &locked(&self.state).members;
                if let Some((_, exiting)) = members.iter().find(|(id, _)| *id == process as u32) {
                    is_signalled(exiting, timeout);
                }
            }
            _ => {}
        }
        has_event
    }

    /// Makes [`Self::wait_for_event`] return.
    pub fn wake(&self) {
        // SAFETY: the port is open.
        unsafe { PostQueuedCompletionStatus(self.port.as_raw_handle(), 0, 0, ptr::null()) };
    }

    /// Starts to watch one of its processes. That may be gone, and its id may be another's by now.
    pub fn add_member(&self, id: u32) -> io::Result<()> {
        if locked(&self.state).members.iter().any(|(known, _)| *known == id) {
            return Ok(());
        }
        let access = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        // SAFETY: the first call makes a new handle, and the second gets a valid pointer.
        let process = unsafe { owned(OpenProcess(access, 0, id)) }?;
        let mut is_ours = 0;
        checked(unsafe { IsProcessInJob(process.as_raw_handle(), self.raw(), &mut is_ours) })?;
        if is_ours != 0 {
            locked(&self.state).members.push((id, process));
        }
        Ok(())
    }

    /// The peak working set of its largest process so far.
    pub fn peak_memory(&self) -> Bytes {
        let State { members, peak_memory, .. } = &mut *locked(&self.state);
        members.retain(|(_, process)| {
            let has_exited = is_signalled(process, 0);
            let mut counters = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&counters) as u32;
            // SAFETY: the call writes `size` bytes at most.
            unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
            *peak_memory = Bytes(counters.PeakWorkingSetSize as u64).max(*peak_memory);
            !has_exited
        });
        *peak_memory
    }

    /// Of all its processes, also those that have exited.
    pub fn cpu(&self) -> Duration {
        let account = self.account();
        Duration::from_nanos(100 * (account.TotalUserTime + account.TotalKernelTime) as u64)
    }

    fn account(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (size, start) = (size_of_val(&account) as u32, ptr::from_mut(&mut account).cast());
        let class = JobObjectBasicAccountingInformation;
        // SAFETY: the call writes `size` bytes at most.
        unsafe { QueryInformationJobObject(self.raw(), class, start, size, ptr::null_mut()) };
        account
    }

    /// Whether all its processes are asleep or blocked at this moment.
    pub fn is_waiting(&self) -> bool {
        let (cpu, mut state) = (self.cpu(), locked(&self.state));
        let has_worked = std::mem::replace(&mut state.seen_cpu, cpu) != cpu;
        let ids = Vec::from_iter(state.members.iter().map(|(id, _)| *id));
        drop(state);
        // Looking at threads takes a list of the whole system's, so it comes last.
        !has_worked && !ids.is_empty() && !threads::is_any_busy(&ids)
    }

    /// Ends all its processes. Their files stay open until they are gone, so it waits for that.
    pub fn end(&self) {
        // SAFETY: the job is open.
        unsafe { TerminateJobObject(self.raw(), 1) };
        let began = Instant::now();
        while self.wait_for_event(Duration::ZERO) {}
        let is_any_left =
            || locked(&self.state).members.iter().any(|(_, process)| !is_signalled(process, 0));
        while is_any_left() && began.elapsed() < LONGEST_END {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
