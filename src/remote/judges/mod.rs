//! One file for each online judge. To add a judge, write its file and list it in [`JUDGES`].

mod aoc;
mod atcoder;
mod codeforces;
mod cses;
mod domjudge;
mod kattis;
mod library_checker;
mod other;

use std::sync::LazyLock;

use super::account::Accounts;
use super::judge::Judge;
pub use aoc::{AnswerHint, AnswerResult, Puzzle};
pub(super) use other::OtherProblem;

/// The first that recognises a URL gets it, so the judges that can be on any host come last.
pub(super) const JUDGES: &[Judge] = &[
    aoc::JUDGE,
    atcoder::JUDGE,
    codeforces::JUDGE,
    cses::JUDGE,
    library_checker::JUDGE,
    kattis::JUDGE,
    domjudge::JUDGE,
];

pub(super) static ACCOUNTS: LazyLock<Accounts> = LazyLock::new(|| {
    let with_keys = JUDGES.iter().filter(|judge| !judge.account_keys.is_empty());
    Accounts(with_keys.map(|judge| (judge.name, judge.account_keys)).collect())
});
