//! Every judge that has no file of its own: an ID made from the URL, and the browser for the rest.

use super::problem::{JudgeProblem, is_name};
use crate::model::{Url, percent_decode};

/// Words of a URL that do not tell one problem from another.
const COMMON_WORDS: [&str; 14] = [
    "problem", "problems", "task", "tasks", "contest", "contests", "index", "view", "page", "id",
    "php", "aspx", "jsp", "html",
];

pub(super) struct OtherProblem {
    url: Url,
}

impl OtherProblem {
    pub(super) fn at(url: &Url) -> Self {
        Self { url: url.clone() }
    }
}

impl JudgeProblem for OtherProblem {
    fn judge(&self) -> &str {
        self.url.site_name()
    }

    /// `/problem/NAME` gives the judge's own name for the problem. Anything else gives the URL's
    /// words and a digest, which keeps apart two URLs whose words are the same.
    fn id(&self) -> String {
        let folder = folder(&self.url);
        let is_bare = self.url.after_path().is_empty();
        let has_one_case = |name: &str| name == name.to_lowercase() || name == name.to_uppercase();
        match self.url.segments()[..] {
            ["problem" | "problems", name] if is_bare && is_name(name) && has_one_case(name) => {
                format!("{folder}/{name}")
            }
            _ => format!(
                "{folder}/{}",
                slug(&format!("{}{}", self.url.path(), self.url.after_path()))
            ),
        }
    }
}

/// The folder for a server's problems. It has a dot or a suffix, so it is neither a known
/// judge's folder nor `lib`.
pub(super) fn folder(url: &Url) -> String {
    let host = url.site_name();
    let name = match url.port() {
        Some(port) => format!("{host}-{port}"),
        None => host.to_owned(),
    };
    if is_name(&name) && host.contains('.') { name } else { slug(&name) }
}

/// The last few telling words of `text`, and a digest of all of it.
pub(super) fn slug(text: &str) -> String {
    let text = text.trim_end_matches('/');
    let decoded = percent_decode(text).to_ascii_lowercase();
    let digest = blake3::hash(text.as_bytes()).to_hex();
    let mut words: Vec<&str> = decoded
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| (1..=20).contains(&word.len()) && !COMMON_WORDS.contains(word))
        .take(4)
        .collect();
    words.reverse();
    words.push(&digest[..6]);
    words.join("-")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn id(url: &str) -> String {
        OtherProblem::at(&Url::parse(url).unwrap()).id().to_lowercase()
    }

    #[test]
    fn an_id_shows_the_words_that_tell_problems_apart() {
        let timus = id("https://acm.timus.ru/problem.aspx?space=1&num=1000");
        assert!(timus.starts_with("acm.timus.ru/space-1-num-1000-"));
        assert_eq!(id("http://www.spoj.com/problems/TEST/"), "spoj.com/test");
        assert_eq!(id("http://x.example/a/b/"), id("https://x.example/a/b"));
    }

    #[test]
    fn similar_urls_get_distinct_ids() {
        let paths = "a/b a-b a_b a?b a#b a/b/c problem/aB problem/Ab problem/a?v=2 problem/a 木 森";
        let ids = paths.split(' ').map(|path| id(&format!("https://x.example/{path}")));
        assert_eq!(ids.collect::<HashSet<_>>().len(), 12);
    }
}
