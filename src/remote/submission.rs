//! What is about to be submitted, and the ways in which it can reach a judge.

use std::collections::BTreeMap;

use super::{Poller, Result, failed, text};

/// What is about to be submitted, known before the source is.
pub struct Submission<'a> {
    /// The name that the judge sees, such as `main.rs`.
    pub file_name: &'a str,
    /// The problem's title, for a judge whose URLs do not always identify a problem.
    pub title: Option<&'a str>,
    /// Our name for the language, such as `pypy`.
    pub language: &'a str,
    /// The user's choice of the judge's name for a language, by our name or by file extension.
    pub languages: &'a BTreeMap<String, String>,
    /// The judge's name for the language, if `languages.toml` gives one.
    pub default_language: Option<&'a str>,
    /// The user's public name on the judge.
    pub handle: Option<&'a str>,
    /// Sends the user to a web page to approve a login; `None` if there is no user to ask.
    pub approve: Option<&'a dyn Fn(&str)>,
}

impl Submission<'_> {
    pub(super) fn extension(&self) -> &str {
        self.file_name.rsplit_once('.').map_or("", |parts| parts.1)
    }

    /// The judge's name for the language, if the user has chosen one.
    pub(super) fn chosen_language(&self) -> Option<&str> {
        let chosen = self.languages.get(self.language).or(self.languages.get(self.extension()));
        chosen.map(String::as_str)
    }

    /// The user's choice of language, or else the default. `others` has the extension and the
    /// judge's name of some languages that are not built in.
    pub(super) fn language(&self, judge: &str, others: &[(&str, &str)]) -> Result<String> {
        let extension = self.extension();
        let other = others.iter().find(|(own, _)| *own == extension).map(|(_, name)| *name);
        let language = self.chosen_language().or(self.default_language).or(other);
        language.map(str::to_owned).ok_or_else(|| {
            failed!(
                "which language is a .{extension} file? Give the judge's name for it in \
                 judge.toml: `languages.{extension} = \"NAME\"` under [judges.{judge}]"
            )
        })
    }

    /// The class that the Java virtual machine starts, and the file itself for other languages.
    pub(super) fn entry_point(&self) -> String {
        match self.file_name.rsplit_once('.') {
            Some((class, "java" | "scala")) => class.to_owned(),
            Some((stem, "kt")) => match stem.split_at_checked(1) {
                Some((first, rest)) => format!("{}{rest}Kt", first.to_uppercase()),
                None => format!("{stem}Kt"),
            },
            _ => self.file_name.to_owned(),
        }
    }
}

pub enum SubmitMethod {
    /// The judge takes submissions from programs.
    Direct(PreparedSubmission),
    /// The user submits in the browser, and sees the verdict there.
    Browser,
    /// The user submits in the browser, and the judge's API gives the verdict.
    BrowserThenPoll(StartPolling),
    /// Like `Browser`, with a hint on the setting that polling needs.
    BrowserWithHint(&'static str),
}

/// Notes which submissions exist, so that the next one can be followed. Call it just before
/// opening the browser.
pub type StartPolling = Box<dyn FnOnce() -> Result<Poller>>;

type Sender = Box<dyn FnOnce(&[u8]) -> Result<Poller>>;

/// A judge that is ready for one submission.
pub struct PreparedSubmission {
    /// Where it will go and as what, for a person to confirm.
    pub target: String,
    sender: Sender,
}

impl PreparedSubmission {
    pub(super) fn new(
        target: &str,
        sender: impl FnOnce(&[u8]) -> Result<Poller> + 'static,
    ) -> Self {
        Self { target: text::line(target), sender: Box::new(sender) }
    }

    pub fn send(self, source: &[u8]) -> Result<Poller> {
        (self.sender)(source)
    }
}
