//! CSES, through the API of its official command-line client.

use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use crate::model::{Bytes, RemoteVerdict, Url, encode_form};
use crate::remote::account::{self, Account, Accounts};
use crate::remote::http::{Body, Client};
use crate::remote::id::is_name;
use crate::remote::judge::{Judge, JudgeProblem};
use crate::remote::polling::SubmissionStatus;
use crate::remote::{Download, JudgeCompilers, Poller, PreparedSubmission, Result, Sample};
use crate::remote::{Submission, SubmitMethod, failed, text};

pub const JUDGE: Judge = Judge {
    account_keys: &["token", "url"],
    edition: Some(2021),
    size_limit: Some(Bytes(128 << 10)),
    compilers: JudgeCompilers::USUAL,
    ..Judge::new("cses", |url, _| Some(Box::new(recognise(url)?)))
};

const SITE: &str = "https://cses.fi";
const TOKEN_HEADER: &str = "X-Auth-Token";
const APPROVAL_TIMEOUT: Duration = Duration::from_secs(5 * 60);

#[derive(Clone)]
struct CsesProblem {
    url: Url,
    /// A course's name, such as `problemset`, or a contest's number.
    scope: String,
    name: String,
}

fn recognise(url: &Url) -> Option<CsesProblem> {
    let [scope, "task" | "submit" | "view", name] = url.segments()[..] else {
        return None;
    };
    (url.site_name() == "cses.fi" && is_name(scope) && is_name(name)).then(|| CsesProblem {
        url: url.clone(),
        scope: scope.to_owned(),
        name: name.to_owned(),
    })
}

impl JudgeProblem for CsesProblem {
    fn id(&self) -> String {
        match self.scope.as_str() {
            "problemset" => format!("cses/{}", self.name),
            contest if self.is_in_contest() => format!("cses/contest-{contest}/{}", self.name),
            course => format!("cses/{course}/{}", self.name),
        }
    }

    fn download(&self, accounts: &Accounts) -> Result<Option<Download>> {
        #[derive(Deserialize)]
        struct Statement {
            name: String,
            time_limit: Option<u64>,
            memory_limit: Option<u64>,
        }
        #[derive(Deserialize)]
        struct Samples {
            test_cases: Vec<EncodedSample>,
        }
        #[derive(Deserialize)]
        struct EncodedSample {
            input: String,
            output: String,
        }

        let account = accounts.open(JUDGE.name)?;
        let site = account.url_or(SITE)?;
        // The problem set is public, so a missing or stale token is no reason to stop.
        let client = logged_in(&account, &site)?.map_or_else(Client::new, |login| login.client);
        let statement: Statement = client.get(&self.task_endpoint(&site, "statement"))?.json()?;
        let samples: Samples = client.get(&self.task_endpoint(&site, "samples"))?.json()?;
        let decode =
            |text| BASE64_STANDARD.decode(text).map_err(|_| failed!("CSES sent a damaged sample"));
        let samples = samples.test_cases.into_iter().map(|sample| {
            Ok(Sample { input: decode(sample.input)?, answer: decode(sample.output)? })
        });
        Ok(Some(Download {
            title: Some(text::line(&statement.name)),
            time_limit: statement.time_limit.map(Duration::from_millis),
            memory_limit: statement.memory_limit.and_then(|limit| limit.checked_mul(1 << 20)),
            samples: samples.collect::<Result<_>>()?,
        }))
    }

    fn form(&self) -> Option<Url> {
        Some(self.url.with_path(&format!("{}/submit/{}/", self.scope, self.name)))
    }

    fn submit_method(&self, submission: &Submission, accounts: &Accounts) -> Result<SubmitMethod> {
        let account = accounts.open(JUDGE.name)?;
        let site = account.url_or(SITE)?;
        let Login { client, username } = match (logged_in(&account, &site)?, submission.approve) {
            (Some(login), _) => login,
            (None, Some(approve)) => log_in(&account, &site, approve)?,
            (None, None) => {
                return Err(failed!(
                    "no token that CSES accepts; submit from a terminal to log in, or set {}",
                    account.places("token")
                ));
            }
        };
        // Without a name, the server goes by the file's extension.
        let language = submission.chosen_language().or(submission.default_language);
        let (name, option) = match language.and_then(|language| language.split_once('/')) {
            Some((name, option)) => (Some(name), Some(option)),
            None => (language, None),
        };
        let mut form = json!({ "language": { "name": name, "option": option }, "filename": submission.file_name });
        let mut target = format!("task {} of {} on CSES, as {username}", self.name, self.scope);
        if let Some(language) = language {
            target += &format!(", in {language}");
        }

        let task = self.clone();
        Ok(SubmitMethod::Direct(PreparedSubmission::new(&target, move |source| {
            form["content"] = BASE64_STANDARD.encode(source).into();
            let response =
                client.submit(&task.task_endpoint(&site, "submissions"), Body::json(&form))?;
            let id = response.json::<ApiSubmission>()?.id.to_string();
            let status_url =
                task.endpoint(&site, "submissions").with_segments(&[&id]).with_query("poll=true");
            let url = site.with_segments(&[&task.scope, "result", &id, ""]);
            Ok(Poller::new(url, Duration::from_millis(250), move || {
                Ok(client.get(&status_url)?.json::<ApiSubmission>()?.status())
            }))
        })))
    }
}

