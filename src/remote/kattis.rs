//! Kattis, through the requests of its official submit client.

use std::time::Duration;

use serde::Deserialize;
use url::Url;

use super::http::{Body, Client};
use super::kattisrc::Kattisrc;
use super::page::{self, Site, is_name};
use super::ticket::Status;
use super::{Connection, Download, RemoteVerdict, Result, Route, Rules, Submission, Ticket};
use super::{archive, elsewhere, failed, text};
use crate::disk::shown;
use crate::model::Bytes;

const LANGUAGES: [(&str, &[&str]); 13] = [
    ("Rust", &["rs"]),
    ("C++", &["cpp", "cc", "cxx", "c++", "C"]),
    ("C", &["c"]),
    ("Python 3", &["py", "py3"]),
    ("Java", &["java"]),
    ("Kotlin", &["kt"]),
    ("Go", &["go"]),
    ("C#", &["cs"]),
    ("Haskell", &["hs"]),
    ("JavaScript (Node.js)", &["js"]),
    ("OCaml", &["ml"]),
    ("Ruby", &["rb"]),
    ("Scala", &["scala"]),
];

pub(super) struct Problem {
    /// The problem's page, without any tab or language after its name.
    url: Url,
    name: String,
    /// The form's field for the contest or assignment in the URL, and its value.
    within: Option<(&'static str, String)>,
    /// Then `name` is the challenge's own code and not a problem's, and the official client has no
    /// way to submit to it.
    is_challenge: bool,
}

pub(super) fn recognise(url: &Url) -> Option<Problem> {
    let segments = page::segments(url);
    let at = match segments.iter().position(|segment| *segment == "problems") {
        None if segments.first() == Some(&"challenge") => 0,
        at => at?,
    };
    let name = *segments.get(at + 1).filter(|name| is_name(name))?;
    let within = match segments[..at] {
        [.., "contests", contest] => Some(("contest", contest.to_owned())),
        [.., "assignments", assignment] => Some(("assignment", assignment.to_owned())),
        [] | [.., "sessions", _] | ["courses" | "challenge", ..] => None,
        _ => return None,
    };
    let is_named = || matches!(Kattisrc::load(), Ok(Some(file)) if file.names(url));
    (page::is_on(url, "kattis.com") || is_named()).then(|| Problem {
        url: page::with_path(url, &segments[..at + 2].join("/")),
        name: name.to_ascii_lowercase(),
        within,
        is_challenge: segments[at] == "challenge",
    })
}

impl Site for Problem {
    fn judge(&self) -> &str {
        "kattis"
    }

    fn id(&self) -> String {
        let prefix = if self.is_challenge { "challenge-" } else { "" };
        match page::host(&self.url) {
            "open.kattis.com" => format!("kattis/{prefix}{}", self.name),
            _ => format!("{}/{prefix}{}", elsewhere::folder(&self.url), self.name),
        }
    }

    fn rules(&self) -> Rules {
        Rules::new(2021, Bytes(128 << 10))
    }

    fn download(&self) -> Result<Option<Download>> {
        if self.is_challenge {
            return Ok(None);
        }
        let url = match Kattisrc::load()?.filter(|file| file.serves(&self.url)) {
            Some(file) => page::with_path(&file.login, self.url.path()),
            None => self.url.clone(),
        };
        // Most problems are public, so a failed login matters only if the page is then refused.
        let login = self.kattisrc().and_then(|file| log_in(&file));
        let client = login.as_ref().map_or_else(|_| Client::new(), Client::clone);
        let get = |url: &Url| {
            let reply = client.browse(url)?;
            let is_refused = matches!(reply.status(), 401 | 403) && !reply.is_challenge()
                || reply.url.path().starts_with("/login");
            match &login {
                _ if !is_refused => Ok(reply),
                Ok(_) => Err(failed!(
                    "Kattis does not show you {}; check that you have joined its contest or \
                     course, and that it has started",
                    self.url
                )),
                Err(why) => Err(failed!("Kattis shows {} only after a login: {why}", self.url)),
            }
        };
        let statement = get(&url)?;
        if statement.status() == 404 {
            return Err(failed!("Kattis has no problem at {}", self.url));
        }
        let mut download = describe(&statement.success()?.text());
        let zip = get(&page::below(&url, &["file", "statement", "samples.zip"]))?;
        if zip.status() != 404 {
            download.samples = archive::samples(&zip.data()?, |_| true)?;
        }
        Ok(Some(download))
    }

    fn form(&self) -> Option<Url> {
        (!self.is_challenge).then(|| page::below(&self.url, &["submit"]))
    }

