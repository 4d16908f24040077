//! The request that carries a submission, and the choice of its language.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use super::api;
use crate::remote::http::Body;
use crate::remote::{Result, Submission, failed, zip_file};

pub struct Upload {
    pub problem: String,
    pub language: String,
    pub entry_point: Option<String>,
    pub file_name: String,
}

impl Upload {
    /// As DOMjudge's own client sends it.
    pub fn form(&self, source: &[u8]) -> Body {
        let mut fields = vec![("problem", &*self.problem), ("language", &self.language)];
        if let Some(entry_point) = &self.entry_point {
            fields.push(("entry_point", entry_point));
        }
        Body::upload(&fields, "code[]", &self.file_name, source)
    }

    /// As the Contest API defines it.
    pub fn standard(&self, source: &[u8]) -> Result<Body> {
        let zip =
            zip_file::pack(&[(&self.file_name, source)]).map_err(|error| failed!("{error}"))?;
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

#[derive(Deserialize)]
pub struct ApiLanguage {
    pub id: String,
    #[serde(default)]
    name: String,
    #[serde(default)]
    extensions: Vec<String>,
    pub entry_point_required: Option<bool>,
}

pub fn choose_language(
    languages: Vec<ApiLanguage>,
    submission: &Submission,
) -> Result<ApiLanguage> {
    let extension = submission.extension();
    let offered = api::choices(languages.iter().map(|language| &language.id));
    let fits = |language: &ApiLanguage| match submission.chosen_language() {
        Some(chosen) => language.id == chosen || language.name.eq_ignore_ascii_case(chosen),
        None => language.extensions.iter().any(|listed| listed == extension),
    };
    // Several languages may take the extension, as CPython and PyPy do.
    let is_preferred = |language: &ApiLanguage| {
        let names = format!("{} {}", language.id, language.name).to_lowercase();
        submission.default_language.is_some_and(|part| names.contains(part))
    };
    let best = languages.into_iter().filter(fits).min_by_key(|language| !is_preferred(language));
    best.ok_or_else(|| {
        failed!(
            "the contest has no language for .{extension} files, only {offered}; to use one of \
             these, set `languages.{extension}` under [judges.domjudge] in judge.toml"
        )
    })
}