impl CsesProblem {
    fn is_in_contest(&self) -> bool {
        self.scope.parse::<u64>().is_ok()
    }

    fn endpoint(&self, site: &Url, name: &str) -> Url {
        let kind = if self.is_in_contest() { "contests" } else { "courses" };
        site.with_segments(&["api", kind, &self.scope, name])
    }

    fn task_endpoint(&self, site: &Url, name: &str) -> Url {
        self.endpoint(site, name).with_query(&encode_form(&[("task", &self.name)]))
    }
}

/// A client that CSES accepts.
struct Login {
    client: Client,
    username: String,
}

/// Tries our own token, then the official client's.
fn logged_in(account: &Account, site: &Url) -> Result<Option<Login>> {
    let official = account::read(&account::files()?.cses_cli)?;
    let official: serde_json::Value =
        serde_json::from_str(&official.unwrap_or_default()).unwrap_or_default();
    let tokens = [account.get("token"), official["token"].as_str().map(str::to_owned)];
    let logins = tokens.iter().flatten().map(|token| try_token(site, token));
    logins.filter_map(Result::transpose).next().transpose()
}

fn try_token(site: &Url, token: &str) -> Result<Option<Login>> {
    #[derive(Deserialize)]
    struct ApiUser {
        username: String,
    }
    let client = Client::new().header(TOKEN_HEADER, token);
    let response = client.get(&site.with_segments(&["api", "login"]))?;
    match response.status() {
        401 => Ok(None),
        _ => Ok(Some(Login { client, username: response.json::<ApiUser>()?.username })),
    }
}

/// Asks for a new token, waits until the user approves it in a browser, and stores it.
fn log_in(account: &Account, site: &Url, approve: &dyn Fn(&str)) -> Result<Login> {
    #[derive(Deserialize)]
    struct PendingLogin {
        #[serde(rename = "X-Auth-Token")]
        token: String,
        authentication_url: String,
    }
    let offer: PendingLogin =
        Client::new().post(&site.with_segments(&["api", "login"]), Body::form(&[]))?.json()?;
    let page = account::address(&offer.authentication_url, "the reply from CSES")?;
    approve(&page.to_string());
    let deadline = Instant::now() + APPROVAL_TIMEOUT;
    while Instant::now() < deadline {
        if let Some(login) = try_token(site, &offer.token)? {
            account.save("token", &offer.token)?;
            return Ok(login);
        }
        thread::sleep(Duration::from_secs(1));
    }
    Err(failed!("the login to CSES was not approved in time; submit again"))
}

#[derive(Deserialize)]
struct ApiSubmission {
    id: u64,
    status: String,
    pending: bool,
    test_progress: Option<TestProgress>,
    result: Option<String>,
    score: Option<i64>,
    tests: Option<Vec<ApiTest>>,
    test_report: Option<String>,
    compiler: Option<String>,
}

#[derive(Deserialize)]
struct TestProgress {
    finished_tests: u32,
    total_tests: u32,
}

#[derive(Deserialize)]
struct ApiTest {
    number: u32,
    verdict: String,
    time: Option<u64>,
}

impl ApiSubmission {
    fn status(self) -> SubmissionStatus {
        if self.pending {
            return SubmissionStatus::Pending(match self.test_progress {
                Some(tests) => {
                    format!("Running, {} of {} tests done", tests.finished_tests, tests.total_tests)
                }
                None => text::sentence(&self.status),
            });
        }
        let tests = self.tests.unwrap_or_default();
        let failure = tests.iter().find(|test| test.verdict != "ACCEPTED");
        // A contest may give only a score, and a compile error only a status.
        let code = match (&self.result, failure) {
            (Some(result), _) => result,
            (None, Some(test)) => &test.verdict,
            (None, None) if !tests.is_empty() => "ACCEPTED",
            (None, None) => &self.status,
        };
        let verdict = match code {
            "ACCEPTED" => RemoteVerdict::Accepted,
            "WRONG ANSWER" => RemoteVerdict::WrongAnswer,
            "TIME LIMIT EXCEEDED" => RemoteVerdict::TimeLimit,
            "MEMORY LIMIT EXCEEDED" => RemoteVerdict::MemoryLimit,
            "OUTPUT LIMIT EXCEEDED" => RemoteVerdict::OutputLimit,
            "RUNTIME ERROR" => RemoteVerdict::RuntimeError,
            "COMPILE ERROR" => RemoteVerdict::CompileError,
            "TEST FAILED" | "INVALID LANGUAGE" => RemoteVerdict::Rejected,
            _ => RemoteVerdict::Unknown,
        };
        let advice = (code == "INVALID LANGUAGE").then(|| {
            "Name the language under [judges.cses] in judge.toml, as in languages.py = \"Python3\".\n\
             Then submit again with --force."
                .to_owned()
        });
        let compiler = self.compiler.filter(|_| verdict == RemoteVerdict::CompileError);
        SubmissionStatus::Judged {
            verdict,
            details: vec![
                Some(text::sentence(code)),
                failure.map(|test| format!("test {} of {}", test.number, tests.len())),
                self.score.map(|score| format!("score {score}")),
                tests.iter().filter_map(|test| test.time).max().map(|time| format!("{time} ms")),
            ],
            log: compiler.or(self.test_report).or(advice).unwrap_or_default(),
        }
    }
}
