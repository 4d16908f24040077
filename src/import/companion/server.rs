//! The listening sockets, and a thread for each connection to them.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::request::{Body, Connection, Rejection};
use super::task::Task;
use crate::model::locked;

/// Companion posts to all of these. The last is CPH's, which an editor may want later.
const PORTS: [u16; 7] = [10043, 10045, 10042, 6174, 4244, 1327, 27121];
/// On each address. One more closes the oldest, so that stalled connections keep nobody waiting.
const MAX_CONNECTIONS: usize = 64;
/// Problems that have been received but not yet written.
const BACKLOG: usize = 64;

pub enum Received {
    Task(Box<Task>, WriteGuard),
    /// Why a request was refused.
    Rejected(String),
}

/// To be dropped once the problem is written. Until then, a large one keeps the next out of memory.
pub struct WriteGuard {
    _wakes_the_sender: Sender<()>,
}

pub struct Server {
    pub port: u16,
    /// The ports that were tried first.
    pub taken: Vec<u16>,
    pub received: Receiver<Received>,
}

impl Server {
    /// Listens on `preferred`, where 0 is any free port, or else on the first free one of Companion's.
    pub fn start(preferred: Option<u16>) -> Result<Self> {
        let mut taken = Vec::new();
        let others = PORTS.into_iter().filter(|&port| Some(port) != preferred);
        for port in preferred.into_iter().chain(others) {
            let listeners = match bind(port) {
                Err(error) if error.kind() == ErrorKind::AddrInUse => {
                    taken.push(port);
                    continue;
                }
                bound => bound.with_context(|| {
                    format!("cannot listen on port {port} (choose another with --port)")
                })?,
            };
            let port = listeners[0].local_addr()?.port();
            let (sender, received) = mpsc::sync_channel(BACKLOG);
            let sender = Arc::new(Mutex::new(sender));
            for listener in listeners {
                let sender = sender.clone();
                thread::Builder::new().spawn(move || accept(&listener, &sender))?;
            }
            return Ok(Self { port, taken, received });
        }
        bail!(
            "all of Companion's ports are taken; add a custom port in its options, and give that with --port"
        )
    }
}

/// A browser may take `localhost` for either loopback address, so a port counts as free only if it
/// is free on both. A machine without IPv6 has just the one.
fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() != ErrorKind::AddrInUse => Ok(vec![first]),
        // `first` is still held, so the system picks another number.
        Err(_) if port == 0 => bind(0),
        Err(error) => Err(error),
    }
}

fn accept(listener: &TcpListener, sender: &Arc<Mutex<SyncSender<Received>>>) {
    let mut open: VecDeque<Weak<TcpStream>> = VecDeque::new();
    for stream in listener.incoming() {
        open.retain(|stream| stream.strong_count() > 0);
        // A failure is most likely a lack of file descriptors, which closing one fixes.
        if (open.len() >= MAX_CONNECTIONS || stream.is_err())
            && let Some(oldest) = open.pop_front().and_then(|oldest| oldest.upgrade())
        {
            _ = oldest.shutdown(Shutdown::Both);
        }
        let Ok(stream) = stream.map(Arc::new) else {
            thread::sleep(Duration::from_millis(10));
            continue;
        };
        open.push_back(Arc::downgrade(&stream));
        let sender = sender.clone();
        _ = thread::Builder::new().spawn(move || serve(Connection::new(stream), &sender));
    }
}

fn serve(mut connection: Connection, sender: &Mutex<SyncSender<Received>>) {
    let body = connection.receive();
    let is_large = body.as_ref().is_ok_and(Body::is_large);
    // Companion waits only half a second, so the reply precedes the work. It sends a contest's
    // next problem as soon as it has the reply, and the lock keeps that one from overtaking.
    let sender = locked(sender);
    match body.and_then(Body::parse) {
        Ok(task) => {
            connection.reply(200, "");
            let (guard, written) = mpsc::channel();
            _ = sender
                .send(Received::Task(Box::new(task), WriteGuard { _wakes_the_sender: guard }));
            if is_large {
                _ = written.recv();
            }
        }
        Err(Rejection { status, reason }) => {
            connection.reply(status, reason.as_deref().unwrap_or_default());
            if let Some(reason) = reason {
                _ = sender.send(Received::Rejected(reason));
            }
        }
    }
    drop(sender);
    connection.finish();
}
