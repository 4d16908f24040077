//! Whether a problem that arrives is the one that already has its ID.
//!
//! A URL does not decide that: a contest may be one page, and a server may reuse an address for
//! its next contest. When it is unclear, they count as two problems, because an extra folder is
//! better than lost samples.

use std::path::Path;

use toml_edit::DocumentMut;

use super::draft::ProblemDraft;
use super::id::name_from_title;
use super::samples::SampleDigests;
use crate::disk;

/// Gives the draft an ID of its own if its usual one is another problem's.
pub fn choose_id(root: &Path, draft: &mut ProblemDraft) {
    let Some(title) = &draft.title else { return };
    let own_id = format!("{}-{}", draft.id, name_from_title(&draft.contest, title));
    if root.join("problems").join(&own_id).is_dir() || is_another(root, draft, &Title::parse(title))
    {
        draft.notes.push(format!("{} has another title, so this one has its own folder", draft.id));
        draft.id = own_id;
    }
}

fn is_another(root: &Path, draft: &ProblemDraft, new: &Title) -> bool {
    let settings = disk::read_text(&root.join("problems").join(&draft.id).join("problem.toml"));
    let settings: DocumentMut = settings.unwrap_or_default().parse().unwrap_or_default();
    let setting = |key| settings.get(key)?.as_str();
    let digests = SampleDigests::of(&root.join("cases").join(&draft.id));
    let imported_title = digests.title();
    let Some(old) = imported_title.as_deref().or(setting("title")).map(Title::parse) else {
        return false;
    };

    let is_relabelled = old.label.is_some() && new.label.is_some() && old.label != new.label;
    if old.name == new.name {
        // One problem has different labels in different contests, but then its URLs differ too.
        return is_relabelled && setting("url").is_none_or(|url| Some(url) == draft.url.as_deref());
    }
    // A translation keeps the label, and a title in problem.toml may be the user's own.
    let may_be_renamed = imported_title.is_none() || new.label.is_some() && old.label.is_some();
    is_relabelled || !(may_be_renamed && digests.has_all(&draft.samples))
}

/// `A. Sum`, `A: Sum` and `Problem A - Sum` are one title.
#[derive(Debug, PartialEq)]
struct Title {
    label: Option<String>,
    name: String,
}

impl Title {
    fn parse(text: &str) -> Self {
        let text = html_escape::decode_html_entities(text).to_lowercase();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let rest = text.strip_prefix("problem ").unwrap_or(&text);
        let is_label = |word: &str| {
            let mut after_first = word.chars().skip(1);
            word.starts_with(char::is_alphanumeric) && after_first.all(|c| c.is_ascii_digit())
        };
        let mut splits = [". ", ": ", " - "].into_iter().filter_map(|mark| rest.split_once(mark));
        match splits.find(|(label, _)| is_label(label)) {
            Some((label, name)) => Self { label: Some(label.into()), name: name.into() },
            None => Self { label: None, name: text },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_split_into_label_and_name() {
        for text in ["C2. Sum & Co", "c2: Sum &amp; Co", " Problem C2 -  Sum & Co\n"] {
            assert_eq!(
                Title::parse(text),
                Title { label: Some("c2".into()), name: "sum & co".into() }
            );
        }
        for text in ["mr. smith", "leapfrog: ch. 1", "problem solving", ". ", ""] {
            assert_eq!(Title::parse(text).label, None, "{text}");
        }
    }
}
