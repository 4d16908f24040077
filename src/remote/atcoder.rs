//! AtCoder, whose login and form are behind a bot check, so a person submits in the browser.

use super::problem::{JudgeProblem, is_name};
use super::{JudgeCompilers, SourceRules};
use crate::model::{Bytes, Url, encode_form};

pub(super) struct AtCoderProblem {
    url: Url,
    contest: String,
    name: String,
}

pub(super) fn recognise(url: &Url) -> Option<AtCoderProblem> {
    let ["contests", contest, "tasks", name, ..] = url.segments()[..] else {
        return None;
    };
    (url.is_on("atcoder.jp") && is_name(contest) && is_name(name)).then(|| AtCoderProblem {
        url: url.clone(),
        contest: contest.to_owned(),
        name: name.to_owned(),
    })
}

impl JudgeProblem for AtCoderProblem {
    fn judge(&self) -> &str {
        "atcoder"
    }

    /// A task that came from another contest keeps its whole name, since its letter may be taken.
    fn id(&self) -> String {
        let prefix = format!("{}_", self.contest.replace('-', "_"));
        let letter = self.name.strip_prefix(&prefix).filter(|rest| is_name(rest));
        format!("atcoder/{}/{}", self.contest, letter.unwrap_or(&self.name))
    }

    fn rules(&self) -> SourceRules {
        SourceRules {
            crates: JudgeCompilers::ATCODER.crates().map(|(name, _)| name.into()).collect(),
            ..SourceRules::new(2024, Bytes(512 << 10))
        }
    }

    fn form(&self) -> Option<Url> {
        let form = self.url.with_path(&format!("contests/{}/submit", self.contest));
        Some(form.with_query(&encode_form(&[("taskScreenName", &self.name)])))
    }
}
