//! Reads `.kattisrc`, the file of credentials and addresses that Kattis gives each user.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ini::{Ini, ParseOption};
use url::Url;

use super::{Result, account, failed, problem};
use crate::disk::{CredentialFiles, shown};

pub(super) struct Kattisrc {
    pub path: PathBuf,
    pub username: String,
    /// The login form's field, `token` or `password`, and its value.
    pub secret: (&'static str, String),
    /// The site that the file is for.
    pub site: Url,
    pub login: Url,
    pub submit: Url,
    pub submissions: Url,
}

impl Kattisrc {
    pub(super) fn load() -> Result<Option<Self>> {
        let CredentialFiles { kattisrc: path, system_kattisrc: system, .. } = account::files()?;
        let Some(own) = account::read(&path)? else {
            return Ok(None);
        };
        let mut values = parse(&account::read(&system)?.unwrap_or_default(), &system)?;
        values.extend(parse(&own, &path)?);
        Self::new(&values, path).map(Some)
    }

    fn new(values: &HashMap<String, String>, path: PathBuf) -> Result<Self> {
        let get = |key: &str| {
            values.get(key).cloned().ok_or_else(|| {
                failed!(
                    "{} has no `{key}`; download it again from /download/kattisrc on your Kattis",
                    shown(&path)
                )
            })
        };
        let address = |key: &str, page: &str| {
            let usual = |_| get("hostname").map(|host| format!("https://{host}/{page}"));
            account::address(&get(key).or_else(usual)?, &format!("`{key}` of {}", shown(&path)))
        };
        let login = address("loginurl", "login")?;
        let site = get("hostname").ok().and_then(|host| format!("https://{host}").parse().ok());
        Ok(Self {
            username: get("username")?,
            secret: match (get("token"), get("password")) {
                (Err(_), Ok(password)) => ("password", password),
                (token, _) => ("token", token?),
            },
            site: site.unwrap_or_else(|| login.clone()),
            submit: address("submissionurl", "submit")?,
            submissions: address("submissionsurl", "submissions")?,
            login,
            path,
        })
    }

    /// Whether the file names the URL's host.
    pub(super) fn names(&self, url: &Url) -> bool {
        [&self.site, &self.login].iter().any(|named| problem::host(named) == problem::host(url))
    }

    /// Whether a Kattis problem at this URL is this file's to submit. The sites on kattis.com are
    /// separate judges; a server elsewhere is a proxy or a copy, and is taken at its word.
    pub(super) fn serves(&self, url: &Url) -> bool {
        self.names(url) || !problem::is_on(&self.site, "kattis.com")
    }
}

/// No key that matters is in two sections, so the sections are dropped.
fn parse(text: &str, path: &Path) -> Result<HashMap<String, String>> {
    let verbatim =
        ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
    let text: Vec<_> = text.lines().map(str::trim).collect();
    let ini = Ini::load_from_str_opt(&text.join("\n"), verbatim).map_err(|error| {
        failed!("{}: line {} should be a [section] or a key: value", shown(path), error.line)
    })?;
    let pairs = ini.iter().flat_map(|(_, section)| section.iter());
    let pairs = pairs.filter(|(_, value)| !value.is_empty());
    Ok(pairs.map(|(key, value)| (key.to_lowercase(), value.to_owned())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kattisrc(text: &str) -> Result<Kattisrc> {
        Kattisrc::new(&parse(text, "rc".as_ref())?, "rc".into())
    }

    #[test]
    fn absent_addresses_follow_from_the_hostname() {
        let text = "# Mine\r\n[user]\r\nUsername = me \r\npassword: a\\b\"#=\r\n\r\n  # Theirs\r\n[kattis]\r\nhostname: kth.kattis.com";
        let file = kattisrc(text).unwrap();
        assert_eq!(file.username, "me");
        assert_eq!(file.secret, ("password", "a\\b\"#=".into()));
        assert_eq!(file.submit.as_str(), "https://kth.kattis.com/submit");
        assert!(file.serves(&"https://kth.kattis.com/problems/a".parse().unwrap()));
        assert!(!file.serves(&"https://open.kattis.com/problems/a".parse().unwrap()));
    }

    #[test]
    fn a_missing_key_is_named() {
        let error = kattisrc("[user]\nusername: me\ntoken:\n[kattis]\nhostname: h").err();
        assert!(error.unwrap().to_string().starts_with("rc has no `token`"));
    }
}
