//! Every judge that has no file of its own: the ID comes from the URL, and the user submits in
//! the browser.

use crate::model::Url;
use crate::remote::id::{is_name, server_folder, slug};
use crate::remote::judge::JudgeProblem;

pub struct OtherProblem {
    url: Url,
}

impl OtherProblem {
    pub fn at(url: &Url) -> Self {
        Self { url: url.clone() }
    }
}

impl JudgeProblem for OtherProblem {
    /// `/problem/NAME` gives the judge's own name for the problem. Anything else gives the URL's
    /// words and a digest, which keeps apart two URLs whose words are the same.
    fn id(&self) -> String {
        let folder = server_folder(&self.url);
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
