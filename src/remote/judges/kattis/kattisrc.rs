//! Reads `.kattisrc`, the file of credentials and addresses that Kattis gives each user.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::disk::{CredentialFiles, shown};
use crate::model::Url;
use crate::remote::{Result, account, failed};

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
        let site = get("hostname").ok().and_then(|host| Url::parse(&format!("https://{host}")));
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
        [&self.site, &self.login].iter().any(|named| named.site_name() == url.site_name())
    }

    /// Whether a Kattis problem at this URL is this file's to submit. The sites on kattis.com are
    /// separate judges; a server elsewhere is a proxy or a copy, so it may serve any of them.
    pub(super) fn serves(&self, url: &Url) -> bool {
        self.names(url) || !self.site.is_on("kattis.com")
    }
}

/// No key that matters is in two sections, so the sections are dropped.
fn parse(text: &str, path: &Path) -> Result<HashMap<String, String>> {
    let mut values = HashMap::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty()
            || line.starts_with(['#', ';'])
            || line.starts_with('[') && line.contains(']')
        {
            continue;
        }
        let pair = line.split_once([':', '=']).filter(|(key, _)| !key.is_empty());
        let (key, value) = pair.ok_or_else(|| {
            failed!("{}: line {number} should be a [section] or a key: value", shown(path))
        })?;
        if !value.is_empty() {
            values.insert(key.trim().to_lowercase(), value.trim().to_owned());
        }
    }
    Ok(values)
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
        assert_eq!(file.submit.to_string(), "https://kth.kattis.com/submit");
        assert!(file.serves(&Url::parse("https://kth.kattis.com/problems/a").unwrap()));
        assert!(!file.serves(&Url::parse("https://open.kattis.com/problems/a").unwrap()));
    }

    #[test]
    fn a_bad_line_is_located_without_being_quoted() {
        for text in ["[user]\ns3cret\nusername: me", "; Mine\n= s3cret", "\n[user"] {
            let error = parse(text, "rc".as_ref()).unwrap_err().to_string();
            assert_eq!(error, "rc: line 2 should be a [section] or a key: value");
        }
    }

    #[test]
    fn a_missing_key_is_named() {
        let error = kattisrc("[user]\nusername: me\ntoken:\n[kattis]\nhostname: h").err();
        assert!(error.unwrap().to_string().starts_with("rc has no `token`"));
    }
}
