//! The messages between the harness and a supervisor: a length, then JSON, with any open files
//! attached.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{Execution, Program, Stop};
use crate::process::HardLimits;

/// One program to start.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub program: Program,
    pub hard_limits: HardLimits,
    /// The process group to join, so that it can read the terminal. Otherwise it gets its own.
    pub group: Option<i32>,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with the program's stdin, stdout and stderr.
    Start(Box<Launch>),
    /// Comes with the file in which forked programs record their coverage. It has no response.
    UseLog,
    /// Starts the program's fork server, but no run.
    TryForking(Box<Launch>),
    /// Ignored if the program has ended meanwhile.
    Stop(Stop),
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    NotStarted(String),
    Ended(Execution),
    Forks,
}

const FILES_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub fn send(socket: &UnixStream, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
    let mut frame = vec![0; 4];
    serde_json::to_writer(&mut frame, message)?;
    let length = (frame.len() - 4) as u32;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    send_bytes(socket, &frame, files)
}

pub fn send_bytes(mut socket: &UnixStream, frame: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); FILES_SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = retry_on_intr(|| {
        sendmsg(socket, &[IoSlice::new(frame)], &mut attached, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

/// The next message; an error once the other side has gone.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); FILES_SPACE];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut attached, RecvFlags::empty())
    })?;
    let mut files = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            files.extend(rights);
        }
    }
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, files))
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsFd;

    use super::*;

    #[test]
    fn a_message_larger_than_the_socket_arrives_whole_with_its_own_files() {
        let (ours, theirs) = UnixStream::pair().unwrap();
        let (mut reader, writer) = io::pipe().unwrap();
        let sender = std::thread::spawn(move || {
            send(&ours, &"x".repeat(1 << 20), &[]).unwrap();
            send(&ours, &"second", &[writer.as_fd()]).unwrap();
        });
        let (text, files) = receive::<String>(&theirs).unwrap();
        assert_eq!((text.len(), files.len()), (1 << 20, 0));
        let (text, mut files) = receive::<String>(&theirs).unwrap();
        assert_eq!((text.as_str(), files.len()), ("second", 1));
        io::PipeWriter::from(files.remove(0)).write_all(b"hello").unwrap();
        sender.join().unwrap();
        assert_eq!(io::read_to_string(&mut reader).unwrap(), "hello");
        assert!(receive::<String>(&theirs).is_err());
    }
}
