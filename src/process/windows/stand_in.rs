//! The program that a tester starts in place of the solution, and the harness's connection to it.
//!
//! It is a copy of this binary in the cache. The tester finds it on `PATH`, because no way to spell
//! a Windows path suits every tester. It makes pipes for its streams, and leaves their handles in a
//! file, from which the harness takes them over.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Read, Seek, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{env, ptr, thread};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use windows_sys::Win32::Foundation::{
    DUPLICATE_CLOSE_SOURCE, DUPLICATE_SAME_ACCESS, DuplicateHandle, HANDLE,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcess, PROCESS_DUP_HANDLE};

use super::calls::{checked, owned};
use super::pipes::{Interest, Reader, Ready, Writer, has_lost_reader, pipe};
use super::stdio::is_stdin_a_file;
use crate::disk::{self, Cache, CacheFolder, Stamp};
use crate::process::tester::{Call, CallInput};

const NAME: &str = "judge-solution.exe";
/// Names the folder in which stand-ins leave their calls.
const CALLS_VARIABLE: &str = "JUDGE_CALLS";
const CALL_EXTENSION: &str = "call";
/// How long a tester may take from closing one pipe to closing the other.
const BETWEEN_CLOSES: Duration = Duration::from_millis(5);

/// Where the harness waits for a tester to start the solution.
pub struct StandIn {
    /// The folder that holds the copy.
    home: PathBuf,
    calls: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct CallFile {
    process: u32,
    folder: OsString,
    arguments: Vec<OsString>,
    is_input_a_file: bool,
    /// The stand-in's handles for the input, output, notices and status of a [`Call`].
    handles: [usize; 4],
}

impl StandIn {
    /// `binary` is this program.
    pub fn create(binary: &Path, folder: &Path, cache: &Cache) -> Result<Self> {
        let version = disk::key([format!("{:?}", Stamp::of(binary))]);
        let home = cache.folder(CacheFolder::Builds)?.join(format!("stand-in-{version}"));
        if !home.join(NAME).exists() {
            disk::create(&home.join(NAME), disk::read(binary)?)?;
        }
        disk::mark_used(&home);
        let calls = folder.join(".calls");
        fs::create_dir(&calls)?;
        Ok(Self { home, calls })
    }

    pub fn path(&self) -> PathBuf {
        NAME.into()
    }

    /// What the tester needs in its environment.
    pub fn variables(&self) -> Vec<(String, String)> {
        let users = env::var_os("PATH").unwrap_or_default();
        let folders = [self.home.clone()].into_iter().chain(env::split_paths(&users));
        let path = env::join_paths(folders).unwrap_or_default();
        vec![
            ("PATH".into(), path.to_string_lossy().into()),
            (CALLS_VARIABLE.into(), self.calls.to_string_lossy().into()),
        ]
    }

    pub fn interest(&self) -> Interest<'_> {
        Interest::read(self)
    }

    fn next_call(&self) -> Option<PathBuf> {
        disk::children(&self.calls).find(|file| file.extension() == Some(CALL_EXTENSION.as_ref()))
    }

    /// None if there is no new call, or if its stand-in has been killed already.
    pub fn accept(&mut self) -> io::Result<Option<Call>> {
        let Some(file) = self.next_call() else { return Ok(None) };
        // Its writer or a virus scanner may still hold it. Then it waits for the next look.
        let Ok(text) = fs::read(&file).and_then(|text| fs::remove_file(&file).map(|()| text))
        else {
            return Ok(None);
        };
        let call: CallFile = serde_json::from_slice(&text)?;
        let [Ok(input), Ok(output), Ok(notices), Ok(status)] =
            call.handles.map(|handle| take_over(call.process, handle))
        else {
            return Ok(None);
        };
        Ok(Some(Call {
            folder: call.folder.into(),
            arguments: call.arguments,
            input: match call.is_input_a_file {
                true => CallInput::File(input.into()),
                false => CallInput::Pipe(Reader::new(input)),
            },
            output: Writer::new(output)?,
            notices: Reader::new(notices),
            status: Writer::new(status)?,
        }))
    }
}

impl Ready for StandIn {
    fn is_ready(&self) -> bool {
        self.next_call().is_some()
    }
}

/// Moves a handle of another process into this one.
fn take_over(process: u32, handle: usize) -> io::Result<OwnedHandle> {
    let (mut ours, how) = (ptr::null_mut(), DUPLICATE_CLOSE_SOURCE | DUPLICATE_SAME_ACCESS);
    // SAFETY: the pointer is valid during the call, and both handles that we get are new.
    unsafe {
        let owner = owned(OpenProcess(PROCESS_DUP_HANDLE, 0, process))?;
        let (from, to) = (owner.as_raw_handle(), GetCurrentProcess());
        checked(DuplicateHandle(from, handle as HANDLE, to, &mut ours, 0, 0, how))?;
        owned(ours)
    }
}

/// Stands in for the solution and exits, if this process was started as the copy.
pub fn stand_in_if_asked() {
    let is_copy = || env::current_exe().is_ok_and(|binary| binary.ends_with(NAME));
    if let Some(calls) = env::var_os(CALLS_VARIABLE).filter(|_| is_copy()) {
        Call::exit_with(stand_in(calls.as_ref()));
    }
}

fn stand_in(calls: &Path) -> io::Result<u8> {
    let mut stdin = File::from(io::stdin().as_handle().try_clone_to_owned()?);
    // SAFETY: nothing else in this process uses stdout. Closing it shows the tester its end.
    let stdout = Arc::new(File::from(unsafe { owned(io::stdout().as_raw_handle()) }?));
    let (mut output, their_output) = pipe()?;
    let (their_notices, mut notices) = pipe()?;
    let (mut status, their_status) = pipe()?;
    let is_input_a_file = is_stdin_a_file();
    let their_input = if is_input_a_file {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut stdin, &mut copy)?;
        copy.rewind()?;
        copy.into_raw_handle()
    } else {
        let (theirs, input) = pipe()?;
        let (stdout, notices) = (Arc::downgrade(&stdout), notices.try_clone()?);
        thread::Builder::new().spawn(move || pass_on_input(stdin, input, &stdout, notices))?;
        theirs.into_raw_handle()
    };
    let handles = [
        their_input,
        their_output.into_raw_handle(),
        their_notices.into_raw_handle(),
        their_status.into_raw_handle(),
    ];
    let call = CallFile {
        process: std::process::id(),
        folder: env::current_dir()?.into(),
        arguments: env::args_os().skip(1).collect(),
        is_input_a_file,
        handles: handles.map(|handle| handle as usize),
    };
    let file = calls.join(format!("{}.{CALL_EXTENSION}", call.process));
    disk::write(&file, serde_json::to_vec(&call)?).map_err(io::Error::other)?;

    if io::copy(&mut output, &mut &*stdout).is_err() {
        notices.write_all(&[0])?;
        io::copy(&mut output, &mut io::sink())?;
    }
    drop(stdout);
    let mut byte = [0];
    status.read_exact(&mut byte)?;
    Ok(byte[0])
}

/// A tester that leaves the solution closes both pipes, in either order. The harness must hear of
/// that before the end of the input, or it would blame the solution for reading on.
fn pass_on_input(
    mut stdin: File,
    mut input: PipeWriter,
    stdout: &Weak<File>,
    mut notices: PipeWriter,
) {
    _ = io::copy(&mut stdin, &mut input);
    thread::sleep(BETWEEN_CLOSES);
    if stdout.upgrade().is_some_and(|stdout| has_lost_reader(&stdout)) {
        _ = notices.write_all(&[0]);
    }
}
