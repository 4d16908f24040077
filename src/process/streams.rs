//! Pipes that never block the harness, and waiting on several at once.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

pub enum Interest<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
}

/// Says which are ready, after waiting at most `timeout` for any. A signal ends the wait early.
pub fn wait_for<const N: usize>(
    interests: [Option<Interest>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polled: Vec<PollFd> = (interests.iter().flatten())
        .map(|interest| match *interest {
            Interest::Read(file) => PollFd::from_borrowed_fd(file, PollFlags::IN),
            Interest::Write(file) => PollFd::from_borrowed_fd(file, PollFlags::OUT),
        })
        .collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(&mut polled, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = polled.iter().map(|file| !file.revents().is_empty());
    Ok(interests.each_ref().map(|interest| interest.is_some() && ready.next() == Some(true)))
}

/// The harness's end of a pipe that a program writes to.
pub struct Outlet {
    pipe: Option<PipeReader>,
    /// How many bytes have come through.
    pub total: u64,
}

impl Outlet {
    /// Also returns the program's end.
    pub fn open() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        ioctl_fionbio(&reader, true)?;
        Ok((Self { pipe: Some(reader), total: 0 }, writer))
    }

    pub fn is_closed(&self) -> bool {
        self.pipe.is_none()
    }

    pub fn interest(&self) -> Option<Interest<'_>> {
        self.pipe.as_ref().map(|pipe| Interest::Read(pipe.as_fd()))
    }

    /// What is there now, which may be nothing.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let Some(pipe) = &mut self.pipe else { return Ok(&[]) };
        let length = match pipe.read(buffer) {
            Ok(0) => {
                self.pipe = None;
                0
            }
            Ok(length) => length,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            Err(error) => return Err(error),
        };
        self.total += length as u64;
        Ok(&buffer[..length])
    }

    /// Moves one buffer's worth at most, and says how much that was.
    pub fn pour(&mut self, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<usize> {
        let bytes = self.read(buffer)?;
        if !bytes.is_empty() {
            sink.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    /// Moves what a program that has ended left behind. That is one pipeful at most; the bound
    /// is for a descendant that escaped the clean-up and writes on.
    pub fn pour_rest(&mut self, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<()> {
        let bound = self.total + (2 << 20);
        while self.total < bound && self.pour(buffer, sink)? > 0 {}
        Ok(())
    }
}

/// Keeps only the end of what is written to it.
#[derive(Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    /// Enough for the longest stack trace that Java prints, whose first line names the cause.
    const KEPT: usize = 256 << 10;

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.0.drain(..self.0.len().saturating_sub(Self::KEPT));
        self.0
    }
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() > 2 * Self::KEPT {
            self.0.drain(..self.0.len() - Self::KEPT);
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
