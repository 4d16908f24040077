//! Advent of Code, which gives each user an input and takes an answer rather than a program.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::model::{AOC_SESSION, Url};
use crate::remote::account::{self, Accounts};
use crate::remote::http::{Body, Client, Response};
use crate::remote::judge::{Judge, JudgeProblem};
use crate::remote::{Error, Result, failed, text};

pub const JUDGE: Judge = Judge {
    account_keys: &["token", "contact", "url"],
    token_variable: Some(AOC_SESSION),
    ..Judge::new("aoc", |url, accounts| Some(Box::new(Puzzle::at(url, accounts)?)))
};

const SITE: &str = "https://adventofcode.com";

/// The shortest wait that the site imposes, assumed when its wording is not understood.
const DEFAULT_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Puzzle {
    year: u16,
    day: u8,
    accounts: &'static Accounts,
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "day {} of Advent of Code {}", self.day, self.year)
    }
}

/// The site's verdict on an answer.
#[derive(Debug, PartialEq)]
pub enum AnswerResult {
    Right,
    Wrong {
        hint: Option<AnswerHint>,
        wait: Duration,
    },
    /// Not judged, because the last answer was too recent.
    TooSoon {
        wait: Duration,
    },
    /// Not judged, because this part is solved already or not yet open.
    WrongPart,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AnswerHint {
    TooHigh,
    TooLow,
}

impl JudgeProblem for Puzzle {
    fn id(&self) -> String {
        format!("aoc/{}/{}", self.year, self.day)
    }
}

impl Puzzle {
    pub(in crate::remote) fn at(url: &Url, accounts: &'static Accounts) -> Option<Self> {
        let [year, "day", day, ..] = url.segments()[..] else { return None };
        let puzzle = Self { year: year.parse().ok()?, day: day.parse().ok()?, accounts };
        (url.site_name() == "adventofcode.com").then_some(puzzle)
    }

    /// Fetches the user's input.
    fn input(self) -> Result<Vec<u8>> {
        self.check_open(SystemTime::now())?;
        let session = Session::open(self.accounts)?;
        let response = session.client.get(&self.url(&session, "input"))?;
        session.require_login(response)?.data()
    }

    /// The user's input among a problem's cases, fetched if it is not there. The site asks that it
    /// is fetched once and never published, so its folder tells git to ignore everything in it,
    /// whatever the workspace's own rules are.
    pub fn save_input(self, cases: &Path) -> anyhow::Result<PathBuf> {
        let path = cases.join("private").join("input.in");
        let fetched = (!path.exists()).then(|| self.input()).transpose()?;
        disk::create(&path.with_file_name(".gitignore"), "*\n")?;
        if let Some(input) = fetched {
            disk::create(&path, input)?;
        }
        Ok(path)
    }

    /// Fails, without using the network, if an answer could not be posted now.
    pub fn check_ready(self) -> Result<()> {
        self.check_open(SystemTime::now())?;
        Session::open(self.accounts).map(drop)
    }

    /// Posts the answer to part 1 or 2.
    pub fn answer(self, part: u8, answer: &str) -> Result<AnswerResult> {
        let session = Session::open(self.accounts)?;
        let form = Body::form(&[("level", &part.to_string()), ("answer", answer)]);
        let response = session.client.submit(&self.url(&session, "answer"), form)?;
        let response = session.require_login(response)?.success()?;
        let Some(article) = text::element(&response.text(), "<article", "</article") else {
            return Err(response.error());
        };
        let article = article.split_whitespace().collect::<Vec<_>>().join(" ");
        classify(&article).ok_or_else(|| {
            Error::MaybeSent(format!(
                "Advent of Code gave an unknown reply: {}",
                text::line(&article)
            ))
        })
    }

    fn url(self, session: &Session, page: &str) -> Url {
        session.site.with_segments(&[&self.year.to_string(), "day", &self.day.to_string(), page])
    }