    fn route(&self, submission: &Submission) -> Result<Route> {
        if self.is_challenge {
            return Ok(Route::Browser(None));
        }
        let file = self.kattisrc()?;
        let language = submission.language("kattis", &LANGUAGES)?;
        let client = log_in(&file)?;
        let target = format!(
            "{} on {}, as {}, in {language}",
            self.name,
            page::host(&file.site),
            file.username
        );

        let file_name = submission.file_name.to_owned();
        let main_class = Some(submission.entry_point()).filter(|entry| *entry != file_name);
        let (name, within) = (self.name.clone(), self.within.clone());
        Ok(Route::Direct(Connection::new(&target, move |source| {
            let mut fields = vec![
                ("submit", "true"),
                ("submit_ctr", "2"),
                ("script", "true"),
                ("language", &language),
                ("problem", &name),
                ("mainclass", main_class.as_deref().unwrap_or_default()),
                ("tag", ""),
            ];
            fields.extend(within.as_ref().map(|(field, value)| (*field, value.as_str())));
            send(client, &file, Body::upload(&fields, "sub_file[]", &file_name, source))
        })))
    }
}

impl Problem {
    fn kattisrc(&self) -> Result<Kattisrc> {
        let download = page::with_path(&self.url, "download/kattisrc");
        match Kattisrc::load()? {
            Some(file) if file.serves(&self.url) => Ok(file),
            Some(file) => Err(failed!(
                "{} is for {}, but this problem is on {}; replace it with {download}",
                shown(&file.path),
                page::host(&file.site),
                page::host(&self.url),
            )),
            None => {
                Err(failed!("no Kattis credentials; log in, and save {download} as ~/.kattisrc"))
            }
        }
    }
}

/// The title and limits on a problem's page. Kattis has no API for them, so each may be missed.
fn describe(html: &str) -> Download {
    let words = text::of_html(&html.replace('<', " <"));
    let number_after = |label: &str, unit: &str| {
        let mut words = words.split_once(label)?.1.split_whitespace();
        let number: f64 = words.next()?.parse().ok()?;
        (number > 0.0 && words.next()?.starts_with(unit)).then_some(number)
    };
    Download {
        title: text::element(html, "<h1", "</h1").map(|title| text::line(&title)),
        time_limit: number_after("CPU Time limit", "second")
            .and_then(|limit| Duration::try_from_secs_f64(limit).ok()),
        memory_limit: number_after("Memory limit", "MB")
            .map(|limit| (limit * 1024.0 * 1024.0) as u64),
        samples: Vec::new(),
    }
}

fn log_in(file: &Kattisrc) -> Result<Client> {
    let (field, secret) = &file.secret;
    let client = Client::new().hiding(secret);
    let form = Body::form(&[("user", &file.username), (field, secret), ("script", "true")]);
    let reply = client.post(&file.login, form)?;
    let path = shown(&file.path);
    match reply.status() {
        _ if reply.is_challenge() => Err(reply.error()),
        403 => Err(failed!(
            "Kattis refused the username or {field} in {path}; replace the file with {}",
            page::with_path(&file.site, "download/kattisrc")
        )),
        404 => Err(failed!("there is no login page at {}; check {path}", file.login)),
        _ => Ok(client.header("Cookie", &reply.success()?.cookies())),
    }
}

fn send(client: Client, file: &Kattisrc, form: Body) -> Result<Ticket> {
    let reply = client.submit(&file.submit, form)?.success()?;
    let text = reply.text();
    let after_label = text.split_once("Submission ID: ").map_or("", |parts| parts.1);
    let id = after_label.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    if id.is_empty() {
        // Kattis refuses with a sentence and the status 200.
        return Err(match reply.message() {
            said if said.is_empty() || reply.is_page() || said.contains("received") => {
                reply.error()
            }
            said => failed!("Kattis refused the submission: {said}"),
        });
    }
    let url = page::below(&file.submissions, &[id]);
    let mut status_url = url.clone();
    status_url.set_query(Some("json"));
    Ok(Ticket::new(url, Duration::from_millis(250), move || {
        Ok(client.get(&status_url)?.json::<Row>()?.status())
    }))
}

#[derive(Deserialize)]
struct Row {
    status_id: i64,
    testcase_index: Option<usize>,
    row_html: Option<String>,
    feedback_html: Option<String>,
}

impl Row {
    fn status(&self) -> Status {
        let html = self.row_html.as_deref().unwrap_or_default();
        // The row has an icon for each test, and one for the verdict.
        let tests = html.matches("<i").count().saturating_sub(1);
        let reached = self.testcase_index.filter(|&index| index > 0 && tests > 0);
        let reached = reached.map(|index| format!("test {index} of {tests}"));
        let (decision, name) = match self.status_id {
            0..=2 | 4 => return Status::Pending("In the queue".into()),
            3 => return Status::Pending("Compiling".into()),
            5 => return Status::Pending(format!("Running {}", reached.unwrap_or_default())),
            6 => (RemoteVerdict::JudgeError, "Judge Error"),
            8 => (RemoteVerdict::CompileError, "Compile Error"),
            9 => (RemoteVerdict::RuntimeError, "Run Time Error"),
            10 => (RemoteVerdict::MemoryLimit, "Memory Limit Exceeded"),
            11 => (RemoteVerdict::OutputLimit, "Output Limit Exceeded"),
            12 => (RemoteVerdict::TimeLimit, "Time Limit Exceeded"),
            13 => (RemoteVerdict::RuntimeError, "Illegal Function"),
            14 => (RemoteVerdict::WrongAnswer, "Wrong Answer"),
            16 => (RemoteVerdict::Accepted, "Accepted"),
            id => (RemoteVerdict::Unknown, &*format!("Status {id}")),
        };
        let cell = |kind: &str| text::element(html, &format!("data-type=\"{kind}\""), "</td");
        let score = cell("status").and_then(|status| {
            let score: f64 = status.split_once('(')?.1.split_once(')')?.0.parse().ok()?;
            Some(format!("score {score}"))
        });
        let feedback = self.feedback_html.as_deref().unwrap_or_default();
        Status::Judged {
            decision,
            facts: vec![
                Some(name.to_owned()),
                reached.filter(|_| decision != RemoteVerdict::Accepted),
                score,
                cell("cpu").filter(|time| !time.trim().is_empty()),
            ],
            log: text::element(feedback, "<pre", "</pre").unwrap_or_default(),
        }
    }
}
