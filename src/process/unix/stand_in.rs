//! The program that a tester starts in place of the solution, and the harness's connection to it.
//!
//! It is a link to this binary in the tester's scratch folder. It passes its streams on through
//! named pipes in that folder, because the sandbox allows no sockets, and most testers close every
//! other file that it could inherit.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use super::pipes::{Interest, wait_for};
use super::stdio::is_stdin_a_file;
use crate::disk::Cache;
use crate::process::idle::TICK;
use crate::process::tester::{Call, CallInput};

const NAME: &str = "judge-solution";
/// Each stand-in writes its process id here, once its own files are ready.
const CALLS: &str = ".calls";
/// Those files. The first holds a [`CallLine`], and the rest are as in [`Call`].
const PARTS: [&str; 5] = ["line", "input", "output", "notices", "status"];
const LONGEST_LINE: u64 = 16 << 20;
const BUFFER: usize = 64 << 10;

/// The folder and the arguments that a stand-in was started with.
type CallLine = (OsString, Vec<OsString>);

/// Where the harness waits for a tester to start the solution.
pub struct StandIn {
    folder: PathBuf,
    calls: File,
}

impl StandIn {
    /// `binary` is this program.
    pub fn create(binary: &Path, folder: &Path, _: &Cache) -> anyhow::Result<Self> {
        symlink(binary, folder.join(NAME))?;
        make_pipe(&folder.join(CALLS))?;
        // As a writer too, the harness never reads an end between two calls.
        let calls = open(&folder.join(CALLS), File::options().read(true).write(true))?;
        Ok(Self { folder: folder.into(), calls })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(NAME)
    }

    /// What the tester needs in its environment.
    pub fn variables(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    pub fn interest(&self) -> Interest<'_> {
        Interest::read(&self.calls)
    }

    /// None if there is no new call, or if its stand-in has been killed already.
    pub fn accept(&mut self) -> io::Result<Option<Call>> {
        let mut id = [0; 4];
        let call = self.calls.read(&mut id).and_then(|_| self.connect(u32::from_le_bytes(id)));
        match call {
            Err(error) if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::ENXIO)) => {
                Ok(None)
            }
            call => call.map(Some),
        }
    }

    fn connect(&self, id: u32) -> io::Result<Call> {
        let [line, input, output, notices, status] = parts(&self.folder, id);
        let line = io::BufReader::new(open_reader(&line)?.take(LONGEST_LINE));
        let (folder, arguments): CallLine = serde_json::from_reader(line)?;
        let input = open_reader(&input)?;
        Ok(Call {
            folder: folder.into(),
            arguments,
            input: match input.metadata()?.is_file() {
                true => CallInput::File(input),
                false => CallInput::Pipe(OwnedFd::from(input).into()),
            },
            output: OwnedFd::from(open_writer(&output)?).into(),
            notices: OwnedFd::from(open_reader(&notices)?).into(),
            // The stand-in goes on when this is open, so it comes last.
            status: OwnedFd::from(open_writer(&status)?).into(),
        })
    }
}

/// Stands in for the solution and exits, if this process was started through the link.
pub fn stand_in_if_asked() {
    let mut arguments = std::env::args_os();
    let link = PathBuf::from(arguments.next().unwrap_or_default());
    if link.file_name().is_some_and(|name| name == NAME) {
        Call::exit_with(stand_in(&link.with_file_name(""), arguments.collect()));
    }
}

fn stand_in(folder: &Path, arguments: Vec<OsString>) -> io::Result<u8> {
    let id = std::process::id();
    let paths = parts(folder, id);
    let [line, input, output, notices, status] = &paths;
    let call_line: CallLine = (std::env::current_dir()?.into(), arguments);
    fs::write(line, serde_json::to_vec(&call_line)?)?;
    // A named pipe can be opened for writing only while it has a reader.
    let mut readers = Vec::new();
    let mut new_pipe = |path: &Path| {
        make_pipe(path)?;
        open_reader(path).map(|reader| readers.push(reader))
    };
    let mut stdin = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    if is_stdin_a_file() {
        io::copy(&mut stdin, &mut File::create(input)?)?;
    } else {
        new_pipe(input)?;
        let mut input = File::options().write(true).open(input)?;
        std::thread::Builder::new().stack_size(1 << 20).spawn(move || {
            let mut buffer = [0; BUFFER];
            while let Ok(length @ 1..) = stdin.read(&mut buffer)
                && input.write_all(&buffer[..length]).is_ok()
            {}
        })?;
    }
    new_pipe(notices)?;
    new_pipe(status)?;
    make_pipe(output)?;
    let (mut notices, mut output) = (open_writer(notices)?, open_reader(output)?);
    File::options().write(true).open(folder.join(CALLS))?.write_all(&id.to_le_bytes())?;
    // This waits for the harness.
    let mut status = File::open(status)?;
    paths.iter().try_for_each(fs::remove_file)?;

    if pass_on_output(&mut output).is_err() {
        notices.write_all(&[0])?;
        rustix::io::ioctl_fionbio(&output, false)?;
        io::copy(&mut output, &mut io::sink())?;
    }
    let nothing = File::options().write(true).open("/dev/null")?;
    // SAFETY: the call takes only numbers, and leaves stdout open as another file.
    unsafe { libc::dup2(nothing.as_raw_fd(), libc::STDOUT_FILENO) };
    let mut byte = [0];
    status.read_exact(&mut byte)?;
    Ok(byte[0])
}

/// An error means that the tester reads no more.
fn pass_on_output(output: &mut File) -> io::Result<()> {
    let mut stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut buffer = [0; BUFFER];
    loop {
        let interests = [Some(Interest::read(output)), Some(Interest::closed(&stdout))];
        // Not every system ends the wait when a named pipe loses its writer.
        if let [_, true] = wait_for(interests, 10 * TICK)? {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        match output.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(length) => stdout.write_all(&buffer[..length])?,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
    }
}

fn parts(folder: &Path, id: u32) -> [PathBuf; 5] {
    PARTS.map(|part| folder.join(format!(".{id}.{part}")))
}

fn make_pipe(path: &Path) -> io::Result<()> {
    let path = std::ffi::CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the call only reads the path, which ends with a zero.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn open_reader(path: &Path) -> io::Result<File> {
    open(path, File::options().read(true))
}

fn open_writer(path: &Path) -> io::Result<File> {
    open(path, File::options().write(true))
}

/// A tester in the sandbox could put a link here, to a file that only the harness may open.
fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW).open(path)
}
