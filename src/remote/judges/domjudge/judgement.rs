//! What the server says about a submission: its receipt, and then its judgement.

use std::time::SystemTime;

use serde::Deserialize;
use serde_json::Value;

use super::api::{self, ContestApi};
use crate::model::RemoteVerdict;
use crate::remote::http::Response;
use crate::remote::polling::SubmissionStatus;
use crate::remote::{Result, text};

pub(super) struct Receipt {
    id: String,
    /// The submission's number in the team's pages, which may differ from its ID in the API.
    pub number: String,
    is_late: bool,
}

impl Receipt {
    /// DOMjudge 7.3 replies with the ID alone, and later versions with the whole submission.
    pub(super) fn read(response: &Response, api: &ContestApi) -> Result<Self> {
        let word = |value: &Value| match value {
            Value::String(text) => Some(text.clone()),
            value => value.as_u64().map(|number| number.to_string()),
        };
        let mut submission: Value = response.json()?;
        let id = word(&submission["id"]).or(submission.as_u64().map(|id| id.to_string()));
        let id = id.ok_or_else(|| response.error())?;
        if !submission.is_object() {
            let found = api.request(&["submissions", &id]).and_then(|response| response.json());
            submission = found.unwrap_or_default();
        }
        let time = submission["time"].as_str().and_then(api::time);
        Ok(Self {
            number: word(&submission["submitid"]).unwrap_or(id.clone()),
            is_late: api.has_ended_by(time.unwrap_or_else(SystemTime::now)),
            id,
        })
    }
}

/// Versions of DOMjudge disagree on which ID the `submission_id` filter takes, so it is not used.
pub(super) fn status(api: &ContestApi, receipt: &Receipt) -> Result<SubmissionStatus> {
    #[derive(Deserialize)]
    struct ApiJudgement {
        submission_id: String,
        current: Option<bool>,
        judgement_type_id: Option<String>,
        simplified_judgement_type_id: Option<String>,
    }
    #[derive(Deserialize)]
    struct JudgementType {
        id: String,
        name: String,
        solved: bool,
    }

    let latest = (api.list::<ApiJudgement>("judgements")?.into_iter())
        .rfind(|judging| judging.submission_id == receipt.id && judging.current != Some(false));
    let Some(id) = latest
        .and_then(|judging| judging.judgement_type_id.or(judging.simplified_judgement_type_id))
    else {
        return Ok(match receipt.is_late {
            true => SubmissionStatus::Hidden(
                "too late: the contest had ended, so the submission does not count, and the server \
                 does not tell programs its verdict",
            ),
            false => SubmissionStatus::Pending("Waiting for the verdict".into()),
        });
    };
    // The verdict is known by now; the list only adds its name, or explains a site's own verdict.
    let kinds = api.list::<JudgementType>("judgement-types").unwrap_or_default();
    let kind = kinds.into_iter().find(|kind| kind.id == id);
    let verdict = match (id.as_str(), kind.as_ref().map(|kind| kind.solved)) {
        (_, Some(true)) | ("AC", None) => RemoteVerdict::Accepted,
        ("WA" | "NO" | "PE", _) => RemoteVerdict::WrongAnswer,
        ("TLE", _) => RemoteVerdict::TimeLimit,
        ("MLE", _) => RemoteVerdict::MemoryLimit,
        ("OLE", _) => RemoteVerdict::OutputLimit,
        ("RTE", _) => RemoteVerdict::RuntimeError,
        ("CE", _) => RemoteVerdict::CompileError,
        ("JE" | "IE", _) => RemoteVerdict::JudgeError,
        (_, Some(false)) => RemoteVerdict::Rejected,
        (_, None) => RemoteVerdict::Unknown,
    };
    Ok(SubmissionStatus::Judged {
        verdict,
        details: vec![Some(kind.map_or(id, |kind| text::sentence(&kind.name)))],
        log: String::new(),
    })
}
