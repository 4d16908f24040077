//! Sends one HTTP request, within limits of time and size, and never a second time.

use std::io::{Cursor, Read};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::http::{Request, request};
use ureq::{Agent, SendBody};

use super::proxy::{self, Proxy};
use super::{Body, Response, tls};
use crate::model::{Bytes, Url};
use crate::remote::{Error, Result, account, failed, text};

const MAX_RESPONSE_SIZE: Bytes = Bytes::mib(64);
const MAX_REDIRECTS: usize = 5;
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
const USER_AGENT: &str = concat!("judge/", env!("CARGO_PKG_VERSION"));

/// Makes requests, anonymously or with one judge's credentials.
#[derive(Clone)]
pub struct Client {
    headers: Vec<(&'static str, String)>,
    /// Removed from any response that repeats them.
    secrets: Vec<String>,
    user_agent: String,
    response_timeout: Duration,
}

impl Client {
    pub fn new() -> Self {
        Self {
            headers: Vec::new(),
            secrets: Vec::new(),
            user_agent: USER_AGENT.into(),
            response_timeout: RESPONSE_TIMEOUT,
        }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self.hiding(value)
    }

    pub fn hiding(mut self, secret: &str) -> Self {
        self.secrets.push(secret.to_owned());
        self
    }

    pub fn basic_auth(self, username: &str, password: &str) -> Self {
        let encoded = BASE64_STANDARD.encode(format!("{username}:{password}"));
        let client = self.header("Authorization", &format!("Basic {encoded}"));
        client.hiding(&encoded).hiding(password)
    }

    /// Tells the judge who sends the requests.
    pub fn contact(mut self, contact: &str) -> Self {
        self.user_agent = format!("{USER_AGENT} ({contact})");
        self
    }

    /// Follows redirects only if there are no credentials to carry along.
    pub fn get(&self, url: &Url) -> Result<Response> {
        self.get_following(url, |_| self.secrets.is_empty())
    }

    /// Like [`Self::get`], but credentials may follow a redirect within their own server.
    pub fn browse(&self, url: &Url) -> Result<Response> {
        self.get_following(url, |next| self.secrets.is_empty() || next.origin() == url.origin())
    }

    /// Each step is a request of its own, because it may need another proxy.
    fn get_following(&self, url: &Url, may_follow: impl Fn(&Url) -> bool) -> Result<Response> {
        let get =
            |url: &Url| self.send_request(url, Request::get(url.to_string()), SendBody::none());
        let mut response = get(url)?;
        for _ in 0..MAX_REDIRECTS {
            let Some(next) = response.redirect().filter(&may_follow) else { break };
            response = get(&next)?;
        }
        Ok(response)
    }

    /// Posts something that does no harm if it is posted again, such as a login.
    pub fn post(&self, url: &Url, body: Body) -> Result<Response> {
        self.post_body(url, body, Error::Failed)
    }

    /// Posts a submission. An error is [`Error::MaybeSent`] unless the judge surely did not get it.
    pub fn submit(&self, url: &Url, body: Body) -> Result<Response> {
        self.post_body(url, body, Error::MaybeSent).map(Response::for_submission)
    }

    fn post_body(
        &self,
        url: &Url,
        body: Body,
        error_after_sending: fn(String) -> Error,
    ) -> Result<Response> {
        let request = Request::post(url.to_string())
            .header("Content-Type", body.content_type)
            .header("Content-Length", body.bytes.len());
        let mut bytes = Cursor::new(body.bytes);
        match self.send_request(url, request, SendBody::from_reader(&mut bytes)) {
            // The body is read only once there is a connection to write it to.
            Err(Error::Failed(message)) if bytes.position() > 0 => {
                Err(error_after_sending(message))
            }
            result => result,
        }
    }

    fn send_request(
        &self,
        url: &Url,
        mut request: request::Builder,
        body: SendBody,
    ) -> Result<Response> {
        let host = &url.host_and_port();
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let request = request.body(body).map_err(|_| {
            failed!(
                "the credentials for {host} contain a character that cannot be sent; copy them again"
            )
        })?;
        let proxy = proxy::choose(url, account::variable)?;
        let explain = |error| explain(host, proxy.as_ref(), error);
        // A new agent has no idle connection, whose failure would look like a lost submission.
        let agent: Agent = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(proxy.as_ref().map(|proxy| proxy.server.clone()))
            .tls_config(tls::config())
            .user_agent(&self.user_agent)
            .timeout_connect(Some(RESPONSE_TIMEOUT))
            .timeout_recv_response(Some(self.response_timeout))
            .timeout_global(Some(REQUEST_TIMEOUT))
            .build()
            .into();
        let (head, body) = agent.run(request).map_err(explain)?.into_parts();

        let limit = MAX_RESPONSE_SIZE.0;
        let too_large =
            || failed!("the reply from {host} is over the limit of {MAX_RESPONSE_SIZE}");
        if body.content_length().is_some_and(|length| length > limit) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        let read = body.into_reader().take(limit + 1).read_to_end(&mut bytes);
        if read.map_err(|error| explain(error.into()))? as u64 > limit {
            return Err(too_large());
        }
        Response::new(url, head, bytes, &self.secrets)
    }
}

fn explain(host: &str, proxy: Option<&Proxy>, error: ureq::Error) -> Error {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    let mut message = match (tls::certificate_error(&error), error) {
        (Some(reason), _) => format!("the certificate of {host} is not trusted: {reason}"),
        (None, ureq::Error::Timeout(_)) => format!("{host} timed out"),
        (None, ureq::Error::Io(error))
            if matches!(
                error.kind(),
                UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe
            ) =>
        {
            format!("{host} dropped the connection")
        }
        (None, ureq::Error::Io(error)) => {
            format!("cannot reach {host}: {}", text::line(&error.to_string()))
        }
        (None, error) => format!("cannot talk to {host}: {}", text::line(&error.to_string())),
    };
    if let Some(Proxy { variable, .. }) = proxy {
        message +=
            &format!(" (through the proxy in {variable}; no_proxy lists the hosts that need none)");
    }
    Error::Failed(message)
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_silent_judge_may_have_the_submission() {
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = silent.local_addr().unwrap();
        let url = Url::parse(&format!("http://{address}/")).unwrap();
        let client = Client { response_timeout: Duration::from_millis(20), ..Client::new() };
        let body = || Body::form(&[("answer", "1")]);
        let expected = format!("{address} timed out");
        assert!(matches!(client.submit(&url, body()), Err(Error::MaybeSent(m)) if m == expected));
        assert!(matches!(client.post(&url, body()), Err(Error::Failed(m)) if m == expected));
    }

    #[test]
    fn a_request_that_never_left_was_not_sent() {
        let unused = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", unused.local_addr().unwrap());
        let client = Client::new().header("Cookie", "line\nbreak");
        let result = client.submit(&Url::parse(&url).unwrap(), Body::form(&[("answer", "1")]));
        assert!(matches!(result, Err(Error::Failed(m)) if !m.contains("break")));
    }
}
