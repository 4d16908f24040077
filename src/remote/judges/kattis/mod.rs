//! Kattis, through the requests of its official submit client.

mod kattisrc;
mod status;

use std::time::Duration;

use crate::disk::shown;
use crate::model::{Bytes, Url};
use crate::remote::account::Accounts;
use crate::remote::http::{Body, Client};
use crate::remote::id::{is_name, server_folder};
use crate::remote::judge::{Judge, JudgeProblem};
use crate::remote::{Download, JavaClass, JudgeCompilers, Poller, PreparedSubmission, Result};
use crate::remote::{Submission, SubmitMethod, failed, text, zip_file};
use kattisrc::Kattisrc;
use status::SubmissionRow;

pub const JUDGE: Judge = Judge {
    edition: Some(2021),
    size_limit: Some(Bytes(128 << 10)),
    compilers: JudgeCompilers { java_class: JavaClass::OfFile, ..JudgeCompilers::USUAL },
    ..Judge::new("kattis", |url, _| Some(Box::new(recognise(url)?)))
};

/// By extension. The names of the built-in languages are in `languages.toml`.
const OTHER_LANGUAGES: &[(&str, &str)] =
    &[("hs", "Haskell"), ("ml", "OCaml"), ("rb", "Ruby"), ("scala", "Scala")];

struct KattisProblem {
    /// The problem's page, without any tab or language after its name.
    url: Url,
    name: String,
    /// The form's field for the contest or assignment in the URL, and its value.
    within: Option<(&'static str, String)>,
    /// Then `name` is the challenge's own code and not a problem's, and the official client has no
    /// way to submit to it.
    is_challenge: bool,
}

fn recognise(url: &Url) -> Option<KattisProblem> {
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
    fn id(&self) -> String {
        let prefix = if self.is_challenge { "challenge-" } else { "" };
        match self.url.site_name() {
            "open.kattis.com" => format!("kattis/{prefix}{}", self.name),
            _ => format!("{}/{prefix}{}", server_folder(&self.url), self.name),
        }
    }

    fn download(&self, _: &Accounts) -> Result<Option<Download>> {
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
                Err(reason) => {
                    Err(failed!("Kattis shows {} only after a login: {reason}", self.url))
                }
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

    fn submit_method(&self, submission: &Submission, _: &Accounts) -> Result<SubmitMethod> {
        if self.is_challenge {
            return Ok(SubmitMethod::Browser);
        }
        let file = self.kattisrc()?;
        let language = submission.language(JUDGE.name, OTHER_LANGUAGES)?;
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
            if let Some((field, value)) = &within {
                fields.push((field, value));
            }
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
            message if message.is_empty() || response.is_page() || message.contains("received") => {
                response.error()
            }
            message => failed!("Kattis refused the submission: {message}"),
        });
    }
    let url = file.submissions.with_segments(&[id]);
    let status_url = url.with_query("json");
    Ok(Poller::new(url, Duration::from_millis(250), move || {
        Ok(client.get(&status_url)?.json::<SubmissionRow>()?.status())
    }))
}
