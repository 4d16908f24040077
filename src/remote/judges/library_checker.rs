//! Library Checker (judge.yosupo.jp), through its REST API.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use crate::bundle::as_utf8;
use crate::model::{Bytes, RemoteVerdict, Url};
use crate::remote::account::{Account, Accounts};
use crate::remote::http::{Body, Client};
use crate::remote::id::is_name;
use crate::remote::judge::{Judge, JudgeProblem};
use crate::remote::polling::SubmissionStatus;
use crate::remote::{Download, JavaClass, JudgeCompilers, Poller, PreparedSubmission, Result};
use crate::remote::{Sample, Submission, SubmitMethod, failed, text};

pub const JUDGE: Judge = Judge {
    account_keys: &["token", "url"],
    edition: Some(2024),
    size_limit: Some(Bytes::mib(1)),
    // From its own table of languages.
    compilers: JudgeCompilers {
        c_macros: Some(&["EVAL"]),
        has_java_property: false,
        java_class: JavaClass::Main,
        ..JudgeCompilers::USUAL
    },
    ..Judge::new("library-checker", |url, _| Some(Box::new(recognise(url)?)))
};

const API: &str = "https://v3.api.judge.yosupo.jp";
const STORAGE: &str = "https://storage.googleapis.com/v2-prod-library-checker-data-public";
const MEMORY_LIMIT: u64 = 1 << 30;

/// Examples are found by counting up until one is missing.
const MAX_EXAMPLES: usize = 20;

struct LibraryCheckerProblem {
    url: Url,
    name: String,
}

fn recognise(url: &Url) -> Option<LibraryCheckerProblem> {
    let ["problem", name] = url.segments()[..] else {
        return None;
    };
    (matches!(url.site_name(), "judge.yosupo.jp" | "old.yosupo.jp") && is_name(name))
        .then(|| LibraryCheckerProblem { url: url.clone(), name: name.to_owned() })
}

impl JudgeProblem for LibraryCheckerProblem {
    fn id(&self) -> String {
        format!("{}/{}", JUDGE.name, self.name)
    }

    fn download(&self, accounts: &Accounts) -> Result<Option<Download>> {
        #[derive(Deserialize)]
        struct ApiProblem {
            title: String,
            time_limit: f64,
            testcases_version: String,
        }
        let account = accounts.open(JUDGE.name)?;
        let client = Client::new();
        let info: ApiProblem =
            client.get(&account.url_or(API)?.with_segments(&["problems", &self.name]))?.json()?;

        let examples = ["v4", "examples", &self.name, &info.testcases_version];
        let examples = account.url_or(STORAGE)?.with_segments(&examples);
        let mut samples = Vec::new();
        for number in 0..MAX_EXAMPLES {
            let file = |kind| {
                client.get(&examples.with_segments(&[kind, &format!("example_{number:02}.{kind}")]))
            };
            let input = file("in")?;
            // A bucket that cannot be listed says "forbidden" for a missing file.
            if matches!(input.status(), 403 | 404) {
                break;
            }
            samples.push(Sample { input: input.data()?, answer: file("out")?.data()? });
        }
        Ok(Some(Download {
            title: Some(text::line(&info.title)),
            time_limit: Duration::try_from_secs_f64(info.time_limit).ok(),
            memory_limit: Some(MEMORY_LIMIT),
            samples,
        }))
    }

