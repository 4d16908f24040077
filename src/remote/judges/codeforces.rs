//! Codeforces: a person submits in the browser, and the public API tells the verdict.

use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::model::{Bytes, RemoteVerdict, Url, encode_form};
use crate::remote::account::Accounts;
use crate::remote::http::Client;
use crate::remote::id::is_name;
use crate::remote::judge::{Judge, JudgeProblem};
use crate::remote::polling::SubmissionStatus;
use crate::remote::{JudgeCompilers, Poller, Result, Submission, SubmitMethod, failed, text};

pub const JUDGE: Judge = Judge {
    url_in_contest,
    account_keys: &["url"],
    takes_handle: true,
    // The form offers both 2021 and 2024; this is the edition that the bundle is tested with.
    edition: Some(2021),
    size_limit: Some(Bytes(64 << 10)),
    // As contestants and their tools report it.
    compilers: JudgeCompilers { has_rust_cfg: true, ..JudgeCompilers::USUAL },
    ..Judge::new("codeforces", |url, _| Some(Box::new(recognise(url)?)))
};

/// The site and its mirrors.
const DOMAINS: [&str; 4] = ["codeforces.com", "codeforces.net", "codeforces.ml", "codeforc.es"];

/// The API allows one call in this time.
const CALL_INTERVAL: Duration = Duration::from_secs(2);

/// The contest number in the URLs of acm.sgu.ru's archive, which the API gives no contest.
const ARCHIVE_CONTEST: u64 = 99999;

#[derive(Clone)]
struct CodeforcesProblem {
    contest: u64,
    index: String,
    form: Url,
}

fn is_codeforces(url: &Url) -> bool {
    DOMAINS.iter().any(|domain| url.is_on(domain))
}

/// A problem's own page, if `url` is the page with all the statements of its contest. There only a
/// title such as `A. Sum` tells them apart.
fn url_in_contest(url: &Url, title: &str) -> Option<Url> {
    let [ref contest @ .., "problems"] = url.segments()[..] else { return None };
    let index = title.trim().split_once(". ")?.0;
    let own = url.with_path(&format!("{}/problem/{index}", contest.join("/")));
    (is_name(index) && recognise(&own).is_some()).then_some(own)
}

fn recognise(url: &Url) -> Option<CodeforcesProblem> {
    if !is_codeforces(url) {
        return None;
    }
    let segments = url.segments();
    let (contest, index, form) = match segments[..] {
        ["problemset", "gymProblem", contest, index] => {
            (contest, index, format!("gym/{contest}/submit"))
        }
        [ref set @ .., "problem", contest, index] => {
            (contest, index, format!("{}/submit/{contest}", set.join("/")))
        }
        [ref place @ .., contest, "problem", index] => {
            (contest, index, format!("{}/{contest}/submit", place.join("/")))
        }
        _ => return None,
    };
    let index = Some(index.to_ascii_uppercase()).filter(|index| is_name(index))?;
    Some(CodeforcesProblem {
        contest: contest.parse().ok()?,
        form: url.with_path(&format!("{form}/{index}")),
        index,
    })
}

impl JudgeProblem for CodeforcesProblem {
    fn id(&self) -> String {
        format!("codeforces/{}/{}", self.contest, self.index)
    }

    fn form(&self) -> Option<Url> {
        Some(self.form.clone())
    }

    fn submit_method(&self, submission: &Submission, accounts: &Accounts) -> Result<SubmitMethod> {
        let Some(handle) = submission.handle.map(str::to_owned) else {
            return Ok(SubmitMethod::BrowserWithHint(
                "to follow the verdict here, set `handle` under [judges.codeforces] in judge.toml",
            ));
        };
        let site = accounts.open(JUDGE.name)?.url_or("https://codeforces.com")?;
        let problem = self.clone();
        Ok(SubmitMethod::BrowserThenPoll(Box::new(move || {
            problem.start_polling(&site, handle.trim())
        })))
    }
}

