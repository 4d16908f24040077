//! The listening sockets, and a thread for each connection to them.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result, bail};

use super::request::Connection;
use super::task::Task;

/// Companion posts to all of these. The last is CPH's, which an editor may want later.
const PORTS: [u16; 7] = [10043, 10045, 10042, 6174, 4244, 1327, 27121];
/// Connections served at once on each address. More wait their turn in the system's queue.
const WORKERS: usize = 8;
/// Problems that have been received but not yet written.
const BACKLOG: usize = 64;

pub enum Arrival {
    Task(Box<Task>),
    /// Why a request was turned away.
    Refused(String),
}

pub struct Server {
    pub port: u16,
    /// The ports that were tried first.
    pub taken: Vec<u16>,
    pub arrivals: Receiver<Arrival>,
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
            let (sender, arrivals) = mpsc::sync_channel(BACKLOG);
            let sender = Arc::new(Mutex::new(sender));
            for listener in listeners.iter().cycle().take(WORKERS * listeners.len()) {
                let (listener, sender) = (listener.try_clone()?, sender.clone());
                thread::Builder::new().spawn(move || serve(&listener, &sender))?;
            }
            return Ok(Self { port, taken, arrivals });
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

fn serve(listener: &TcpListener, sender: &Mutex<SyncSender<Arrival>>) {
    for stream in listener.incoming().flatten() {
        let mut connection = Connection::new(stream);
        let (status, arrival) = match connection.receive() {
            Ok(task) => (200, Some(Arrival::Task(Box::new(task)))),
            Err(refusal) => (refusal.status, refusal.reason.map(Arrival::Refused)),
        };
        // Companion waits only half a second, so the reply precedes the work. It sends a contest's
        // next problem as soon as it has the reply, and the lock keeps that one from overtaking.
        if let Ok(sender) = sender.lock() {
            let reason = match &arrival {
                Some(Arrival::Refused(reason)) => reason,
                _ => "",
            };
            connection.reply(status, reason);
            _ = arrival.map(|arrival| sender.send(arrival));
        }
        connection.finish();
    }
}
