//! A problem while it is being read. Its files and flags name the checker, the interactor and the
//! protocol one at a time, so its kind is known only at the end.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::model::{
    Aggregate, Grader, Group, JuryProgram, Member, Problem, ProblemKind, Protocol, ScoreScale,
    Scoring, Source, Tester, TimeFactor,
};

#[derive(Default)]
pub struct ProblemBuilder {
    pub problem: Problem,
    pub checker: Option<Source>,
    pub interactor: Option<Source>,
    pub tester: Option<Tester>,
    pub grader: Option<PathBuf>,
    /// A package's `include/`. Its error counts only if no `grader` overrides it.
    pub included_files: Option<Result<Grader>>,
    pub protocol: Option<Protocol>,
    pub jury_arguments: Vec<String>,
    /// Whether its scoring is from `[groups]`, which leave the meaning of a score to the protocol.
    pub has_subtasks: bool,
    pub is_local: bool,
    pub language: Option<String>,
    pub time_factor: TimeFactor,
}

impl ProblemBuilder {
    pub fn set_scoring(&mut self, scoring: Result<Scoring>) {
        self.problem.scoring_error = scoring.as_ref().err().map(|error| format!("{error:#}"));
        self.problem.scoring = scoring.ok().map(Into::into);
    }

    pub fn finish(self) -> Problem {
        let kind = self.kind();
        let Self { mut problem, protocol, has_subtasks, time_factor, .. } = self;
        problem.limits.time = time_factor.applied_to(problem.limits.time);
        if let Some(rule) = &mut problem.time_rule {
            rule.factor = time_factor;
        }
        if problem.options.objective.is_some() {
            problem.scoring = None;
            if has_subtasks {
                let id = &problem.id;
                problem.scoring_error =
                    Some(format!("{id} has both [groups] and an objective; keep one"));
            }
        } else if has_subtasks {
            let is_testlib = protocol.unwrap_or_default() == Protocol::Testlib;
            set_subtask_scales(&mut problem, is_testlib && !matches!(kind, ProblemKind::Tester(_)));
        }
        let problem = Problem { kind, groups: groups(&problem), ..problem };
        let mistake = check_jury(&problem).err().map(|error| error.to_string());
        Problem { unsupported: problem.unsupported.or(mistake), ..problem }
    }

    fn kind(&self) -> ProblemKind {
        let protocol = Protocol::stated(self.protocol, self.problem.options.objective);
        let program = |source: &Source| JuryProgram {
            source: source.clone(),
            protocol,
            arguments: self.jury_arguments.clone(),
        };
        let [interactor, checker] =
            [&self.interactor, &self.checker].map(|it| it.as_ref().map(program));
        match (&self.tester, interactor, checker) {
            (Some(tester), ..) => ProblemKind::Tester(tester.clone()),
            (None, None, None) => ProblemKind::Batch,
            (None, None, Some(checker)) => ProblemKind::Checker(checker),
            (None, Some(mut interactor), checker) => {
                // The protocol is then the checker's, which reads what the interactor has written.
                if checker.is_some() && protocol.is_some_and(Protocol::prints_its_verdict) {
                    interactor.protocol = Some(Protocol::Testlib);
                }
                ProblemKind::Interactive { interactor, checker: checker.map(Box::new) }
            }
        }
    }
}

/// Whether the problem has the programs that its settings need.
fn check_jury(Problem { kind, options, .. }: &Problem) -> Result<()> {
    let has_program = kind.sources().next().is_some();
    ensure!(
        options.passes == 1 || has_program,
        "`passes` needs a checker or an interactor to write the next input, and no tester"
    );
    ensure!(
        options.objective.is_none() || !matches!(kind, ProblemKind::Batch),
        "`objective` needs a program that gives scores; add the scorer as checker.*, \
         or use --checker or a tester"
    );
    let stated =
        |program: Option<&JuryProgram>| program.and_then(|it| it.protocol).unwrap_or_default();
    match (stated(kind.interactor()), stated(kind.checker())) {
        // Its stdout goes to the solution, and only a scorer may use stderr instead.
        (protocol @ (Protocol::Cms | Protocol::Sinol), _) => bail!(
            "the protocol \"{}\" is only for checkers; choose another for the interactor",
            protocol.name()
        ),
        (_, protocol) if options.passes > 1 && kind.interactor().is_none() => ensure!(
            !protocol.prints_its_verdict(),
            "a checker with the protocol \"{}\" prints its verdict, so it cannot also print the \
             input of the next pass; use the protocol \"icpc\" or \"testlib\"",
            protocol.name()
        ),
        _ => {}
    }
    Ok(())
}

/// Those that have points, after one for each folder of the other cases.
fn groups(problem: &Problem) -> Vec<Group> {
    let scored = problem.scoring.as_ref().map(|scoring| scoring.shown_groups()).unwrap_or_default();
    let taken: HashSet<&String> = scored.iter().flat_map(|group| &group.cases).collect();
    let others = Group::by_folder(problem.cases.iter().filter(|case| !taken.contains(&case.name)));
    [others, scored].concat()
}

/// testlib's points are a fraction. Any other plain number is the points of the case, as in an
/// ICPC package, which means nothing if it has none, or its groups disagree about them.
fn set_subtask_scales(problem: &mut Problem, is_testlib: bool) {
    if is_testlib {
        problem.options.scale = ScoreScale::OutOf(1.0);
        return;
    }
    problem.options.scale = ScoreScale::Fraction;
    let mut scales: HashMap<&str, ScoreScale> = HashMap::new();
    for group in problem.scoring.iter().flat_map(|scoring| &scoring.groups) {
        let shares = if group.aggregate == Aggregate::Mean { group.members.len() } else { 1 };
        for member in &group.members {
            let Member::Case { name, points: Some(points) } = member else { continue };
            if *points == 0.0 {
                continue;
            }
            let own = ScoreScale::OutOf(points / shares as f64);
            let scale = scales.entry(name).or_insert(own);
            *scale = if *scale == own { own } else { ScoreScale::Fraction };
        }
    }
    for case in &mut problem.cases {
        case.scale = scales.get(case.name.as_str()).copied();
    }
}
