//! Pipes that never block the harness, and waiting for several at once.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};

/// The harness's ends of pipes. They never block.
pub type Reader = PipeReader;
pub type Writer = PipeWriter;

/// For a program's stdin.
pub fn input_pipe() -> io::Result<(PipeReader, Writer)> {
    let (reader, writer) = io::pipe()?;
    ioctl_fionbio(&writer, true)?;
    Ok((reader, writer))
}

/// For a program's stdout or stderr.
pub fn output_pipe() -> io::Result<(Reader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    ioctl_fionbio(&reader, true)?;
    Ok((reader, writer))
}

pub fn unread_bytes(pipe: &PipeReader) -> io::Result<u64> {
    Ok(ioctl_fionread(pipe)?)
}

/// Something that [`wait_for`] can wait for.
pub struct Interest<'a> {
    file: BorrowedFd<'a>,
    event: PollFlags,
}

impl<'a> Interest<'a> {
    pub fn read(file: &'a impl AsFd) -> Self {
        Self { file: file.as_fd(), event: PollFlags::IN }
    }

    pub fn write(file: &'a impl AsFd) -> Self {
        Self { file: file.as_fd(), event: PollFlags::OUT }
    }

    /// Ready when the other end has been closed.
    pub fn closed(file: &'a impl AsFd) -> Self {
        Self { file: file.as_fd(), event: PollFlags::empty() }
    }
}

/// Says which are ready, after waiting at most `timeout` for any. A signal ends the wait early.
pub fn wait_for<const N: usize>(
    interests: [Option<Interest>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let polled = poll_all(interests.iter().flatten(), timeout)?;
    let mut ready = polled.iter().map(|file| !file.revents().is_empty());
    Ok(interests.each_ref().map(|interest| interest.is_some() && ready.next() == Some(true)))
}

/// The same for any number of them, without saying which are ready.
pub fn wait_for_any(interests: &[Interest], timeout: Duration) -> io::Result<()> {
    poll_all(interests.iter(), timeout).map(drop)
}

fn poll_all<'a>(
    interests: impl Iterator<Item = &'a Interest<'a>>,
    timeout: Duration,
) -> io::Result<Vec<PollFd<'a>>> {
    let mut polled: Vec<PollFd> =
        interests.map(|interest| PollFd::from_borrowed_fd(interest.file, interest.event)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(&mut polled, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => Ok(polled),
        Err(error) => Err(error.into()),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn each_answer_stands_in_the_place_of_its_interest() {
        let (empty, _writer) = output_pipe().unwrap();
        let (filled, mut writer) = output_pipe().unwrap();
        writer.write_all(b"abc").unwrap();
        let interests = [None, Some(Interest::read(&empty)), None, Some(Interest::read(&filled))];
        assert_eq!(wait_for(interests, Duration::ZERO).unwrap(), [false, false, false, true]);
        assert_eq!(unread_bytes(&filled).unwrap(), 3);
    }
}
