//! Running the program in a legacy package's `graders/`.

use anyhow::{Context, Result, ensure};

use super::legacy::Grade;
use crate::judging::harness::Harness;
use crate::judging::limits::LimitedProgram;
use crate::model::{Ending, Problem, Verdict, escaped, parse_score, truncated};
use crate::process::Tail;

pub struct CustomGrader(LimitedProgram);

impl CustomGrader {
    /// None if the problem has none.
    pub fn build(harness: &Harness, problem: &Problem) -> Result<Option<Self>> {
        let source = problem.scoring.as_ref().and_then(|scoring| scoring.custom_grader.as_ref());
        let program = source.map(|source| harness.build_unjudged(problem, source, "grader"));
        Ok(program.transpose()?.map(|program| Self(LimitedProgram::jury(&program, problem))))
    }

    pub(super) fn run(
        &self,
        harness: &Harness,
        flags: &[String],
        grades: &[Grade],
    ) -> Result<Grade> {
        let line = |grade: &Grade| format!("{} {}\n", code(grade.verdict), grade.score);
        let input = grades.iter().map(line).collect::<String>().into_bytes().into();
        let (exit, stdout) = harness.run_unjudged(&self.0, flags, Some(&input))?;
        ensure!(exit.ending == Ending::CLEAN, "the grader {}", exit.describe_failure());
        let printed = String::from_utf8_lossy(&stdout.end(Tail::KEPT)?).into_owned();
        let grade = || {
            let (verdict, score) = printed.trim().split_once(char::is_whitespace)?;
            Some(Grade { verdict: verdict.parse().ok()?, score: parse_score(score)? })
        };
        grade().with_context(|| {
            let printed = truncated(&escaped(printed.trim()), 200);
            format!(
                "the grader printed `{printed}`; it must print a verdict and a score, as in `AC 30`"
            )
        })
    }
}

/// The format has only four verdicts.
fn code(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "AC",
        Verdict::Tle => "TLE",
        Verdict::Re | Verdict::Mle => "RTE",
        _ => "WA",
    }
}