    /// The site asks not to be polled for a puzzle that is still locked.
    fn check_open(self, now: SystemTime) -> Result<()> {
        let Self { year, day, .. } = self;
        let last_day = if year < 2025 { 25 } else { 12 };
        let opens = humantime::parse_rfc3339(&format!("{year}-12-{day:02}T05:00:00Z")).ok();
        let opens = opens.filter(|_| year >= 2015 && day <= last_day);
        let opens = opens.ok_or_else(|| failed!("Advent of Code {year} has no day {day}"))?;
        match opens.duration_since(now) {
            Ok(wait) if !wait.is_zero() => {
                let wait = humantime::format_duration(Duration::from_secs(wait.as_secs() + 1));
                Err(failed!("{self} opens in {wait}"))
            }
            _ => Ok(()),
        }
    }
}

struct Session {
    client: Client,
    site: Url,
    advice: String,
}

impl Session {
    fn open(accounts: &Accounts) -> Result<Self> {
        let account = accounts.open(JUDGE.name)?;
        let advice =
            format!("copy the `session` cookie from your browser to {}", account.places("token"));
        let token = account.get("token").or_else(|| account::variable(AOC_SESSION));
        let token = token.ok_or_else(|| failed!("no Advent of Code token; {advice}"))?;
        let token = token.trim_start_matches("session=");
        let mut client = Client::new().header("Cookie", &format!("session={token}")).hiding(token);
        if let Some(contact) = account.get("contact") {
            client = client.contact(&contact);
        }
        Ok(Self { client, site: account.url_or(SITE)?, advice })
    }

    /// The reply, unless it is one of the site's ways of saying that nobody is logged in.
    fn require_login(&self, response: Response) -> Result<Response> {
        let is_logged_out = match response.status() {
            302 | 303 => response.redirect().is_none_or(|to| to.origin() == self.site.origin()),
            400 => response.text().contains("log in") || response.text().contains("differ by user"),
            _ => response.is_page() && response.text().contains("[Log In]"),
        };
        if is_logged_out {
            return Err(failed!(
                "Advent of Code refused the token, which may have expired; {}",
                self.advice
            ));
        }
        Ok(response)
    }
}

fn classify(article: &str) -> Option<AnswerResult> {
    let between = |start: &str, end: &str| Some(article.rsplit_once(start)?.1.split_once(end)?.0);
    let wait = |text: Option<&str>| {
        let wait = text.and_then(|text| humantime::parse_duration(&text.replace("one ", "1")).ok());
        wait.filter(|wait| wait.as_secs() <= 24 * 60 * 60).unwrap_or(DEFAULT_WAIT)
    };
    if article.contains("That's the right answer") {
        Some(AnswerResult::Right)
    } else if article.contains("That's not the right answer") {
        let hints = [("too high", AnswerHint::TooHigh), ("too low", AnswerHint::TooLow)];
        Some(AnswerResult::Wrong {
            hint: hints.iter().find(|hint| article.contains(hint.0)).map(|hint| hint.1),
            wait: wait(between("wait ", " before")),
        })
    } else if article.contains("You gave an answer too recently") {
        let wait = wait(between("You have ", " left to wait"));
        Some(AnswerResult::TooSoon { wait })
    } else {
        article.contains("solving the right level").then_some(AnswerResult::WrongPart)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::judges::ACCOUNTS;

    #[test]
    fn waits_and_hints_are_read() {
        let wrong =
            |hint, seconds| Some(AnswerResult::Wrong { hint, wait: Duration::from_secs(seconds) });
        let too_soon = |seconds| Some(AnswerResult::TooSoon { wait: Duration::from_secs(seconds) });
        for (article, expected) in [
            (
                "That's not the right answer; too low. Please wait one minute before",
                wrong(Some(AnswerHint::TooLow), 60),
            ),
            ("That's not the right answer. So please wait 5 minutes before", wrong(None, 300)),
            ("You gave an answer too recently. You have 1m 5s left to wait.", too_soon(65)),
            ("You gave an answer too recently. You have 9s left to wait.", too_soon(9)),
            ("Something new", None),
        ] {
            assert_eq!(classify(article), expected, "{article}");
        }
    }

    #[test]
    fn a_puzzle_opens_at_five_in_the_morning() {
        let now = humantime::parse_rfc3339("2025-12-03T04:58:30.5Z").unwrap();
        let check = |year, day| {
            Puzzle { year, day, accounts: &ACCOUNTS }
                .check_open(now)
                .map_err(|error| error.to_string())
        };
        assert_eq!(check(2025, 2), Ok(()));
        assert_eq!(check(2024, 25), Ok(()));
        assert_eq!(check(2025, 3).unwrap_err(), "day 3 of Advent of Code 2025 opens in 1m 30s");
        assert_eq!(check(2025, 13).unwrap_err(), "Advent of Code 2025 has no day 13");
        assert!(check(2024, 0).is_err() && check(2014, 1).is_err());
    }
}
