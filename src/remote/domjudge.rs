//! DOMjudge, and any other server of the ICPC Contest API: finding a problem and submitting to it.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::account::Account;
use super::contest_api::{self, Api};
use super::http::Body;
use super::page::{self, Site, is_name};
use super::ticket::Status;
use super::{Connection, Decision, Download, Result, Route, Rules, Submission, Ticket};
use super::{archive, elsewhere, failed, text};
use crate::model::Bytes;

pub(super) struct Problem {
    /// The web interface, which may be in a folder of its server.
    site: Url,
    api: Url,
    contest: Option<String>,
    /// The problem's ID or label.
    key: String,
    /// The label came from a title rather than a URL, so the rest of that title must match too.
    needs_title: bool,
}

pub(super) fn recognise(url: &Url) -> Option<Problem> {
    let segments = page::segments(url);
    let at = segments.iter().rposition(|segment| *segment == "problems")?;
    let key = *segments.get(at + 1).filter(|key| is_name(key))?;
    let under = |segments: &[&str]| page::with_path(url, &segments.join("/"));
    let (site, api, contest) = match segments[..at] {
        [ref site @ .., "team" | "public"] => {
            (under(site), page::below(&under(site), &["api"]), None)
        }
        [ref api @ .., "contests", contest] if is_name(contest) => {
            let site = match api {
                [site @ .., "api"] | [site @ .., "api", _] => site,
                _ if contest_api::is_named(&under(api)) => api,
                _ => return None,
            };
            (under(site), under(api), Some(contest.to_owned()))
        }
        _ => return None,
    };
    Some(Problem { site, api, contest, key: key.to_owned(), needs_title: false })
}

/// The problem on the user's own server with a title such as `A: Sum`, which is all that
/// Competitive Companion tells of a DOMjudge problem.
pub(super) fn titled(title: &str) -> Result<Option<(Url, Problem)>> {
    let Some((label, _)) = title.split_once(": ").filter(|parts| is_name(parts.0)) else {
        return Ok(None);
    };
    let Some(named) = contest_api::named_site(&Account::of("domjudge")?)? else { return Ok(None) };
    let segments = page::segments(&named);
    let site: Vec<&str> = segments.into_iter().take_while(|segment| *segment != "api").collect();
    let url = page::below(&page::with_path(&named, &site.join("/")), &["team", "problems", label]);
    Ok(recognise(&url).map(|problem| (url, Problem { needs_title: true, ..problem })))
}

impl Site for Problem {
    fn judge(&self) -> &str {
        "domjudge"
    }

    fn id(&self) -> String {
        let mut parts = vec![elsewhere::folder(&self.site)];
        parts.extend(page::segments(&self.site).into_iter().map(|folder| match folder {
            folder if is_name(folder) => folder.to_owned(),
            folder => elsewhere::slug(folder),
        }));
        parts.extend(self.contest.clone());
        format!("{}/{}", parts.join("/"), self.key)
    }

    /// As installed, DOMjudge gives rustc no `--edition`.
    fn rules(&self) -> Rules {
        Rules::new(2015, Bytes(256 << 10))
    }

    fn download(&self) -> Result<Option<Download>> {
        let api = Api::open(&self.site, &self.api, self.contest.as_deref(), false)?;
        let problem = self.find(&api, None)?;
        let zip = api.request("samples.zip")?;
        let is_ours =
            |name: &str| name.rsplit_once('/').is_some_and(|(folder, _)| folder == problem.label);
        Ok(Some(Download {
            samples: match zip.status() {
                404 => Vec::new(),
                _ => archive::samples(&zip.data()?, is_ours)?,
            },
            title: Some(text::line(&problem.name)),
            time_limit: problem
                .time_limit
                .and_then(|limit| Duration::try_from_secs_f64(limit).ok()),
            memory_limit: problem.memory_limit.and_then(|limit| limit.checked_mul(1 << 20)),
        }))
    }

    fn form(&self) -> Option<Url> {
        Some(page::below(&self.site, &["team", "submit"]))
    }

    fn route(&self, submission: &Submission) -> Result<Route> {
        let api = Api::open(&self.site, &self.api, self.contest.as_deref(), true)?;
        let problem = self.find(&api, submission.title)?;
        let language = choose_language(api.list("languages")?, submission)?;
        let target = format!(
            "{} ({}) of {}, in {}",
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
        Ok(Route::Direct(Connection::new(&target, move |source| {
            #[derive(Deserialize)]
            struct Receipt {
                id: String,
            }
            let body = if is_standard { upload.standard(source)? } else { upload.form(source) };
            let Receipt { id } = api.submit(body)?.json()?;
            let url = page::below(&site, &["team", "submission", &id]);
            Ok(Ticket::new(url, Duration::from_secs(1), move || status(&api, &id)))
        })))
    }
}

struct Upload {
    problem: String,
    language: String,
    entry_point: Option<String>,
    file_name: String,
}

impl Upload {
    /// As DOMjudge's own client sends it.
    fn form(&self, source: &str) -> Body {
        let mut fields = vec![("problem", &*self.problem), ("language", &self.language)];
        fields.extend(self.entry_point.as_deref().map(|name| ("entry_point", name)));
        Body::upload(&fields, "code[]", &self.file_name, source)
    }

