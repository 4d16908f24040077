//! Starting a program inside its job.
//!
//! `std::process::Command` could only move it there afterwards. A harness that was killed in between
//! would leave the program behind.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, OwnedHandle};
use std::path::Path;
use std::{env, io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_UNICODE_ENVIRONMENT, CreateProcessW,
    DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT, GetExitCodeProcess,
    InitializeProcThreadAttributeList, LPPROC_THREAD_ATTRIBUTE_LIST,
    PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROC_THREAD_ATTRIBUTE_JOB_LIST, PROCESS_INFORMATION,
    STARTF_USESTDHANDLES, STARTUPINFOEXW, UpdateProcThreadAttribute,
};

use super::calls::{checked, owned};
use super::command_line::CommandLine;
use super::job_object::JobObject;
use crate::model::{Program, credential_variables};
use crate::process::HardLimits;

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Program,
    pub hard_limits: HardLimits,
    /// Its stdin, stdout and stderr.
    pub streams: [BorrowedHandle<'a>; 3],
    /// Whether Ctrl-C reaches it.
    pub is_attached: bool,
}

impl Launch<'_> {
    /// Gives its process.
    pub fn spawn(self, job: &JobObject, scratch: &Path) -> io::Result<OwnedHandle> {
        let folder = self.program.folder.as_deref().unwrap_or(scratch);
        let CommandLine { application, line } = CommandLine::new(&self.program.command, folder)?;
        let (application, mut line) = (wide(application.as_ref()), wide(line.as_ref()));
        let (folder, environment) = (wide(folder.as_ref()), self.environment());

        let [stdin, stdout, stderr] = self.streams.map(inheritable);
        let streams = [stdin?, stdout?, stderr?];
        let (handles, jobs) = (streams.each_ref().map(AsRawHandle::as_raw_handle), [job.raw()]);
        // With a list of handles, it does not inherit the pipes of runs that start at the same time.
        let mut attributes = Attributes::new(&[
            (PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &handles),
            (PROC_THREAD_ATTRIBUTE_JOB_LIST, &jobs),
        ])?;
        let mut startup =
            STARTUPINFOEXW { lpAttributeList: attributes.raw(), ..STARTUPINFOEXW::default() };
        let basic = &mut startup.StartupInfo;
        (basic.cb, basic.dwFlags) = (size_of::<STARTUPINFOEXW>() as u32, STARTF_USESTDHANDLES);
        [basic.hStdInput, basic.hStdOutput, basic.hStdError] = handles;

        let group = if self.is_attached { 0 } else { CREATE_NEW_PROCESS_GROUP };
        let mut started = PROCESS_INFORMATION::default();
        // SAFETY: each text ends with a zero, and all that the pointers lead to outlives the call.
        // The two handles that it gives are new.
        unsafe {
            checked(CreateProcessW(
                application.as_ptr(),
                line.as_mut_ptr(),
                ptr::null(),
                ptr::null(),
                true.into(),
                EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | group,
                environment.as_ptr().cast(),
                folder.as_ptr(),
                ptr::from_ref(&startup).cast(),
                &mut started,
            ))?;
            drop(owned(started.hThread));
            // The job also reports it, but Windows does not promise to deliver such events.
            _ = job.add_member(started.dwProcessId);
            owned(started.hProcess)
        }
    }

    /// Each `NAME=value` ends with a zero, and so does the whole. Names are sorted, and their letter
    /// case does not count.
    fn environment(&self) -> Vec<u16> {
        let entry =
            |(name, value): (OsString, OsString)| (name.to_ascii_uppercase(), (name, value));
        let texts = |name: &str, value: &str| entry((name.into(), value.into()));
        // Python would read and print in the system's code page, where a judge has UTF-8.
        let mut all = BTreeMap::from([texts("PYTHONUTF8", "1")]);
        all.extend(env::vars_os().map(entry));
        // A backtrace would add tens of milliseconds and megabytes to a panic.
        all.extend([texts("RUST_BACKTRACE", "0")]);
        all.extend([texts("RUST_MIN_STACK", &self.hard_limits.stack.0.to_string())]);
        let hidden = self.program.hidden_variables.iter().map(OsString::from);
        for name in hidden.chain(credential_variables()) {
            all.remove(&name.to_ascii_uppercase());
        }
        all.extend(self.program.environment.iter().map(|(name, value)| texts(name, value)));
        let lines = all.into_values().map(|(name, value)| [name, value].join("=".as_ref()));
        lines.flat_map(|line| wide(&line)).chain([0]).collect()
    }
}

/// Of a process that has exited.
pub fn exit_status(process: &OwnedHandle) -> u32 {
    let mut status = 1;
    // SAFETY: the pointer is valid during the call.
    unsafe { GetExitCodeProcess(process.as_raw_handle(), &mut status) };
    status
}

fn wide(text: &OsStr) -> Vec<u16> {
    text.encode_wide().chain([0]).collect()
}

fn inheritable(stream: BorrowedHandle) -> io::Result<OwnedHandle> {
    let copy = stream.try_clone_to_owned()?;
    let flag = HANDLE_FLAG_INHERIT;
    // SAFETY: the handle is open.
    checked(unsafe { SetHandleInformation(copy.as_raw_handle(), flag, flag) }).map(|()| copy)
}

/// The attributes of a new process. It points to their values, which must outlive it.
struct Attributes(Vec<usize>);

impl Attributes {
    fn new(values: &[(u32, &[HANDLE])]) -> io::Result<Self> {
        let (count, mut size) = (values.len() as u32, 0);
        // SAFETY: the first call only gives the size, and the others get that much room.
        unsafe {
            InitializeProcThreadAttributeList(ptr::null_mut(), count, 0, &mut size);
            let mut room = vec![0_usize; size.div_ceil(size_of::<usize>())];
            checked(InitializeProcThreadAttributeList(
                room.as_mut_ptr().cast(),
                count,
                0,
                &mut size,
            ))?;
            let mut list = Self(room);
            for &(name, handles) in values {
                checked(UpdateProcThreadAttribute(
                    list.raw(),
                    0,
                    name as usize,
                    handles.as_ptr().cast(),
                    size_of_val(handles),
                    ptr::null_mut(),
                    ptr::null(),
                ))?;
            }
            Ok(list)
        }
    }

    fn raw(&mut self) -> LPPROC_THREAD_ATTRIBUTE_LIST {
        self.0.as_mut_ptr().cast()
    }
}

impl Drop for Attributes {
    fn drop(&mut self) {
        // SAFETY: the list was initialised.
        unsafe { DeleteProcThreadAttributeList(self.raw()) };
    }
}