    fn submit_method(&self, submission: &Submission, accounts: &Accounts) -> Result<SubmitMethod> {
        let account = accounts.open(JUDGE.name)?;
        let api = account.url_or(API)?;
        let language = submission.language(JUDGE.name, &[])?;
        let (client, user) = match account.get("token") {
            Some(token) => log_in(&account, &api, &token)?,
            None => (Client::new(), "anonymously".into()),
        };
        let target = format!("{} on Library Checker, {user}, in {language}", self.name);

        let mut form = json!({ "problem": self.name, "lang": language });
        let site = self.url.clone();
        Ok(SubmitMethod::Direct(PreparedSubmission::new(&target, move |source| {
            #[derive(Deserialize)]
            struct Receipt {
                id: u64,
            }
            // JSON can hold nothing but Unicode.
            let text = as_utf8(source).map_err(|line| {
                failed!(
                    "Library Checker takes only UTF-8, and line {line} of the bundle is not; save \
                     its source as UTF-8"
                )
            })?;
            form["source"] = text.into();
            let Receipt { id } =
                client.submit(&api.with_segments(&["submit"]), Body::json(&form))?.json()?;
            let status_url = api.with_segments(&["submissions", &id.to_string()]);
            let url = site.with_path(&format!("submission/{id}"));
            Ok(Poller::new(url, Duration::from_secs(1), move || {
                Ok(client.get(&status_url)?.json::<ApiSubmission>()?.status())
            }))
        })))
    }
}

/// The server takes a submission with a bad token as anonymous, so the token is tried first.
fn log_in(account: &Account, api: &Url, token: &str) -> Result<(Client, String)> {
    let client = Client::new().header("Authorization", &format!("Bearer {token}")).hiding(token);
    let response = client.get(&api.with_segments(&["auth", "current_user"]))?;
    let current: serde_json::Value = match response.status() {
        401 => serde_json::Value::Null,
        _ => response.json()?,
    };
    match current["user"]["name"].as_str() {
        Some(name) => Ok((client, format!("as {name}"))),
        None => Err(failed!(
            "Library Checker refused the token, which may have expired; renew it, or remove it to \
             submit anonymously: {}",
            account.places("token")
        )),
    }
}

#[derive(Deserialize)]
struct ApiSubmission {
    overview: Overview,
    compile_error: Option<String>,
    case_results: Option<Vec<ApiCase>>,
}

#[derive(Deserialize)]
struct Overview {
    status: String,
    /// In seconds; negative until a case has run.
    time: Option<f64>,
}

#[derive(Deserialize)]
struct ApiCase {
    case: String,
    status: String,
}

impl ApiSubmission {
    fn status(self) -> SubmissionStatus {
        let status = self.overview.status.as_str();
        let (verdict, name) = match status {
            "WJ" | "-" | "Fetching" => return SubmissionStatus::Pending("In the queue".into()),
            "Compiling" => return SubmissionStatus::Pending("Compiling".into()),
            _ if status.contains('/') => {
                return SubmissionStatus::Pending(format!("Running {status}"));
            }
            "AC" => (RemoteVerdict::Accepted, "Accepted"),
            "WA" => (RemoteVerdict::WrongAnswer, "Wrong answer"),
            "PE" => (RemoteVerdict::WrongAnswer, "Presentation error"),
            "TLE" => (RemoteVerdict::TimeLimit, "Time limit exceeded"),
            "MLE" => (RemoteVerdict::MemoryLimit, "Memory limit exceeded"),
            "RE" => (RemoteVerdict::RuntimeError, "Runtime error"),
            "CE" => (RemoteVerdict::CompileError, "Compile error"),
            "IE" | "ICE" | "ITLE" | "Fail" => (RemoteVerdict::JudgeError, status),
            _ => (RemoteVerdict::Unknown, status),
        };
        let failure = self.case_results.iter().flatten().find(|case| case.status == status);
        let compiler = self.compile_error.filter(|_| verdict == RemoteVerdict::CompileError);
        let compiler = BASE64_STANDARD.decode(compiler.unwrap_or_default());
        SubmissionStatus::Judged {
            verdict,
            details: vec![
                Some(name.to_owned()),
                failure
                    .filter(|_| verdict != RemoteVerdict::Accepted)
                    .map(|case| format!("case {}", case.case)),
                self.overview
                    .time
                    .filter(|&time| time > 0.0)
                    .map(|time| format!("{:.0} ms", time * 1000.0)),
            ],
            log: String::from_utf8_lossy(&compiler.unwrap_or_default()).into_owned(),
        }
    }
}
