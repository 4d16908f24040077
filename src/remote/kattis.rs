//! Kattis, through the requests of its official submit client.

use std::time::Duration;

use serde::Deserialize;

use super::http::{Body, Client};
use super::kattisrc::Kattisrc;
use super::polling::SubmissionStatus;
use super::problem::{JudgeProblem, is_name};
use super::{
    Download, Poller, PreparedSubmission, RemoteVerdict, Result, SourceRules, Submission,
    SubmitMethod,
};
use super::{failed, other, text, zip_file};
use crate::disk::shown;
use crate::model::{Bytes, Url};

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

pub(super) struct KattisProblem {
    /// The problem's page, without any tab or language after its name.
    url: Url,
    name: String,
    /// The form's field for the contest or assignment in the URL, and its value.
    within: Option<(&'static str, String)>,
    /// Then `name` is the challenge's own code and not a problem's, and the official client has no
    /// way to submit to it.
    is_challenge: bool,
}

pub(super) fn recognise(url: &Url) -> Option<KattisProblem> {
    let segments = url.segments();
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
    (url.is_on("kattis.com") || is_named()).then(|| KattisProblem {
        url: url.with_path(&segments[..at + 2].join("/")),
        name: name.to_ascii_lowercase(),
        within,
        is_challenge: segments[at] == "challenge",
    })
}

impl JudgeProblem for KattisProblem {
    fn judge(&self) -> &str {
        "kattis"
    }

    fn id(&self) -> String {
        let prefix = if self.is_challenge { "challenge-" } else { "" };
        match self.url.site_name() {
            "open.kattis.com" => format!("kattis/{prefix}{}", self.name),
            _ => format!("{}/{prefix}{}", other::folder(&self.url), self.name),
        }
    }

    fn rules(&self) -> SourceRules {
        SourceRules::new(2021, Bytes(128 << 10))
    }

    fn download(&self) -> Result<Option<Download>> {
        if self.is_challenge {
            return Ok(None);
        }
        let url = match Kattisrc::load()?.filter(|file| file.serves(&self.url)) {
            Some(file) => file.login.with_path(self.url.path()),
            None => self.url.clone(),
        };
        // Most problems are public, so a failed login matters only if the page is then refused.
        let login = self.kattisrc().and_then(|file| log_in(&file));
        let client = login.as_ref().map_or_else(|_| Client::new(), Client::clone);
        let get = |url: &Url| {
            let response = client.browse(url)?;
            let is_refused = matches!(response.status(), 401 | 403) && !response.is_challenge()
                || response.url.path().starts_with("/login");
            match &login {
                _ if !is_refused => Ok(response),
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
        let mut download = read_statement(&statement.success()?.text());
        let zip = get(&url.with_segments(&["file", "statement", "samples.zip"]))?;
        if zip.status() != 404 {
            download.samples = zip_file::samples(&zip.data()?, |_| true)?;
        }
        Ok(Some(download))
    }

    fn form(&self) -> Option<Url> {
        (!self.is_challenge).then(|| self.url.with_segments(&["submit"]))
    }

    fn submit_method(&self, submission: &Submission) -> Result<SubmitMethod> {
        if self.is_challenge {
            return Ok(SubmitMethod::Browser(None));
        }
        let file = self.kattisrc()?;
        let language = submission.language("kattis", &LANGUAGES)?;
        let client = log_in(&file)?;
        let target = format!(
            "{} on {}, as {}, in {language}",
            self.name,
            file.site.site_name(),
            file.username
        );

        let file_name = submission.file_name.to_owned();
        let main_class = Some(submission.entry_point()).filter(|entry| *entry != file_name);
        let (name, within) = (self.name.clone(), self.within.clone());
        Ok(SubmitMethod::Direct(PreparedSubmission::new(&target, move |source| {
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

impl KattisProblem {
    fn kattisrc(&self) -> Result<Kattisrc> {
        let download = self.url.with_path("download/kattisrc");
        match Kattisrc::load()? {
            Some(file) if file.serves(&self.url) => Ok(file),
            Some(file) => Err(failed!(
                "{} is for {}, but this problem is on {}; replace it with {download}",
                shown(&file.path),
                file.site.site_name(),
                self.url.site_name(),
            )),
            None => {
                Err(failed!("no Kattis credentials; log in, and save {download} as ~/.kattisrc"))
            }
        }
    }
}

/// The title and limits on a problem's page. Kattis has no API for them, so each may be missed.
fn read_statement(html: &str) -> Download {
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
    let response = client.post(&file.login, form)?;
    let path = shown(&file.path);
    match response.status() {
        _ if response.is_challenge() => Err(response.error()),
        403 => Err(failed!(
            "Kattis refused the username or {field} in {path}; replace the file with {}",
            file.site.with_path("download/kattisrc")
        )),
        404 => Err(failed!("there is no login page at {}; check {path}", file.login)),
        _ => Ok(client.header("Cookie", &response.success()?.cookies())),
    }
}

fn send(client: Client, file: &Kattisrc, form: Body) -> Result<Poller> {
    let response = client.submit(&file.submit, form)?.success()?;
    let text = response.text();
    let after_label = text.split_once("Submission ID: ").map_or("", |parts| parts.1);
    let id = after_label.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    if id.is_empty() {
        // Kattis refuses with a sentence and the status 200.
        return Err(match response.message() {
            said if said.is_empty() || response.is_page() || said.contains("received") => {
                response.error()
            }
            said => failed!("Kattis refused the submission: {said}"),
        });
    }
    let url = file.submissions.with_segments(&[id]);
    let status_url = url.with_query("json");
    Ok(Poller::new(url, Duration::from_millis(250), move || {
        Ok(client.get(&status_url)?.json::<SubmissionRow>()?.status())
    }))
}

#[derive(Deserialize)]
struct SubmissionRow {
    status_id: i64,
    testcase_index: Option<usize>,
    row_html: Option<String>,
    feedback_html: Option<String>,
}

impl SubmissionRow {
    fn status(&self) -> SubmissionStatus {
        let html = self.row_html.as_deref().unwrap_or_default();
        // The row has an icon for each test, and one for the verdict.
        let tests = html.matches("<i").count().saturating_sub(1);
        let reached = self.testcase_index.filter(|&index| index > 0 && tests > 0);
        let reached = reached.map(|index| format!("test {index} of {tests}"));
        let (verdict_kind, name) = match self.status_id {
            0..=2 | 4 => return SubmissionStatus::Pending("In the queue".into()),
            3 => return SubmissionStatus::Pending("Compiling".into()),
            5 => {
                return SubmissionStatus::Pending(format!(
                    "Running {}",
                    reached.unwrap_or_default()
                ));
            }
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
        SubmissionStatus::Judged {
            verdict_kind,
            facts: vec![
                Some(name.to_owned()),
                reached.filter(|_| verdict_kind != RemoteVerdict::Accepted),
                score,
                cell("cpu").filter(|time| !time.trim().is_empty()),
            ],
            log: text::element(feedback, "<pre", "</pre").unwrap_or_default(),
        }
    }
}
