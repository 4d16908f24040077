//! An `http` or `https` URL, normalised as a browser does it, so that equal addresses compare equal.

mod encoding;
mod host;
#[cfg(test)]
mod tests;

use std::fmt;

use encoding::{FRAGMENT, PATH, QUERY, SEGMENT, encode};
pub use encoding::{decode as percent_decode, encode_form};

/// A browser reads a backslash as a slash.
const SLASHES: [char; 2] = ['/', '\\'];

/// Every part is ASCII. A user name and a password are never kept, so they cannot be sent or shown.
#[derive(Clone, Debug)]
pub struct Url {
    scheme: &'static str,
    host: String,
    /// `None` for the scheme's default.
    port: Option<u16>,
    path: String,
    query: Option<String>,
    fragment: Option<String>,
    had_password: bool,
}

impl Url {
    pub fn parse(text: &str) -> Option<Self> {
        let text = without_blanks(text);
        let (scheme, rest) = text.split_once(':')?;
        let (scheme, default_port) = match scheme.to_ascii_lowercase().as_str() {
            "http" => ("http", 80),
            "https" => ("https", 443),
            _ => return None,
        };
        let (rest, fragment) = split_off(rest.trim_start_matches(SLASHES), '#');
        let (rest, query) = split_off(rest, '?');
        let (authority, path) = rest.split_at(rest.find(SLASHES).unwrap_or(rest.len()));
        let (login, server) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (host, port) = match server.rsplit_once(':') {
            Some((host, port)) if !server.ends_with(']') => (host, port),
            _ => (server, ""),
        };
        let port = match port {
            "" => default_port,
            _ if port.starts_with('+') => return None,
            _ => port.parse().ok()?,
        };
        Some(Self {
            scheme,
            host: host::normalise(host)?,
            port: (port != default_port).then_some(port),
            path: normalise_path(path),
            query: query.map(|query| encode(query, QUERY)),
            fragment: fragment.map(|fragment| encode(fragment, FRAGMENT)),
            had_password: login.split_once(':').is_some_and(|(_, password)| !password.is_empty()),
        })
    }

    /// Resolves a link or a redirect that was found at this URL.
    pub fn join(&self, link: &str) -> Option<Self> {
        let link = without_blanks(link);
        let is_scheme = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_alphabetic())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        let link = match link.split_once(':') {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case(self.scheme) => rest,
            Some((scheme, _)) if is_scheme(scheme) => return Self::parse(&link),
            _ => &link,
        };
        let base = match link.as_bytes() {
            [b'/' | b'\\', b'/' | b'\\', ..] => format!("{}:", self.scheme),
            [b'/' | b'\\', ..] => self.origin(),
            [b'?', ..] => self.origin() + &self.path,
            [b'#', ..] | [] => Self { fragment: None, ..self.clone() }.to_string(),
            _ => self.origin() + self.path.trim_end_matches(|c| c != '/'),
        };
        Self::parse(&(base + link))
    }

    pub fn is_https(&self) -> bool {
        self.scheme == "https"
    }

    pub fn had_password(&self) -> bool {
        self.had_password
    }

    /// An IPv6 address keeps its brackets.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The host without `www.`.
    pub fn site_name(&self) -> &str {
        self.host.strip_prefix("www.").unwrap_or(&self.host)
    }

    /// Whether the host is `domain` or one of its subdomains.
    pub fn is_on(&self, domain: &str) -> bool {
        let subdomain = self.host.strip_suffix(domain);
        subdomain.is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
    }

    /// `None` for the scheme's default.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    pub fn host_and_port(&self) -> String {
        match self.port {
            Some(port) => format!("{}:{port}", self.host),
            None => self.host.clone(),
        }
    }

    /// The scheme, the host and the port, which together decide where credentials may go.
    pub fn origin(&self) -> String {
        format!("{}://{}", self.scheme, self.host_and_port())
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// The parts of the path, still percent-encoded.
    pub fn segments(&self) -> Vec<&str> {
        self.path.split('/').filter(|segment| !segment.is_empty()).collect()
    }

    /// The query and the fragment, with their `?` and `#`.
    pub fn after_path(&self) -> String {
        let query = self.query.as_ref().map(|query| format!("?{query}"));
        let fragment = self.fragment.as_ref().map(|fragment| format!("#{fragment}"));
        query.unwrap_or_default() + &fragment.unwrap_or_default()
    }

    /// The URL of `path` on the same server.
    pub fn with_path(&self, path: &str) -> Self {
        Self { path: normalise_path(path), query: None, fragment: None, ..self.clone() }
    }

    /// Adds to the path. Each segment is encoded, so none can lead out of this URL's folder.
    pub fn with_segments(&self, segments: &[&str]) -> Self {
        let mut path = self.path.strip_suffix('/').unwrap_or(&self.path).to_owned();
        for segment in segments.iter().filter(|segment| !matches!(**segment, "." | "..")) {
            path = format!("{path}/{}", encode(segment, SEGMENT));
        }
        Self { path: normalise_path(&path), ..self.clone() }
    }

    /// Replaces the query. [`encode_form`] makes one from names and values.
    pub fn with_query(&self, query: &str) -> Self {
        Self { query: Some(encode(query, QUERY)), ..self.clone() }
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.origin(), self.path, self.after_path())
    }
}

/// A pasted URL may have spaces around it and line breaks inside it.
fn without_blanks(text: &str) -> String {
    text.trim_matches(|c| c <= ' ').replace(['\t', '\n', '\r'], "")
}

fn split_off(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// Resolves `.` and `..`, also where they are percent-encoded, and encodes the other segments.
fn normalise_path(path: &str) -> String {
    let mut segments = Vec::new();
    let mut ends_with_dots = false;
    for segment in path.strip_prefix(SLASHES).unwrap_or(path).split(SLASHES) {
        let dots = segment.to_ascii_lowercase().replace("%2e", ".");
        ends_with_dots = dots == "." || dots == "..";
        if dots == ".." {
            segments.pop();
        } else if dots != "." {
            segments.push(encode(segment, PATH));
        }
    }
    if ends_with_dots {
        segments.push(String::new());
    }
    format!("/{}", segments.join("/"))
}
