//! Reads a judge's response: data, an error, or a bot check.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use ureq::http::response::Parts;

use crate::model::Url;
use crate::remote::{Error, Result, text};

/// What Cloudflare's challenge page and its Turnstile widget leave in a page.
const CHALLENGE_MARKS: [&str; 2] = ["_cf_chl_opt", "cf-turnstile"];

pub struct Response {
    /// Where it came from, after any redirects.
    pub url: Url,
    head: Parts,
    body: Vec<u8>,
    secrets: Vec<String>,
    /// Whether the request carried a submission, which may have arrived even if the response is unclear.
    is_for_submission: bool,
}

impl Response {
    /// Fails if the reply is a bot check.
    pub fn new(url: &Url, head: Parts, body: Vec<u8>, secrets: &[String]) -> Result<Self> {
        let response = Self {
            url: url.clone(),
            head,
            body,
            secrets: secrets.to_vec(),
            is_for_submission: false,
        };
        if response.header("cf-mitigated") == Some("challenge") {
            return Err(Error::BotCheck(url.host_and_port()));
        }
        Ok(response)
    }

    pub fn for_submission(self) -> Self {
        Self { is_for_submission: true, ..self }
    }

    pub fn status(&self) -> u16 {
        self.head.status.as_u16()
    }

    /// Where a redirect leads.
    pub fn redirect(&self) -> Option<Url> {
        let location = self.header("location").filter(|_| self.head.status.is_redirection())?;
        self.url.join(location)
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.head.headers.get(name)?.to_str().ok()
    }

    /// The cookies that the reply sets, as the value of a `Cookie` header.
    pub fn cookies(&self) -> String {
        let headers = self.head.headers.get_all("set-cookie").iter();
        let cookies = headers.filter_map(|header| header.to_str().ok()?.split(';').next());
        cookies.collect::<Vec<_>>().join("; ")
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }

    /// Whether this is a whole web page. Some judges label their plain replies as HTML too.
    pub fn is_page(&self) -> bool {
        let start = self.body.trim_ascii_start();
        [&b"<!doctype"[..], b"<html"].iter().any(|mark| {
            let start = start.get(..mark.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(mark))
        })
    }

    pub fn is_challenge(&self) -> bool {
        self.is_page() && CHALLENGE_MARKS.iter().any(|mark| self.text().contains(mark))
    }

    /// The reply, if its status is a success.
    pub fn success(self) -> Result<Self> {
        if self.head.status.is_success() { Ok(self) } else { Err(self.error()) }
    }

    /// The body of a success that should not be a web page.
    pub fn data(self) -> Result<Vec<u8>> {
        if self.head.status.is_success() && !self.is_page() {
            Ok(self.body)
        } else {
            Err(self.error())
        }
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let value = serde_json::from_slice(&self.body).ok();
        value.filter(|_| self.head.status.is_success()).ok_or_else(|| self.error())
    }

    /// What the judge says, on one line: the message of a JSON error, or else the text.
    pub fn message(&self) -> String {
        let json: serde_json::Value = serde_json::from_slice(&self.body).unwrap_or_default();
        let message = match json["message"].as_str().or(json["comment"].as_str()) {
            Some(message) => message.to_owned(),
            None if self.is_page() => {
                text::element(&self.text(), "<title", "</title").unwrap_or_default()
            }
            None => text::of_html(&self.text()),
        };
        self.printable(message)
    }

    fn printable(&self, mut message: String) -> String {
        for secret in self.secrets.iter().filter(|secret| !secret.is_empty()) {
            message = message.replace(secret, "[hidden]");
        }
        text::line(&message)
    }

    /// The error for a reply that is not what was asked for.
    pub fn error(&self) -> Error {
        let (host, status) = (self.url.host_and_port(), self.status());
        let may_have_arrived = self.is_for_submission && !self.head.status.is_client_error();
        // Sending a person to the form after a doubtful reply could make a second submission.
        let wants_a_browser = self.is_page() && matches!(status, 200 | 403) && !may_have_arrived;
        if self.is_challenge() || wants_a_browser {
            return Error::BotCheck(host);
        }
        let mut message = match status {
            200..300 => format!("{host} gave an unexpected reply"),
            300..400 => match self.redirect() {
                // A query may hold a key for logging in.
                Some(to) => format!(
                    "{host} redirected the request (HTTP {status}) to {}; if the judge has moved \
                     there, use that address",
                    self.printable(to.origin() + to.path())
                ),
                None => format!("{host} redirected the request (HTTP {status})"),
            },
            429 => match self.header("retry-after").and_then(|wait| wait.parse::<u64>().ok()) {
                Some(seconds) => {
                    format!("{host} limits the rate of requests; try again in {seconds} s")
                }
                None => format!("{host} limits the rate of requests; try again in a minute"),
            },
            400..500 => format!("{host} refused the request (HTTP {status})"),
            _ => format!("{host} had a server error (HTTP {status})"),
        };
        match self.message().as_str() {
            "" => {}
            text => message += &format!(": {text}"),
        }
        if may_have_arrived { Error::MaybeSent(message) } else { Error::Failed(message) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn response(status: u16, body: &str) -> Response {
        let response = ureq::http::Response::builder().status(status).body(());
        let head = response.unwrap().into_parts().0;
        Response::new(&Url::parse("https://host").unwrap(), head, body.into(), &["s3cret".into()])
            .unwrap()
    }

    #[test]
    fn only_a_refusal_or_a_challenge_proves_that_a_submission_is_not_there() {
        let kind = |status, body| match response(status, body).for_submission().error() {
            Error::BotCheck(_) => "bot check",
            Error::MaybeSent(_) => "maybe sent",
            Error::Failed(_) => "not sent",
        };
        assert_eq!(kind(400, "{}"), "not sent");
        assert_eq!(kind(429, "<html>"), "not sent");
        assert_eq!(kind(403, "<!DOCTYPE html>"), "bot check");
        assert_eq!(kind(200, "<html><div class=cf-turnstile>"), "bot check");
        assert_eq!(kind(200, "<html>"), "maybe sent");
        assert_eq!(kind(200, "{}"), "maybe sent");
        assert_eq!(kind(302, ""), "maybe sent");
        assert_eq!(kind(504, "<html>"), "maybe sent");
    }

    #[test]
    fn a_message_shows_neither_secrets_nor_escapes() {
        let error = response(400, r#"{"message":"bad s3cret\u001b[2J"}"#).error();
        let expected = r"host refused the request (HTTP 400): bad [hidden]\x1B[2J";
        assert_eq!(error.to_string(), expected);
    }
}
