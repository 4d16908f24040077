//! One HTTP request: who may send it, how large and slow it may be, and the reply.
//!
//! Any web page can make a browser post to localhost. But a page cannot hide its `Origin`, cannot
//! send JSON unless a preflight request is approved, and shows its own name in `Host` if it points
//! that name at this machine.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::SpooledTempFile;

use super::fields::NonString;
use super::task::Task;
use crate::model::{Bytes, escaped, truncated};

const MAX_HEAD_SIZE: Bytes = Bytes(64 << 10);
const MAX_BODY_SIZE: Bytes = Bytes::mib(64);
/// A larger body waits in a temporary file.
const MAX_BODY_IN_MEMORY: Bytes = Bytes(256 << 10);
const MAX_HEADERS: usize = 100;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Rejection {
    pub status: u16,
    /// None for what is not worth telling the user, such as another extension's polling.
    pub reason: Option<String>,
}

fn rejection(status: u16, reason: impl AsRef<str>) -> Rejection {
    Rejection { status, reason: Some(escaped(truncated(reason.as_ref(), 200))) }
}

/// A stream with one deadline for all its reads.
struct DeadlineStream {
    stream: Arc<TcpStream>,
    deadline: Instant,
}

impl Read for DeadlineStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A time-out of zero is itself an error, which ends the reading.
        self.stream
            .set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        (&*self.stream).read(buffer)
    }
}

/// A request's body, received whole.
pub struct Body(SpooledTempFile);

impl Body {
    pub fn is_large(&self) -> bool {
        self.0.is_rolled()
    }

    pub fn parse(self) -> Result<Task, Rejection> {
        serde_json::from_reader(BufReader::new(self.0))
            .map(|NonString(task)| task)
            .map_err(|error| rejection(400, format!("it is not a problem from Companion: {error}")))
    }
}

pub struct Connection(BufReader<DeadlineStream>);

impl Connection {
    pub fn new(stream: Arc<TcpStream>) -> Self {
        Self(BufReader::new(DeadlineStream { stream, deadline: Instant::now() + REQUEST_TIMEOUT }))
    }

    pub fn receive(&mut self) -> Result<Body, Rejection> {
        let head = self.head()?;
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
            return Err(rejection(400, "it is not HTTP"));
        }
        let length = check_headers(&request)?;
        if header(&request, "expect").is_some() {
            self.send("HTTP/1.1 100 Continue\r\n\r\n");
        }
        let mut body = tempfile::spooled_tempfile(MAX_BODY_IN_MEMORY.0 as usize);
        let unstored = |error| {
            let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
            let reason =
                format!("it cannot be kept in a temporary file ({error}); check {variable}");
            rejection(507, reason)
        };
        let mut rest = (&mut self.0).take(length);
        while rest.limit() > 0 {
            let Ok(block @ [_, ..]) = rest.fill_buf() else {
                return Err(rejection(
                    400,
                    "the connection closed early; click again, or raise the request timeout in Companion's options",
                ));
            };
            let size = block.len();
            body.write_all(block).map_err(unstored)?;
            rest.consume(size);
        }
        body.rewind().map_err(unstored)?;
        Ok(Body(body))
    }

    fn head(&mut self) -> Result<Vec<u8>, Rejection> {
        let mut head = Vec::new();
        let mut limited = (&mut self.0).take(MAX_HEAD_SIZE.0);
        while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
            match limited.read_until(b'\n', &mut head) {
                Ok(1..) => {}
                _ if limited.limit() == 0 => {
                    return Err(rejection(431, format!("its headers are over {MAX_HEAD_SIZE}")));
                }
                // Browsers open connections that they never use.
                _ => return Err(Rejection { status: 400, reason: None }),
            }
        }
        Ok(head)
    }

    pub fn reply(&mut self, status: u16, text: &str) {
        let headers = "Content-Type: text/plain; charset=utf-8\r\nConnection: close";
        self.send(&format!(
            "HTTP/1.1 {status} \r\n{headers}\r\nContent-Length: {}\r\n\r\n{text}",
            text.len()
        ));
        _ = self.0.get_ref().stream.shutdown(Shutdown::Write);
    }

    /// Reads the rest of a refused request. Closing with unread bytes would reset the connection,
    /// and the sender could lose the reply.
    pub fn finish(self) {
        _ = io::copy(&mut self.0.take(MAX_BODY_SIZE.0), &mut io::sink());
    }

    /// Companion ignores replies, and may have closed the connection already.
    fn send(&mut self, text: &str) {
        _ = (&*self.0.get_ref().stream).write_all(text.as_bytes());
    }
}

fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value).trim().to_ascii_lowercase())
}

/// The length of the body, if it is to be read.
fn check_headers(request: &httparse::Request) -> Result<u64, Rejection> {
    let is_extension = |origin: &String| {
        origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    if let Some(origin) = header(request, "origin").filter(|origin| !is_extension(origin)) {
        return Err(rejection(
            403,
            format!("it came from a web page ({origin}), not from the extension"),
        ));
    }
    let host = header(request, "host").unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(&*host, |(name, _)| name);
    if !["localhost", "127.0.0.1", "[::1]"].contains(&name) {
        return Err(rejection(403, format!("it is addressed to `{host}`, not to localhost")));
    }
    if request.method != Some("POST") {
        return Err(Rejection { status: 405, reason: None });
    }
    let kind = header(request, "content-type").unwrap_or_default();
    if kind.split(';').next().map(str::trim) != Some("application/json") {
        return Err(rejection(415, "its Content-Type is not application/json"));
    }
    match header(request, "content-length").and_then(|length| length.parse().ok()) {
        None => Err(rejection(411, "it has no Content-Length")),
        Some(length) if length > MAX_BODY_SIZE.0 => Err(rejection(
            413,
            format!("it is over {MAX_BODY_SIZE}; add such cases with `judge add`"),
        )),
        Some(length) => Ok(length),
    }
}