impl CodeforcesProblem {
    fn start_polling(self, site: &Url, handle: &str) -> Result<Poller> {
        let query = encode_form(&[("handle", handle), ("from", "1"), ("count", "20")]);
        let api = site.with_segments(&["api", "user.status"]).with_query(&query);
        let newest_before = latest_submissions(&api)?.iter().map(|entry| entry.id).max();
        let mut last_call = Instant::now();

        let list = site.with_segments(&["submissions", handle]);
        Ok(Poller::new(list, Duration::ZERO, move || {
            thread::sleep(CALL_INTERVAL.saturating_sub(last_call.elapsed()));
            let entries = latest_submissions(&api);
            last_call = Instant::now();
            let ours = entries?.into_iter().filter(|entry| {
                Some(entry.id) > newest_before
                    && entry.problem.contest_id.unwrap_or(ARCHIVE_CONTEST) == self.contest
                    && entry.problem.index.eq_ignore_ascii_case(&self.index)
            });
            Ok(match ours.min_by_key(|entry| entry.id) {
                Some(entry) => entry.status(),
                None => {
                    SubmissionStatus::Pending("Waiting for you to submit in the browser".into())
                }
            })
        }))
    }
}

fn latest_submissions(api: &Url) -> Result<Vec<ApiSubmission>> {
    #[derive(Deserialize)]
    struct ApiResult {
        result: Vec<ApiSubmission>,
    }
    let response = Client::new().get(api)?;
    if response.message().starts_with("handle:") {
        return Err(failed!("{}; check [judges.codeforces] in judge.toml", response.message()));
    }
    Ok(response.json::<ApiResult>()?.result)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ApiSubmission {
    id: u64,
    problem: ApiProblem,
    verdict: Option<String>,
    testset: Option<String>,
    #[serde(default)]
    passed_test_count: u32,
    #[serde(default)]
    time_consumed_millis: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ApiProblem {
    contest_id: Option<u64>,
    index: String,
}

impl ApiSubmission {
    fn status(&self) -> SubmissionStatus {
        let on_pretests = self.testset.as_deref() == Some("PRETESTS");
        let kind = if on_pretests { "pretest" } else { "test" };
        let test = format!("{kind} {}", self.passed_test_count.saturating_add(1));
        let code = self.verdict.as_deref().unwrap_or("SUBMITTED");
        let on_test = format!("{} on {test}", text::sentence(code));
        let (verdict, name) = match code {
            "SUBMITTED" => return SubmissionStatus::Pending("In the queue".into()),
            "TESTING" => return SubmissionStatus::Pending(format!("Running {test}")),
            "OK" if on_pretests => (RemoteVerdict::Accepted, "Pretests passed".into()),
            "OK" => (RemoteVerdict::Accepted, "Accepted".into()),
            "WRONG_ANSWER" | "PRESENTATION_ERROR" => (RemoteVerdict::WrongAnswer, on_test),
            "TIME_LIMIT_EXCEEDED" | "IDLENESS_LIMIT_EXCEEDED" => {
                (RemoteVerdict::TimeLimit, on_test)
            }
            "MEMORY_LIMIT_EXCEEDED" => (RemoteVerdict::MemoryLimit, on_test),
            "RUNTIME_ERROR" | "SECURITY_VIOLATED" => (RemoteVerdict::RuntimeError, on_test),
            "COMPILATION_ERROR" => (RemoteVerdict::CompileError, text::sentence(code)),
            "PARTIAL" | "CHALLENGED" | "SKIPPED" | "REJECTED" => {
                (RemoteVerdict::Rejected, text::sentence(code))
            }
            "FAILED" | "CRASHED" | "INPUT_PREPARATION_CRASHED" => {
                (RemoteVerdict::JudgeError, text::sentence(code))
            }
            _ => (RemoteVerdict::Unknown, code.to_owned()),
        };
        let time = format!("{} ms", self.time_consumed_millis);
        SubmissionStatus::Judged {
            verdict,
            details: vec![Some(name), (verdict != RemoteVerdict::CompileError).then_some(time)],
            log: String::new(),
        }
    }
}
