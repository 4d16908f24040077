//! Finds a problem in a contest's list. If two problems match, none is chosen, because a
//! submission to the wrong problem costs a penalty.

use serde::Deserialize;

use crate::remote::id::is_name;
use crate::remote::text;

#[derive(Clone, Deserialize)]
pub(super) struct ApiProblem {
    pub id: String,
    pub label: String,
    #[serde(default)]
    pub name: String,
    externalid: Option<String>,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
}

/// What the word after `problems` in a URL stands for.
#[derive(Clone, Copy)]
pub(super) enum KeyKind {
    /// In a URL of the API: an ID, or else a label.
    Id,
    /// In a URL that the user wrote: a label or an ID.
    Label,
    /// In a link to a statement: a key of the database, which the API may not show.
    Number,
    /// There was no URL, and the word is the start of the title.
    Title,
}

/// Competitive Companion gives a title as `A: Sum`, and `judge new` as `Sum`.
pub(super) fn find<'a>(
    problems: &'a [ApiProblem],
    kind: KeyKind,
    key: &str,
    title: Option<&str>,
) -> Option<&'a ApiProblem> {
    let only = |is_it: &dyn Fn(&ApiProblem) -> bool| {
        let mut found = problems.iter().filter(|problem| is_it(problem));
        found.next().filter(|_| found.next().is_none())
    };
    let title = text::line(title.unwrap_or_default());
    let by_label_and_name = only(&|it| title == text::line(&format!("{}: {}", it.label, it.name)));
    let by_name = only(&|it| !title.is_empty() && title == text::line(&it.name));
    let by_title = by_label_and_name.or(by_name);
    let by_id = only(&|it| it.id == key);
    let by_label = only(&|it| it.label.eq_ignore_ascii_case(key));
    match kind {
        KeyKind::Id => by_id.or(by_label).or(by_label_and_name),
        KeyKind::Label => match (by_id, by_label) {
            (Some(one), Some(other)) if one.id != other.id => by_title,
            _ => by_id.or(by_label).or(by_label_and_name),
        },
        KeyKind::Number if label_in(&title).is_some() => by_title,
        KeyKind::Number => by_title.or(by_id.filter(|_| shows_database_keys(problems))),
        KeyKind::Title => by_label_and_name,
    }
}

/// The `A` of `A: Sum`.
pub(super) fn label_in(title: &str) -> Option<&str> {
    title.split_once(": ").map(|(label, _)| label).filter(|label| is_name(label))
}

/// The API's IDs are either the database's keys or ones that the jury chose, such as the labels.
fn shows_database_keys(problems: &[ApiProblem]) -> bool {
    let is_chosen = |it: &ApiProblem| it.id == it.label || it.externalid.as_ref() == Some(&it.id);
    problems.iter().all(|it| it.id.parse::<u64>().is_ok()) && !problems.iter().all(is_chosen)
}
