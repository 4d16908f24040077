//! DOMjudge, and any other server of the ICPC Contest API: finding a problem and submitting to it.

mod api;
mod judgement;
mod lookup;
mod upload;

use std::time::{Duration, SystemTime};

use crate::model::{Bytes, Url};
use crate::remote::account::Accounts;
use crate::remote::id::{is_name, server_folder, slug};
use crate::remote::judge::{FoundProblem, Judge, JudgeProblem};
use crate::remote::{Download, JavaClass, JudgeCompilers, Poller, PreparedSubmission, Result};
use crate::remote::{Submission, SubmitMethod, failed, text, zip_file};
use api::ContestApi;
use judgement::Receipt;
use lookup::{ApiProblem, KeyKind};
use upload::{Upload, choose_language};

pub const JUDGE: Judge = Judge {
    find_by_title,
    account_keys: &["url", "username", "password"],
    // As installed, DOMjudge gives rustc no `--edition`.
    edition: Some(2015),
    size_limit: Some(Bytes(256 << 10)),
    // Each contest writes its own commands, so its macros are not known.
    compilers: JudgeCompilers {
        c_macros: None,
        java_class: JavaClass::OfFile,
        ..JudgeCompilers::USUAL
    },
    ..Judge::new(api::ACCOUNT, |url, accounts| Some(Box::new(recognise(url, accounts)?)))
};

struct DomjudgeProblem {
    /// The web interface, which may be in a folder of its server.
    site: Url,
    api: Url,
    contest: Option<String>,
    key: String,
    kind: KeyKind,
}

fn recognise(url: &Url, accounts: &Accounts) -> Option<DomjudgeProblem> {
    let segments = url.segments();
    let at = segments.iter().rposition(|segment| *segment == "problems")?;
    let key = *segments.get(at + 1).filter(|key| is_name(key))?;
    let under = |segments: &[&str]| url.with_path(&segments.join("/"));
    let (site, api, contest) = match segments[..at] {
        [ref site @ .., "team" | "public"] => {
            (under(site), under(site).with_segments(&["api"]), None)
        }
        [ref api @ .., "contests", contest] if is_name(contest) => {
            let site = match api {
                [site @ .., "api"] | [site @ .., "api", _] => site,
                _ if api::is_named(accounts, &under(api)) => api,
                _ => return None,
            };
            (under(site), under(api), Some(contest.to_owned()))
        }
        _ => return None,
    };
    let kind = match segments.get(at + 2) {
        _ if contest.is_some() => KeyKind::Id,
        Some(&"text" | &"statement") if key.parse::<u64>().is_ok() => KeyKind::Number,
        _ => KeyKind::Label,
    };
    Some(DomjudgeProblem { site, api, contest, key: key.to_owned(), kind })
}

/// The problem on the user's own server with a title such as `A: Sum`, which is all that
/// Competitive Companion tells of a DOMjudge problem.
fn find_by_title(title: &str, accounts: &Accounts) -> Result<Option<FoundProblem>> {
    let Some(label) = lookup::label_in(title) else {
        return Ok(None);
    };
    let Some(named) = api::named_site(&accounts.open(JUDGE.name)?)? else { return Ok(None) };
    let segments = named.segments();
    let site: Vec<&str> = segments.into_iter().take_while(|segment| *segment != "api").collect();
    let url = named.with_path(&site.join("/")).with_segments(&["team", "problems", label]);
    let Some(problem) = recognise(&url, accounts) else { return Ok(None) };
    let problem = Box::new(DomjudgeProblem { kind: KeyKind::Title, ..problem });
    Ok(Some(FoundProblem { url, problem }))
}

impl JudgeProblem for DomjudgeProblem {
    fn id(&self) -> String {
        let mut parts = vec![server_folder(&self.site)];
        parts.extend(self.site.segments().into_iter().map(|folder| match folder {
            folder if is_name(folder) => folder.to_owned(),
            folder => slug(folder),
        }));
        parts.extend(self.contest.clone());
        format!("{}/{}", parts.join("/"), self.key)
    }

