//! Pipes that never block the harness, and waiting for several at once.
//!
//! Windows gives no signal when such a pipe has data, so waiting is looking again after a pause.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;
use std::{ptr, thread};

use windows_sys::Wdk::Storage::FileSystem::{
    FILE_PIPE_CLOSING_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation,
    NtQueryInformationFile,
};
use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;
use windows_sys::Win32::System::Pipes::{
    CreatePipe, PIPE_NOWAIT, PeekNamedPipe, SetNamedPipeHandleState,
};

use super::calls::{checked, owned};

const PAUSE: Duration = Duration::from_millis(1);
const CAPACITY: u32 = 1 << 20;
/// A write that does not wait takes all of its bytes or none, so it must be well below the capacity.
const LARGEST_WRITE: usize = 64 << 10;

pub fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the pointers are valid during the call, and the handles are new.
    unsafe {
        checked(CreatePipe(&mut reader, &mut writer, ptr::null(), CAPACITY))?;
        Ok((owned(reader)?.into(), owned(writer)?.into()))
    }
}

/// For a program's stdin.
pub fn input_pipe() -> io::Result<(PipeReader, Writer)> {
    let (reader, writer) = pipe()?;
    Ok((reader, Writer::new(writer.into())?))
}

/// For a program's stdout or stderr.
pub fn output_pipe() -> io::Result<(Reader, PipeWriter)> {
    let (reader, writer) = pipe()?;
    Ok((Reader::new(reader.into()), writer))
}

/// Every pipe is large from its start.
pub fn enlarge_pipe<T>(_: &T) {}

pub fn unread_bytes(pipe: &PipeReader) -> io::Result<u64> {
    let (mut count, none) = (0, ptr::null_mut());
    // SAFETY: the pointer is valid during the call.
    let peeked =
        unsafe { PeekNamedPipe(pipe.as_raw_handle(), ptr::null_mut(), 0, none, &mut count, none) };
    checked(peeked).map(|()| count.into())
}

/// Whether this is a pipe whose other end has been closed. It writes nothing to find out.
pub fn has_lost_reader(pipe: &File) -> bool {
    let (mut result, mut found) =
        (IO_STATUS_BLOCK::default(), FILE_PIPE_LOCAL_INFORMATION::default());
    let (size, start) = (size_of_val(&found) as u32, ptr::from_mut(&mut found).cast());
    let class = FilePipeLocalInformation;
    // SAFETY: the call writes `size` bytes at most.
    unsafe { NtQueryInformationFile(pipe.as_raw_handle(), &mut result, start, size, class) };
    found.NamedPipeState == FILE_PIPE_CLOSING_STATE
}

/// The harness's end of a pipe that a program writes to. It never blocks.
///
/// Most runtimes turn each LF into CRLF on Windows. This turns it back, so that comparisons,
/// checkers, interactors and limits see what a judge would.
pub struct Reader {
    pipe: PipeReader,
    /// The last byte was a CR, and the next decides what becomes of it.
    holds_return: bool,
}

impl Reader {
    pub fn new(pipe: OwnedHandle) -> Self {
        Self { pipe: pipe.into(), holds_return: false }
    }
}

impl Read for Reader {
    /// The buffer must have room for two bytes.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_open = match unread_bytes(&self.pipe) {
            Ok(0) => return Err(ErrorKind::WouldBlock.into()),
            Ok(_) => true,
            Err(error) if error.kind() == ErrorKind::BrokenPipe => false,
            Err(error) => return Err(error),
        };
        let held = usize::from(std::mem::take(&mut self.holds_return));
        buffer[..held].fill(b'\r');
        if !is_open {
            return Ok(held);
        }
        let length = held + self.pipe.read(&mut buffer[held..])?;
        let mut kept = 0;
        for at in 0..length {
            match buffer[at..length] {
                [b'\r'] => self.holds_return = true,
                [b'\r', b'\n', ..] => {}
                _ => (buffer[kept], kept) = (buffer[at], kept + 1),
            }
        }
        if kept == 0 { self.read(buffer) } else { Ok(kept) }
    }
}

/// The harness's end of a pipe that a program reads. It never blocks.
pub struct Writer(PipeWriter);

impl Writer {
    pub fn new(pipe: OwnedHandle) -> io::Result<Self> {
        let (handle, none) = (pipe.as_raw_handle(), ptr::null());
        // SAFETY: the pointer is valid during the call.
        checked(unsafe { SetNamedPipeHandleState(handle, &PIPE_NOWAIT, none, none) })?;
        Ok(Self(pipe.into()))
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.write(&bytes[..bytes.len().min(LARGEST_WRITE)])? {
            0 => Err(ErrorKind::WouldBlock.into()),
            length => Ok(length),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Something that has news for the harness from time to time.
pub trait Ready {
    fn is_ready(&self) -> bool;
}

impl Ready for Reader {
    fn is_ready(&self) -> bool {
        !matches!(unread_bytes(&self.pipe), Ok(0))
    }
}

/// Something that [`wait_for`] can wait for.
pub struct Interest<'a>(Option<&'a dyn Ready>);

impl<'a> Interest<'a> {
    pub fn read(source: &'a impl Ready) -> Self {
        Self(Some(source))
    }

    /// Only a write shows whether there is room, and the caller tries one after each pause.
    pub fn write(_: &'a Writer) -> Self {
        Self(None)
    }

    fn is_ready(&self) -> bool {
        self.0.is_some_and(Ready::is_ready)
    }
}

/// Says which are ready, after waiting at most `timeout` for any. The wait may end early.
pub fn wait_for<const N: usize>(
    interests: [Option<Interest>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let look = || interests.each_ref().map(|it| it.as_ref().is_some_and(Interest::is_ready));
    let ready = look();
    if ready.contains(&true) || timeout.is_zero() {
        return Ok(ready);
    }
    thread::sleep(timeout.min(PAUSE));
    Ok(look())
}

/// The same for any number of them, without saying which are ready.
pub fn wait_for_any(interests: &[Interest], timeout: Duration) -> io::Result<()> {
    if !interests.iter().any(Interest::is_ready) {
        thread::sleep(timeout.min(PAUSE));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn crlf_becomes_lf_wherever_the_writes_are_cut(text in "[a\r\n]{0,12}", cut in 1..5usize) {
            let ((mut reader, mut writer), mut read) = (output_pipe().unwrap(), Vec::new());
            for block in text.as_bytes().chunks(cut) {
                writer.write_all(block).unwrap();
                let rest = reader.read_to_end(&mut read);
                prop_assert_eq!(rest.unwrap_err().kind(), ErrorKind::WouldBlock);
            }
            drop(writer);
            reader.read_to_end(&mut read).unwrap();
            prop_assert_eq!(read, text.replace("\r\n", "\n").into_bytes());
        }
    }

    #[test]
    fn a_full_pipe_does_not_block_its_writer() {
        let (reader, mut writer) = input_pipe().unwrap();
        let refusal = writer.write_all(&vec![0; 3 * CAPACITY as usize]).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::WouldBlock);
        assert!(unread_bytes(&reader).unwrap() >= u64::from(CAPACITY / 2));
    }
}
