//! Access to one contest of an ICPC Contest API, such as DOMjudge's.
//!
//! Anyone can run such a server, at any address, so a problem's URL proves nothing about it.
//! Credentials are sent only below the address that the user has named.

use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::disk::shown;
use crate::model::Url;
use crate::remote::account::{self, Account, Accounts};
use crate::remote::http::{Body, Client, Response};
use crate::remote::{Result, failed, text};

/// The name of its table in `credentials.toml`.
pub(super) const ACCOUNT: &str = "domjudge";

pub(super) struct ContestApi {
    client: Client,
    base: Url,
    /// What to tell a user whom the server does not accept.
    advice: String,
    /// The contest and its server, for messages.
    pub description: String,
    end: Option<SystemTime>,
}

#[derive(Clone, Deserialize)]
struct Contest {
    id: String,
    shortname: Option<String>,
    end_time: Option<String>,
}

impl ContestApi {
    /// Opens the contest `wanted`, or else the one in `SUBMITCONTEST`, or else the only one.
    pub(super) fn open(
        accounts: &Accounts,
        site: &Url,
        api: &Url,
        wanted: Option<&str>,
        must_log_in: bool,
    ) -> Result<Self> {
        let account = accounts.open(ACCOUNT)?;
        let places = account.places("url");
        let named = named_site(&account)?.filter(|named| is_root_of(named, site, api));
        let login = named.as_ref().map(|named| credentials(&account, named)).transpose()?.flatten();
        let advice = match (&named, &login) {
            (_, Some((username, _))) => {
                format!(
                    "check the password of {username} in ~/.netrc, {}",
                    account.places("password")
                )
            }
            (Some(_), None) => {
                format!("add `machine {} login NAME password PASSWORD` to ~/.netrc", site.host())
            }
            (None, None) => format!(
                "if {site} is your contest's server, put that address in SUBMITBASEURL, {places}"
            ),
        };
        let client = match &login {
            Some((username, password)) => Client::new().basic_auth(username, password),
            None => Client::new(),
        };
        // A server may know a team by its IP address. Only the user's own server is asked.
        let is_known = || Ok(client.get(&api.with_segments(&["user"]))?.status() != 401);
        if must_log_in && login.is_none() && !(named.is_some() && is_known()?) {
            return Err(failed!("no credentials for {}; {advice}", site.site_name()));
        }
        let description = site.site_name().to_owned();
        let mut api = Self { client, base: api.clone(), advice, description, end: None };
        let wanted = wanted.map(str::to_owned).or_else(|| account::variable("SUBMITCONTEST"));
        let Contest { id: contest, end_time, .. } = api.choose_contest(wanted.as_deref())?;
        api.end = end_time.as_deref().and_then(time);
        api.base = api.base.with_segments(&["contests", &contest]);
        api.description = text::line(&format!("contest {contest} on {}", api.description));
        Ok(api)
    }

    pub(super) fn has_ended_by(&self, time: SystemTime) -> bool {
        self.end.is_some_and(|end| time >= end)
    }

    fn choose_contest(&self, wanted: Option<&str>) -> Result<Contest> {
        let contests: Vec<Contest> = self.list("contests")?;
        let is_wanted = |contest: &&Contest| {
            let mut names = contest.shortname.iter().chain([&contest.id]);
            wanted.is_none_or(|wanted| names.any(|name| name.eq_ignore_ascii_case(wanted)))
        };
        let (host, all) = (&self.description, choices(contests.iter().map(|contest| &contest.id)));
        match (&contests.iter().filter(is_wanted).collect::<Vec<_>>()[..], wanted) {
            ([only], _) => Ok((*only).clone()),
            _ if contests.is_empty() => {
                Err(failed!("{host} shows no contest; if one is running, {}", self.advice))
            }
            (_, Some(wanted)) => Err(failed!("{host} has no contest {wanted:?}, only {all}")),
            (_, None) => {
                Err(failed!("{host} has several contests; set SUBMITCONTEST to one of {all}"))
            }
        }
    }

    pub(super) fn request(&self, path: &[&str]) -> Result<Response> {
        self.authorised(self.client.get(&self.base.with_segments(path))?)
    }

    pub(super) fn list<T: DeserializeOwned>(&self, endpoint: &str) -> Result<Vec<T>> {
        self.request(&[endpoint])?.json()
    }

