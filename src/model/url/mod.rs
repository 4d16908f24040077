//! The address of a judge or a problem: an `http` or `https` URL that holds no credentials.

#[cfg(test)]
mod tests;

use std::fmt;

use url::Position;

/// A user name and a password are never kept, so they cannot be sent or shown.
#[derive(Clone, Debug)]
pub struct Url {
    inner: url::Url,
    had_password: bool,
}

impl Url {
    pub fn parse(text: &str) -> Option<Self> {
        Self::new(url::Url::parse(text).ok()?)
    }

    /// Resolves a link or a redirect that was found at this URL.
    pub fn join(&self, link: &str) -> Option<Self> {
        Self::new(self.inner.join(link).ok()?)
    }

    fn new(mut inner: url::Url) -> Option<Self> {
        let had_password = inner.password().is_some();
        inner.set_username("").and(inner.set_password(None)).ok()?;
        matches!(inner.scheme(), "http" | "https").then_some(Self { inner, had_password })
    }

    pub fn is_https(&self) -> bool {
        self.inner.scheme() == "https"
    }

    pub fn had_password(&self) -> bool {
        self.had_password
    }

    /// An IPv6 address keeps its brackets.
    pub fn host(&self) -> &str {
        self.inner.host_str().unwrap_or_default()
    }

    /// The host without `www.`.
    pub fn site_name(&self) -> &str {
        self.host().strip_prefix("www.").unwrap_or(self.host())
    }

    /// Whether the host is `domain` or one of its subdomains.
    pub fn is_on(&self, domain: &str) -> bool {
        let subdomain = self.host().strip_suffix(domain);
        subdomain.is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
    }

    /// `None` for the scheme's default.
    pub fn port(&self) -> Option<u16> {
        self.inner.port()
    }

    pub fn host_and_port(&self) -> String {
        self.inner[Position::BeforeHost..Position::AfterPort].into()
    }

    /// The scheme, the host and the port, which together decide where credentials may go.
    pub fn origin(&self) -> String {
        self.inner[..Position::AfterPort].into()
    }

    pub fn path(&self) -> &str {
        self.inner.path()
    }

    /// The parts of the path, still percent-encoded.
    pub fn segments(&self) -> Vec<&str> {
        self.path().split('/').filter(|segment| !segment.is_empty()).collect()
    }

    /// The query and the fragment, with their `?` and `#`.
    pub fn after_path(&self) -> String {
        self.inner[Position::AfterPath..].into()
    }

    /// The URL of `path` on the same server.
    pub fn with_path(&self, path: &str) -> Self {
        let mut url = self.clone();
        url.inner.set_path(path);
        url.inner.set_query(None);
        url.inner.set_fragment(None);
        url
    }

    /// Adds to the path. Each segment is encoded, so none can lead out of this URL's folder.
    pub fn with_segments(&self, segments: &[&str]) -> Self {
        let mut url = self.clone();
        if let Ok(mut path) = url.inner.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }

    /// Replaces the query. [`encode_form`] makes one from names and values.
    pub fn with_query(&self, query: &str) -> Self {
        let mut url = self.clone();
        url.inner.set_query(Some(query));
        url
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.inner.fmt(f)
    }
}

/// Names and values as `a=1&b=2`, for a query or for the body of a form.
pub fn encode_form(fields: &[(&str, &str)]) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

pub fn percent_decode(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