    /// As the Contest API defines it.
    fn standard(&self, source: &str) -> Result<Body> {
        let zip =
            archive::pack(&[(&self.file_name, source)]).map_err(|error| failed!("{error}"))?;
        let mut submission = json!({
            "problem_id": self.problem,
            "language_id": self.language,
            "files": [{ "data": BASE64_STANDARD.encode(zip) }],
        });
        if let Some(entry_point) = &self.entry_point {
            submission["entry_point"] = entry_point.as_str().into();
        }
        Ok(Body::json(&submission))
    }
}

#[derive(Clone, Deserialize)]
struct Listed {
    id: String,
    label: String,
    #[serde(default)]
    name: String,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
}

impl Problem {
    /// DOMjudge's pages use a number that its API may not show, so the title is tried too, in the
    /// form that Competitive Companion gives it.
    fn find(&self, api: &Api, title: Option<&str>) -> Result<Listed> {
        let problems: Vec<Listed> = api.list("problems")?;
        let find = |is_it: &dyn Fn(&Listed) -> bool| problems.iter().find(|problem| is_it(problem));
        let by_key = find(&|problem| problem.id == self.key)
            .or_else(|| find(&|problem| problem.label.eq_ignore_ascii_case(&self.key)));
        let found = by_key.filter(|_| !self.needs_title).or_else(|| {
            find(&|problem| title == Some(&format!("{}: {}", problem.label, problem.name)))
        });
        let sought = text::line(title.filter(|_| self.needs_title).unwrap_or(&self.key));
        found.cloned().ok_or_else(|| match problems.first() {
            None => failed!("{} shows no problems; has it started?", api.description),
            Some(first) => failed!(
                "{} has no problem `{sought}`; give its label ({}) in the `url` of problem.toml, as in {}",
                api.description,
                contest_api::choices(problems.iter().map(|problem| &problem.label)),
                page::below(&self.site, &["team", "problems", &first.label]),
            ),
        })
    }
}

#[derive(Deserialize)]
struct Language {
    id: String,
    #[serde(default)]
    name: String,
    #[serde(default)]
    extensions: Vec<String>,
    entry_point_required: Option<bool>,
}

fn choose_language(languages: Vec<Language>, submission: &Submission) -> Result<Language> {
    let extension = submission.extension();
    let offered = contest_api::choices(languages.iter().map(|language| &language.id));
    let fits = |language: &Language| match submission.chosen_language() {
        Some(chosen) => language.id == chosen || language.name.eq_ignore_ascii_case(chosen),
        None => language.extensions.iter().any(|listed| listed == extension),
    };
    languages.into_iter().find(fits).ok_or_else(|| {
        failed!(
            "the contest has no language for .{extension} files, only {offered}; to use one of \
             these, set `languages.{extension}` under [judges.domjudge] in judge.toml"
        )
    })
}

/// Versions of DOMjudge disagree on which ID the `submission_id` filter takes, so it is not used.
fn status(api: &Api, submission: &str) -> Result<Status> {
    #[derive(Deserialize)]
    struct Judging {
        submission_id: String,
        current: Option<bool>,
        judgement_type_id: Option<String>,
        simplified_judgement_type_id: Option<String>,
    }
    #[derive(Deserialize)]
    struct Kind {
        id: String,
        name: String,
        solved: bool,
    }

    let latest = (api.list::<Judging>("judgements")?.into_iter())
        .rfind(|judging| judging.submission_id == submission && judging.current != Some(false));
    let Some(id) = latest
        .and_then(|judging| judging.judgement_type_id.or(judging.simplified_judgement_type_id))
    else {
        return Ok(Status::Pending("Waiting for the verdict".into()));
    };
    // The verdict is known by now; the list only adds its name, or explains a site's own verdict.
    let kinds = api.list::<Kind>("judgement-types").unwrap_or_default();
    let kind = kinds.into_iter().find(|kind| kind.id == id);
    let decision = match (id.as_str(), kind.as_ref().map(|kind| kind.solved)) {
        (_, Some(true)) | ("AC", None) => Decision::Accepted,
        ("WA" | "NO" | "PE", _) => Decision::WrongAnswer,
        ("TLE", _) => Decision::TimeLimit,
        ("MLE", _) => Decision::MemoryLimit,
        ("OLE", _) => Decision::OutputLimit,
        ("RTE", _) => Decision::RuntimeError,
        ("CE", _) => Decision::CompileError,
        ("JE" | "IE", _) => Decision::JudgeError,
        (_, Some(false)) => Decision::Rejected,
        (_, None) => Decision::Unknown,
    };
    Ok(Status::Judged {
        decision,
        facts: vec![Some(kind.map_or(id, |kind| text::sentence(&kind.name)))],
        log: String::new(),
    })
}
