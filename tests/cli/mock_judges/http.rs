//! The HTTP requests that mock judges read and the replies that they write.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Read, Write};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: HashMap<String, String>,
    headers: HashMap<String, String>,
    /// With `\xNN` for each byte that is not UTF-8.
    body: String,
}

impl Request {
    pub(super) fn read(stream: impl Read) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut lines = reader.by_ref().lines().map_while(Result::ok);
        let first = lines.next()?;
        let mut words = first.split(' ');
        let (method, target) = (words.next()?, words.next()?);
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let headers: HashMap<_, _> = lines
            .map_while(|line| {
                line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
            })
            .collect();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        let mut body = Vec::new();
        reader.take(length).read_to_end(&mut body).ok()?;
        let chunks = body.utf8_chunks();
        let body =
            chunks.map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii())).collect();
        Some(Self {
            method: method.to_owned(),
            path: path.to_owned(),
            query: url::form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
            headers,
            body,
        })
    }

    /// A header by its lower-case name; empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn json(&self) -> Value {
        assert_eq!(self.header("content-type"), "application/json");
        serde_json::from_str(&self.body).unwrap()
    }

    /// A field of a URL-encoded or multipart form; empty if it is absent.
    pub fn field(&self, name: &str) -> String {
        let value = match self.header("content-type").split_once("; boundary=") {
            Some((_, boundary)) => format!("\r\n{}", self.body)
                .split(&format!("\r\n--{boundary}"))
                .filter_map(|part| part.split_once("\r\n\r\n"))
                .find(|(head, _)| head.contains(&format!("form-data; name=\"{name}\"")))
                .map(|(_, value)| value.to_owned()),
            None => url::form_urlencoded::parse(self.body.as_bytes())
                .find(|(key, _)| key == name)
                .map(|(_, value)| value.into_owned()),
        };
        value.unwrap_or_default()
    }
}

#[derive(Clone)]
pub struct Response {
    /// With none, the server hangs up.
    status: Option<u16>,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

impl Response {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status: Some(status), headers: Vec::new(), body: body.into() }
    }

    pub fn json(status: u16, value: Value) -> Self {
        Self::new(status, value.to_string()).header("Content-Type", "application/json")
    }

    pub fn page(status: u16, body: &str) -> Self {
        let page = format!("<!DOCTYPE html>\n<html><body>{body}</body></html>");
        Self::new(status, page).header("Content-Type", "text/html")
    }

    pub fn zip(files: &[(&str, &str)]) -> Self {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in files {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
        Self::new(200, zip.finish().unwrap().into_inner())
    }

    pub fn bot_check() -> Self {
        Self::page(403, "Just a moment...").header("cf-mitigated", "challenge")
    }

    pub fn hang_up() -> Self {
        Self { status: None, ..Self::new(0, "") }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub(super) fn write(&self, mut stream: impl Write) {
        let Some(status) = self.status else { return };
        let mut head = format!("HTTP/1.1 {status} Status\r\nConnection: close\r\n");
        for (name, value) in &self.headers {
            head += &format!("{name}: {value}\r\n");
        }
        if !head.contains("Content-Length") {
            head += &format!("Content-Length: {}\r\n", self.body.len());
        }
        let _the_client_may_have_left =
            stream.write_all(&[head.as_bytes(), b"\r\n", &self.body].concat());
    }
}
