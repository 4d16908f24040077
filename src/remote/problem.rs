//! A problem on an online judge: finds the judge of a URL, and passes requests on to it.

use std::ffi::OsStr;

use super::judge::{FoundProblem, Judge, JudgeProblem};
use super::judges::{ACCOUNTS, JUDGES, OtherProblem};
use super::{
    Download, JudgeCompilers, Puzzle, Result, SourceRules, Submission, SubmitMethod, failed,
};
use crate::model::{Url, account_variable};

pub struct RemoteProblem {
    url: Url,
    /// `None` for a judge that has no file in `judges/`.
    judge: Option<&'static Judge>,
    problem: Box<dyn JudgeProblem>,
}

impl RemoteProblem {
    /// Recognises any `http` or `https` URL, without using the network.
    pub fn parse(text: &str) -> Result<Self> {
        Url::parse(text.trim()).map(Self::at).ok_or_else(|| {
            failed!("{text:?} is not a problem's URL; copy the whole address, including https://")
        })
    }

    /// Like [`Self::parse`], for a URL that may be shared by all the problems of a contest.
    pub fn with_title(url: &str, title: Option<&str>) -> Result<Self> {
        let shared = Self::parse(url)?;
        let own = JUDGES.iter().find_map(|judge| (judge.url_in_contest)(&shared.url, title?));
        Ok(own.map_or(shared, Self::at))
    }

    /// For a problem with no URL, whose title may show that it is from the user's contest server.
    pub fn find_by_title(title: &str) -> Result<Option<Self>> {
        for judge in JUDGES {
            if let Some(FoundProblem { url, problem }) = (judge.find_by_title)(title, &ACCOUNTS)? {
                return Ok(Some(Self { url, judge: Some(judge), problem }));
            }
        }
        Ok(None)
    }

    fn at(url: Url) -> Self {
        for judge in JUDGES {
            if let Some(problem) = (judge.recognise)(&url, &ACCOUNTS) {
                return Self { url, judge: Some(judge), problem };
            }
        }
        Self { problem: Box::new(OtherProblem::at(&url)), url, judge: None }
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The judge's name in `[judges.NAME]`, which for an unknown judge is its host.
    pub fn judge(&self) -> &str {
        self.judge.map_or(self.url.site_name(), |judge| judge.name)
    }

    pub fn has_known_judge(&self) -> bool {
        self.judge.is_some()
    }

    /// A problem ID such as `codeforces/1850/a`, safe as a relative path and in a shell.
    pub fn id(&self) -> String {
        self.problem.id().to_ascii_lowercase()
    }

    /// Fetches the samples and limits; `None`, without using the network, if the judge has no
    /// way to offer them. An Advent of Code input is the user's own: see [`Self::puzzle`].
    pub fn download(&self) -> Result<Option<Download>> {
        self.problem.download(&ACCOUNTS)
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

    /// The Advent of Code puzzle, if this is one. It takes an answer instead of a source file.
    pub fn puzzle(&self) -> Option<Puzzle> {
        Puzzle::at(&self.url, &ACCOUNTS)
    }

    /// The page on which a person submits by hand.
    pub fn form(&self) -> String {
        self.problem.form().unwrap_or_else(|| self.url.clone()).to_string()
    }

    /// Gets ready to submit: logs in, and finds the problem and the language. Sends no solution.
    pub fn submit_method(&self, submission: &Submission) -> Result<SubmitMethod> {
        self.problem.submit_method(submission, &ACCOUNTS)
    }

    /// Whether an environment variable belongs to the user's account on this judge.
    pub fn owns_variable(&self, name: &OsStr) -> bool {
        let token_variable = self.judge.and_then(|judge| judge.token_variable);
        name.to_string_lossy().starts_with(&account_variable(self.judge(), ""))
            || token_variable.is_some_and(|variable| name == variable)
    }

    pub fn compilers(&self) -> JudgeCompilers {
        self.judge.map_or(JudgeCompilers::UNKNOWN, |judge| judge.compilers)
    }

    pub(super) fn default_rules(&self) -> SourceRules {
        SourceRules {
            edition: self.judge.and_then(|judge| judge.edition),
            crates: self.compilers().crates().map(|(name, _)| name.into()).collect(),
            size_limit: self.judge.and_then(|judge| judge.size_limit),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::remote::id::is_name;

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
            let problem = RemoteProblem::parse(&format!(" https://{}\n", row[0])).unwrap();
            assert_eq!((problem.judge(), problem.id().as_str()), (row[1], row[2]));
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
            let problem = RemoteProblem::parse(&format!("https://{}", row[0])).unwrap();
            assert_eq!(problem.form(), format!("https://{}", row[1]));
        }
    }

    #[test]
    fn only_web_addresses_are_pages() {
        for text in ["", "hello", "file:///etc/passwd", "javascript:alert(1)"] {
            assert!(RemoteProblem::parse(text).is_err(), "{text}");
        }
        let problem = RemoteProblem::parse("https://me:secret@dmoj.ca/problem/a").unwrap();
        assert_eq!(problem.url().to_string(), "https://dmoj.ca/problem/a");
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
