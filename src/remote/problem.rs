//! A problem's page: which judge a URL belongs to, and what that judge can do.

use super::submission::{Submission, SubmitMethod};
use super::{Download, Puzzle, Result, SourceRules, failed};
use super::{aoc, atcoder, codeforces, cses, domjudge, kattis, library_checker, other};
use crate::model::Url;

/// One problem on one judge. Each judge's file implements this.
pub(super) trait JudgeProblem: Send + Sync {
    /// The judge's name in `[judges.NAME]`.
    fn judge(&self) -> &str;

    /// The problem's ID, in any letter case. Its parts have passed [`is_name`].
    fn id(&self) -> String;

    fn rules(&self) -> SourceRules {
        SourceRules::default()
    }

    fn download(&self) -> Result<Option<Download>> {
        Ok(None)
    }

    /// The form for submitting by hand, where that is not on the problem's own page.
    fn form(&self) -> Option<Url> {
        None
    }

    fn submit_method(&self, _: &Submission) -> Result<SubmitMethod> {
        Ok(SubmitMethod::Browser(None))
    }
}

/// A problem on an online judge, known by its URL.
pub struct RemoteProblem {
    url: Url,
    site: Box<dyn JudgeProblem>,
}

impl RemoteProblem {
    /// Recognises any `http` or `https` URL, without using the network.
    pub fn parse(text: &str) -> Result<Self> {
        let url = Url::parse(text.trim()).ok_or_else(|| {
            failed!("{text:?} is not a problem's URL; copy the whole address, from https:// on")
        })?;
        let site = boxed(codeforces::recognise(&url))
            .or_else(|| boxed(atcoder::recognise(&url)))
            .or_else(|| boxed(cses::recognise(&url)))
            .or_else(|| boxed(library_checker::recognise(&url)))
            .or_else(|| boxed(aoc::recognise(&url)))
            .or_else(|| boxed(kattis::recognise(&url)))
            .or_else(|| boxed(domjudge::recognise(&url)))
            .unwrap_or_else(|| Box::new(other::OtherProblem::at(&url)));
        Ok(Self { url, site })
    }

    /// Like [`Self::parse`], for a URL that may be shared by all the problems of a contest.
    pub fn of_problem(url: &str, title: Option<&str>) -> Result<Self> {
        let page = Self::parse(url)?;
        match title.and_then(|title| codeforces::own_page(&page.url, title)) {
            Some(own) => Self::parse(&own.to_string()),
            None => Ok(page),
        }
    }

    /// For a problem with no URL: its page on the contest server that the user has named, if its
    /// title looks like one from there.
    pub fn titled(title: &str) -> Result<Option<Self>> {
        Ok(domjudge::titled(title)?.map(|(url, site)| Self { url, site: Box::new(site) }))
    }

    pub fn url(&self) -> String {
        self.url.to_string()
    }

    /// The judge's name in `[judges.NAME]`: `codeforces`, say, or the host of an unknown judge.
    pub fn judge(&self) -> &str {
        self.site.judge()
    }

    /// A problem ID such as `codeforces/1850/a`, safe as a relative path and in a shell.
    pub fn id(&self) -> String {
        self.site.id().to_ascii_lowercase()
    }

    /// Fetches the samples and limits; `None`, without using the network, if the judge has no
    /// way to offer them. An Advent of Code input is the user's own: see [`RemoteProblem::puzzle`].
    pub fn download(&self) -> Result<Option<Download>> {
        self.site.download()
    }

    /// Whether the URL is that of a contest's list of problems.
    pub fn is_contest(&self) -> bool {
        matches!(
            self.url.segments()[..],
            ["contest" | "contests" | "gym", _]
                | ["contest" | "contests" | "gym", _, "tasks" | "problems"]
                | ["group", _, "contest", _]
                | ["group", _, "contest", _, "problems"]
                | [.., "team" | "public", "problems"]
        )
    }

    /// The Advent of Code puzzle, if this is one.
    pub fn puzzle(&self) -> Option<Puzzle> {
        aoc::recognise(&self.url)
    }

    /// The page on which a person submits by hand.
    pub fn form(&self) -> String {
        self.site.form().unwrap_or_else(|| self.url.clone()).to_string()
    }

    /// Gets ready to submit: logs in, and finds the problem and the language. Sends no solution.
    pub fn submit_method(&self, submission: &Submission) -> Result<SubmitMethod> {
        self.site.submit_method(submission)
    }

    pub(super) fn host(&self) -> &str {
        self.url.site_name()
    }

    pub(super) fn rules(&self) -> SourceRules {
        self.site.rules()
    }
}

fn boxed(site: Option<impl JudgeProblem + 'static>) -> Option<Box<dyn JudgeProblem>> {
    site.map(|site| Box::new(site) as _)
}

