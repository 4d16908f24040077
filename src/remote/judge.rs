//! What each file in `judges/` provides: a [`Judge`] constant, and a type for that judge's problems.

use super::account::Accounts;
use super::{Download, JudgeCompilers, Result, Submission, SubmitMethod};
use crate::model::{Bytes, Url};

/// Gives the problem at a URL, if the URL is this judge's. It must not use the network.
type Recognise = fn(&Url, &'static Accounts) -> Option<Box<dyn JudgeProblem>>;

/// What is true of a judge for all its problems. [`Judge::new`] has a default for most fields.
pub(super) struct Judge {
    /// Its name in `[judges.NAME]` and in `credentials.toml`.
    pub name: &'static str,
    pub recognise: Recognise,
    /// The problem's own URL, given the URL of a page with all of a contest's problems and a title.
    pub url_in_contest: fn(&Url, &str) -> Option<Url>,
    /// Finds a problem that has a title but no URL.
    pub find_by_title: fn(&str, &Accounts) -> Result<Option<FoundProblem>>,
    /// The keys of its table in `credentials.toml`.
    pub account_keys: &'static [&'static str],
    /// The variable in which other tools keep its token.
    pub token_variable: Option<&'static str>,
    /// Whether its table in `judge.toml` takes a `handle`, the user's public name.
    pub takes_handle: bool,
    /// The Rust edition that it compiles with.
    pub edition: Option<u16>,
    /// The largest source file.
    pub size_limit: Option<Bytes>,
    pub compilers: JudgeCompilers,
}

impl Judge {
    pub(super) const fn new(name: &'static str, recognise: Recognise) -> Self {
        Self {
            name,
            recognise,
            url_in_contest: |_, _| None,
            find_by_title: |_, _| Ok(None),
            account_keys: &[],
            token_variable: None,
            takes_handle: false,
            edition: None,
            size_limit: None,
            compilers: JudgeCompilers::UNKNOWN,
        }
    }
}

pub(super) struct FoundProblem {
    pub url: Url,
    pub problem: Box<dyn JudgeProblem>,
}

/// One problem on one judge. By default there are no samples, and the user submits in the browser.
pub(super) trait JudgeProblem: Send + Sync {
    /// The problem's ID, in any letter case. Each part must pass [`super::id::is_name`].
    fn id(&self) -> String;

    fn download(&self, _: &Accounts) -> Result<Option<Download>> {
        Ok(None)
    }

    /// The form for submitting by hand, if it is not on the problem's own page.
    fn form(&self) -> Option<Url> {
        None
    }

    fn submit_method(&self, _: &Submission, _: &Accounts) -> Result<SubmitMethod> {
        Ok(SubmitMethod::Browser)
    }
}
