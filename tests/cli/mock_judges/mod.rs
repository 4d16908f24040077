//! Loopback mock judges for the online judges, each modelled on that judge's own client or schema.
//!
//! This file is the server that they share. It is written out because tests need faults that an
//! HTTP library will not commit, such as hanging up without a reply.

pub mod aoc;
pub mod codeforces;
pub mod cses;
pub mod domjudge;
mod http;
pub mod kattis;
pub mod library_checker;
pub mod network;

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

pub use http::{Request, Response};

pub struct MockServer {
    pub address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
    faults: Arc<Mutex<Vec<(&'static str, Response)>>>,
    stopped: Arc<AtomicBool>,
}

impl MockServer {
    pub fn start(mut judge: impl FnMut(&Request) -> Response + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            requests: Arc::default(),
            faults: Arc::default(),
            stopped: Arc::default(),
        };
        let (requests, faults) = (server.requests.clone(), server.faults.clone());
        let stopped = server.stopped.clone();
        thread::spawn(move || {
            let connections = listener.incoming().map(Result::unwrap);
            for stream in connections.take_while(|_| !stopped.load(Ordering::SeqCst)) {
                let Some(request) = Request::read(&stream) else {
                    continue;
                };
                let faults = faults.lock().unwrap();
                let fault = faults.iter().rfind(|fault| request.path.ends_with(fault.0));
                let reply = fault.map_or_else(|| judge(&request), |fault| fault.1.clone());
                requests.lock().unwrap().push(request);
                reply.write(&stream);
            }
        });
        server
    }

    /// The server's address, with no slash at the end.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// From now on, gives this reply to any request whose path ends with `path`.
    pub fn fail(&self, path: &'static str, reply: Response) {
        self.faults.lock().unwrap().push((path, reply));
    }

    /// The requests so far whose path ends with `path`.
    pub fn requests(&self, path: &str) -> Vec<Request> {
        let requests = self.requests.lock().unwrap();
        let matching = requests.iter().filter(|request| request.path.ends_with(path));
        matching.cloned().collect()
    }
}

impl Drop for MockServer {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        let _wakes_the_server = TcpStream::connect(self.address);
    }
}