/// Whether a part of a URL can stand unchanged in a path, a command or another URL.
pub(super) fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    text.len() <= 100
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_url_names_its_judge_and_problem() {
        let table = "
            codeforces.com/contest/1850/problem/A?locale=ru   codeforces  codeforces/1850/a
            m1.codeforces.com/problemset/problem/1850/a/      codeforces  codeforces/1850/a
            codeforces.com/gym/103485/problem/M               codeforces  codeforces/103485/m
            codeforces.com/group/aB/contest/77/problem/C2     codeforces  codeforces/77/c2
            codeforces.com/problemsets/acmsguru/problem/99999/155  codeforces  codeforces/99999/155
            codeforces.net/contest/1850/problem/A             codeforces  codeforces/1850/a
            m2.codeforces.ml/contest/1850/problem/A           codeforces  codeforces/1850/a
            codeforc.es/problemset/problem/1850/A             codeforces  codeforces/1850/a
            open.kattis.com/challenge/x6d3                    kattis      kattis/challenge-x6d3
            kth.kattis.com/courses/c/r/problems/hello         kattis      kth.kattis.com/hello
            old.yosupo.jp/problem/aplusb              library-checker     library-checker/aplusb
            atcoder.jp/contests/abc400/tasks/abc400_a?lang=en atcoder     atcoder/abc400/a
            atcoder.jp/contests/abc042/tasks/arc058_a         atcoder     atcoder/abc042/arc058_a
            open.kattis.com/problems/hello?tab=metadata       kattis      kattis/hello
            open.kattis.com/contests/x1/problems/hello/en     kattis      kattis/hello
            nac24.kattis.com/problems/hello                   kattis      nac24.kattis.com/hello
            cses.fi/problemset/task/1068/                     cses        cses/1068
            cses.fi/345/task/B                                cses        cses/contest-345/b
            judge.yosupo.jp/problem/aplusb            library-checker     library-checker/aplusb
            adventofcode.com/2024/day/7#part2                 aoc         aoc/2024/7
            dj.example/team/problems/3/text                   domjudge    dj.example/3
            dj.example:8443/api/v4/contests/demo/problems/A   domjudge    dj.example-8443/demo/a
            www.acmicpc.net/problem/1000                      acmicpc.net acmicpc.net/1000
            notcodeforces.com/problem/A         notcodeforces.com         notcodeforces.com/a";
        for row in table.trim().lines() {
            let row: Vec<_> = row.split_whitespace().collect();
            let page = RemoteProblem::parse(&format!(" https://{}\n", row[0])).unwrap();
            assert_eq!((page.judge(), page.id().as_str()), (row[1], row[2]));
        }
    }

    #[test]
    fn the_form_has_the_problem_chosen() {
        let table = "
            codeforces.com/contest/1/problem/A         codeforces.com/contest/1/submit/A
            codeforces.com/problemset/problem/1/A      codeforces.com/problemset/submit/1/A
            codeforces.com/problemset/gymProblem/9/A   codeforces.com/gym/9/submit/A
            codeforces.com/group/g/contest/7/problem/B codeforces.com/group/g/contest/7/submit/B
            atcoder.jp/contests/c/tasks/c_a     atcoder.jp/contests/c/submit?taskScreenName=c_a
            open.kattis.com/contests/c/problems/p      open.kattis.com/contests/c/problems/p/submit
            open.kattis.com/challenge/x6d3             open.kattis.com/challenge/x6d3
            cses.fi/problemset/task/1068               cses.fi/problemset/submit/1068/
            dmoj.ca/problem/aplusb                     dmoj.ca/problem/aplusb";
        for row in table.trim().lines() {
            let row: Vec<_> = row.split_whitespace().collect();
            let page = RemoteProblem::parse(&format!("https://{}", row[0])).unwrap();
            assert_eq!(page.form(), format!("https://{}", row[1]));
        }
    }

    #[test]
    fn only_web_addresses_are_pages() {
        for text in ["", "hello", "file:///etc/passwd", "javascript:alert(1)"] {
            assert!(RemoteProblem::parse(text).is_err(), "{text}");
        }
        let page = RemoteProblem::parse("https://me:secret@dmoj.ca/problem/a").unwrap();
        assert_eq!(page.url(), "https://dmoj.ca/problem/a");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_id_is_a_safe_path(
            start in prop::sample::select(vec![
                "codeforces.com/contest/1/problem/", "atcoder.jp/contests/a/tasks/a_", "lib/",
                "open.kattis.com/problems/", "x.example/team/problems/", "cses.fi/1/task/",
                "[::1]:8/", "-.kattis.com/problems/", "x.example/problem/", "日本.example/?",
            ]),
            rest in r"([./\\_ '?#-]|%2e|%2f|[a-zA-Z0-9]|\PC){0,8}|a{300}",
        ) {
            let id = RemoteProblem::parse(&format!("https://{start}{rest}")).unwrap().id();
            prop_assert!(id.split('/').all(is_name) && id.contains('/'), "{id}");
            prop_assert!(!id.starts_with("lib/"), "{id}");
        }
    }
}