    pub(super) fn submit(&self, form: Body) -> Result<Response> {
        self.authorised(self.client.submit(&self.base.with_segments(&["submissions"]), form)?)
    }

    /// DOMjudge says nothing about a wrong password beyond the status.
    fn authorised(&self, response: Response) -> Result<Response> {
        match response.status() {
            401 => Err(failed!("{} refused the login; {}", self.description, self.advice)),
            _ => Ok(response),
        }
    }
}

/// A time such as `2026-05-01T10:00:00.000+02:00`, whose zone may also be `+02` or `Z`.
pub(super) fn time(text: &str) -> Option<SystemTime> {
    let (clock, zone) = text.split_at(text.rfind(['Z', '+', '-'])?);
    let clock = humantime::parse_rfc3339_weak(clock).ok()?;
    if zone == "Z" {
        return Some(clock);
    }
    let (hours, minutes) = zone[1..].split_once(':').unwrap_or((&zone[1..], "0"));
    let [hours, minutes] = [hours, minutes].map(|part| part.parse::<u8>().ok().map(u64::from));
    let offset = Duration::from_mins(hours? * 60 + minutes?);
    if zone.starts_with('+') { clock.checked_sub(offset) } else { clock.checked_add(offset) }
}

/// The available names, for a message.
pub(super) fn choices<'a>(names: impl Iterator<Item = &'a String>) -> String {
    text::line(&names.map(String::as_str).collect::<Vec<_>>().join(", "))
}

/// Whether the user has named this address as their contest's.
pub(super) fn is_named(accounts: &Accounts, api: &Url) -> bool {
    let named = accounts.open(ACCOUNT).and_then(|account| named_site(&account));
    matches!(named, Ok(Some(named)) if is_root_of(&named, api, api))
}

/// The official client's variable comes first, since contest machines set it.
pub(super) fn named_site(account: &Account) -> Result<Option<Url>> {
    match account::variable("SUBMITBASEURL") {
        Some(url) => account::address(&url, "SUBMITBASEURL").map(Some),
        None => account.url(),
    }
}

/// Whether `named` is exactly the site or its API: the same scheme, host, port and folder.
fn is_root_of(named: &Url, site: &Url, api: &Url) -> bool {
    [site, api]
        .iter()
        .any(|url| url.origin() == named.origin() && url.segments() == named.segments())
}

/// The `default` entry of `.netrc` is meant for other servers, and is never used.
fn credentials(account: &Account, site: &Url) -> Result<Option<(String, String)>> {
    if let Some(own) = account.get("username").zip(account.get("password")) {
        return Ok(Some(own));
    }
    let path = account::files()?.netrc;
    let netrc: netrc::Netrc =
        (account::read(&path)?.unwrap_or_default().parse()).map_err(|_| {
            failed!(
                "{} should have lines like `machine HOST login NAME password PASSWORD`",
                shown(&path)
            )
        })?;
    let entry = netrc.hosts.get(site.host());
    Ok(entry.map(|entry| (entry.login.clone(), entry.password.clone())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_with_its_zone() {
        let noon = humantime::parse_rfc3339("2026-05-01T12:00:00Z").ok();
        for clock in ["12:00:00Z", "14:00:00.000+02:00", "07:00:00-05", "17:30:00+05:30"] {
            assert_eq!(time(&format!("2026-05-01T{clock}")), noon, "{clock}");
        }
        for text in ["", "+", "2026-05-01T12:00:00", "2026-05-01T12:00:00+é", "soon"] {
            assert_eq!(time(text), None, "{text}");
        }
    }

    #[test]
    fn only_the_named_address_is_trusted() {
        let named = Url::parse("https://uni.example/dj/").unwrap();
        let is_trusted = |site: &str| {
            let site = Url::parse(site).unwrap();
            is_root_of(&named, &site, &site.with_segments(&["api"]))
        };
        assert!(is_trusted("https://UNI.example:443/dj"));
        for site in [
            "http://uni.example/dj",
            "https://uni.example:8443/dj",
            "https://uni.example/",
            "https://uni.example/dj/uploads",
            "https://uni.example/dj/../~student",
            "https://uni.example.other.example/dj",
        ] {
            assert!(!is_trusted(site), "{site}");
        }
    }
}