    fn download(&self, accounts: &Accounts) -> Result<Option<Download>> {
        let api =
            ContestApi::open(accounts, &self.site, &self.api, self.contest.as_deref(), false)?;
        let problem = self.find(&api, None)?;
        let zip = api.request(&["samples.zip"])?;
        let is_ours =
            |name: &str| name.rsplit_once('/').is_some_and(|(folder, _)| folder == problem.label);
        Ok(Some(Download {
            samples: match zip.status() {
                404 => Vec::new(),
                _ => zip_file::samples(&zip.data()?, is_ours)?,
            },
            title: Some(text::line(&problem.name)),
            time_limit: problem
                .time_limit
                .and_then(|limit| Duration::try_from_secs_f64(limit).ok()),
            memory_limit: problem.memory_limit.and_then(|limit| limit.checked_mul(1 << 20)),
        }))
    }

    fn form(&self) -> Option<Url> {
        Some(self.site.with_segments(&["team", "submit"]))
    }

    fn submit_method(&self, submission: &Submission, accounts: &Accounts) -> Result<SubmitMethod> {
        let api = ContestApi::open(accounts, &self.site, &self.api, self.contest.as_deref(), true)?;
        let problem = self.find(&api, submission.title)?;
        let language = choose_language(api.list("languages")?, submission)?;
        let ended = if api.has_ended_by(SystemTime::now()) { ", which has ended" } else { "" };
        let target = format!(
            "{} ({}) of {}{ended}, in {}",
            problem.label, problem.name, api.description, language.id
        );

        let entry_point = language.entry_point_required.unwrap_or_default();
        let upload = Upload {
            problem: problem.id,
            language: language.id,
            entry_point: entry_point.then(|| submission.entry_point()),
            file_name: submission.file_name.to_owned(),
        };
        // Only the standard's URLs name a contest; the others are DOMjudge's own pages.
        let (site, is_standard) = (self.site.clone(), self.contest.is_some());
        Ok(SubmitMethod::Direct(PreparedSubmission::new(&target, move |source| {
            let body = if is_standard { upload.standard(source)? } else { upload.form(source) };
            let receipt = Receipt::read(&api.submit(body)?, &api)?;
            let url = site.with_segments(&["team", "submission", &receipt.number]);
            Ok(Poller::new(url, Duration::from_secs(1), move || judgement::status(&api, &receipt)))
        })))
    }
}

impl DomjudgeProblem {
    fn find(&self, api: &ContestApi, title: Option<&str>) -> Result<ApiProblem> {
        let problems: Vec<ApiProblem> = api.list("problems")?;
        let (contest, key) = (&api.description, &self.key);
        let Some(first) = problems.first() else {
            return Err(failed!("{contest} shows no problems; has it started?"));
        };
        if let Some(found) = lookup::find(&problems, self.kind, key, title) {
            return Ok(found.clone());
        }
        let url = self.site.with_segments(&["team", "problems", &first.label]);
        let labels = api::choices(problems.iter().map(|problem| &problem.label));
        let mut advice =
            format!("give its label ({labels}) in the `url` of problem.toml, as in {url}");
        let reason = match (self.kind, title) {
            (KeyKind::Number | KeyKind::Title, Some(title)) => {
                format!("has no problem `{}`", text::line(title))
            }
            (KeyKind::Number, None) => format!("does not say which problem its page {key} shows"),
            _ => match problems.iter().find(|problem| problem.label.eq_ignore_ascii_case(key)) {
                Some(ApiProblem { label, name, .. }) => {
                    let title = text::line(&format!("{label}: {name}"));
                    advice =
                        format!("give its label and name in problem.toml, as in title = {title:?}");
                    format!("has one problem with the label {key}, and another with the ID {key}")
                }
                None => format!("has no problem `{key}`"),
            },
        };
        Err(failed!("{contest} {reason}; {advice}"))
    }
}
