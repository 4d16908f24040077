//! A package's `submissions/`, and what each folder and `submissions.yaml` expect of them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::constants::Constants;
use super::programs::{BuildOptions, Programs, is_note};
use super::submission_rules::{SubmissionRule, verdicts};
use super::yaml_files::read_yaml;
use crate::disk::{self, shown};
use crate::model::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::model::{
    Expectation, ExpectedScore, JurySolution, Problem, ScoredGroup, Skipping, Source, Wanted,
    counted, escaped, truncated,
};
use crate::workspace::glob::Glob;
use crate::workspace::walk::files_in;

fn of_folder(folder: &str, is_legacy: bool, is_scored: bool) -> Option<Expectation> {
    if is_scored && folder == "partially_accepted" {
        let scores = vec![ExpectedScore { group: None, wanted: Wanted::Partial }];
        return Some(Expectation { scores, ..Expectation::new(&Verdict::ANY, &[]) });
    }
    let (also, required): (&[Verdict], &[Verdict]) = match (folder, is_legacy) {
        ("accepted", _) => (&[], &[]),
        ("time_limit_exceeded", true) => (&[Wa, Ole], &[Tle]),
        ("run_time_error", true) => (&[Wa, Tle], verdicts(folder)?),
        ("wrong_answer" | "time_limit_exceeded" | "run_time_error", _) => (&[], verdicts(folder)?),
        ("partially_accepted" | "rejected", _) => (&[], &Verdict::FAILURES),
        ("brute_force", _) => (&[], &[Tle, Re, Mle]),
        _ => return None,
    };
    let mut expectation = Expectation::new(&[&[Ac], required, also].concat(), required);
    if folder == "partially_accepted" {
        expectation.requirements.extend(Expectation::new(&Verdict::ANY, &[Ac]).requirements);
    }
    if !is_legacy {
        let usual = &mut expectation.requirements[0];
        usual.sets_time_limit = !usual.permitted.contains(&Tle);
    }
    match (is_legacy, is_scored, folder) {
        (true, false, "time_limit_exceeded") => expectation.skipping = Skipping::AfterTimeout,
        // problemtools looks only at the grader's verdict, which may ignore the samples.
        (true, true, "wrong_answer" | "time_limit_exceeded" | "run_time_error") => {
            expectation.overall = verdicts(folder)?;
        }
        _ => {}
    }
    Some(expectation)
}

/// What follows `tag` on its line of the source.
fn tagged(source: &Source, tag: &str) -> Option<String> {
    let text = disk::read_text(&source.path).ok()?;
    let line = text.split_once(tag)?.1.lines().next()?;
    Some(line.trim_start_matches(':').trim_end_matches(['*', '/', ' ']).into())
}

/// `@EXPECTED_GRADES@ AC TLE WA` in the source: the verdict of each group of `secret`, in order.
fn expected_grades(source: &Source, problem: &Problem) -> Result<Vec<ExpectedScore>, String> {
    let (Some(scoring), Some(line)) = (&problem.scoring, tagged(source, "@EXPECTED_GRADES@"))
    else {
        return Ok(Vec::new());
    };
    let groups = scoring.groups.iter().filter(|it| it.is_shown && it.name.starts_with("secret/"));
    let (groups, grades) = (Vec::from_iter(groups), Vec::from_iter(line.split_whitespace()));
    if groups.len() != grades.len() {
        let (grades, groups) = (counted(grades.len(), "grade"), counted(groups.len(), "group"));
        return Err(format!("@EXPECTED_GRADES@ has {grades}, but secret has {groups}"));
    }
    let expected = |(group, grade): (&ScoredGroup, &str)| {
        let unknown =
            || format!("`{}` in @EXPECTED_GRADES@ is not AC, WA, TLE or RTE", escaped(grade));
        let wanted = Wanted::Verdict(verdicts(grade).ok_or_else(unknown)?);
        Ok(ExpectedScore { group: Some(group.name.clone()), wanted })
    };
    groups.into_iter().zip(grades).map(expected).collect()
}

/// DOMjudge's `@EXPECTED_RESULTS@: TIMELIMIT, CORRECT` in the source: one of those overall.
fn of_tag(source: &Source) -> Option<Expectation> {
    let names = tagged(source, "@EXPECTED_RESULTS@:")?;
    let named = names.split(',').map(verdicts).collect::<Option<Vec<_>>>()?.concat();
    Some(Expectation::new(
        &[&[Ac], named.as_slice()].concat(),
        if named.contains(&Ac) { &[] } else { &named },
    ))
}

pub fn list(programs: &Programs, problem: &mut Problem, is_legacy: bool) -> Result<()> {
    let top = problem.folder.join("submissions");
    let file = top.join("submissions.yaml");
    let rules: BTreeMap<String, Option<SubmissionRule>> = read_yaml(&file, &Constants::default())?;
    let unusable =
        |glob: &str| format!("cannot use `{}` in {}", truncated(&escaped(glob), 80), shown(&file));
    let mut globs = Vec::new();
    for (glob, rule) in rules.iter().filter_map(|(glob, rule)| Some((glob, rule.as_ref()?))) {
        globs.push((glob, Glob::new(glob).with_context(|| unusable(glob))?, rule));
    }
    let all = files_in(&top).into_iter().flat_map(|folder| files_in(&folder));
    for path in all.filter(|path| !is_note(path)) {
        let name = disk::path_name(path.strip_prefix(&top)?);
        let folder = name.split('/').next().unwrap_or_default();
        let covering = || globs.iter().filter(|(_, glob, _)| glob.covers(&name));
        let options = BuildOptions {
            language: covering().filter_map(|(.., rule)| rule.language.clone()).next_back(),
            entrypoint: covering().filter_map(|(.., rule)| rule.entrypoint.clone()).next_back(),
        };
        let mut source = programs
            .submission(&path, &options)
            .map(|source| Source { name: name.clone(), ..source });
        let usual = of_folder(folder, is_legacy, problem.scoring.is_some())
            .or_else(|| of_tag(source.as_ref().ok()?));
        let mut expectation = usual.unwrap_or_default();
        for (glob, _, rule) in covering() {
            let is_own = *glob == folder;
            rule.apply(&mut expectation, is_own, problem, &file).with_context(|| unusable(glob))?;
        }
        expectation.accepts_partial = true;
        if problem.scoring.is_some() {
            expectation.skipping = Skipping::AfterRejection;
        }
        match source.as_ref().map(|source| expected_grades(source, problem)) {
            Ok(_) if expectation.requirements.is_empty() => {
                source = Err(format!("the format has no expected verdict for {folder}/"));
            }
            Ok(Ok(grades)) => expectation.scores.extend(grades),
            Ok(Err(reason)) => source = Err(reason),
            Err(_) => {}
        }
        problem.jury_solutions.push(JurySolution { name, source, expectation });
    }
    let mut seen = BTreeSet::new();
    problem.warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(())
}
