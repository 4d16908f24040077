//! A problem's cases in memory, as examples of its format.

use anyhow::{Context, Result, ensure};

use super::constraints::shown_spec_path;
use crate::disk::Cache;
use crate::infer::{Sample, draft_spec};
use crate::model::{Bytes, Case, Data, Problem, STRESS_GROUP};

/// More examples than this take longer, and show nothing new.
const MOST_SAMPLES: usize = 12;
const SMALL_SAMPLE: Bytes = Bytes(64 << 10);
/// The format of a larger file is not inferred.
pub const LARGEST_SAMPLE: Bytes = Bytes::mib(8);

pub struct SampleText {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

impl SampleText {
    /// None if it is too large.
    pub fn read(case: &Case, cache: &Cache) -> Result<Option<Self>> {
        if larger_file_size(case)? > LARGEST_SAMPLE.0 {
            return Ok(None);
        }
        let read = |data: &Data| data.cleaned(cache)?.slice(0, u64::MAX);
        let answer = case.answer.as_ref().map(read).transpose()?;
        // A package and Competitive Companion both write an empty answer where there is none.
        let answer = answer.filter(|answer| !answer.trim_ascii().is_empty());
        Ok(Some(Self { input: read(&case.input)?, answer }))
    }

    fn is_blank(&self) -> bool {
        self.input.trim_ascii().is_empty()
    }

    pub fn as_sample(&self) -> Sample<'_> {
        Sample { input: &self.input, answer: self.answer.as_deref() }
    }
}

fn larger_file_size(case: &Case) -> Result<u64> {
    Ok(case.input.size()?.max(case.answer.as_ref().map_or(Ok(0), Data::size)?))
}

/// The first small ones of these cases, each with its text. Those that cannot be read are left out.
fn small_cases<'a>(
    cases: impl Iterator<Item = &'a Case>,
    cache: &Cache,
) -> impl Iterator<Item = (&'a Case, SampleText)> {
    let small =
        cases.filter(|case| larger_file_size(case).is_ok_and(|size| size <= SMALL_SAMPLE.0));
    let texts = small.filter_map(|case| Some((case, SampleText::read(case, cache).ok()??)));
    texts.filter(|(_, text)| !text.is_blank()).take(MOST_SAMPLES)
}

pub fn small_samples<'a>(cases: impl Iterator<Item = &'a Case>, cache: &Cache) -> Vec<SampleText> {
    small_cases(cases, cache).map(|(_, text)| text).collect()
}

/// The same for a problem's cases, without those that `stress` saved. Such a case says nothing about
/// the statement, and must not change the search that found it.
pub fn own_samples<'a>(problem: &'a Problem, cache: &Cache) -> Vec<(&'a Case, SampleText)> {
    let is_from_stress = |case: &&Case| case.folder().rsplit('/').next() == Some(STRESS_GROUP);
    small_cases(problem.cases.iter().filter(|case| !is_from_stress(case)), cache).collect()
}

/// The text of an `input.spec` for the problem's cases.
pub fn draft(problem: &Problem, cache: &Cache) -> Result<String> {
    let id = &problem.id;
    ensure!(
        !problem.cases.is_empty(),
        "{id} has no cases to draft a spec from; add one with `judge add`"
    );
    let mut texts = Vec::from_iter(own_samples(problem, cache).into_iter().map(|(_, text)| text));
    if texts.is_empty() {
        texts.extend(smallest_text(&problem.cases, |case| SampleText::read(case, cache))?);
    }
    ensure!(
        !texts.is_empty(),
        "every input of {id} is empty or over {LARGEST_SAMPLE}; add a sample with `judge add`"
    );
    draft_from(problem, &texts)
}

/// The text of the smallest case whose input is not blank.
fn smallest_text(
    cases: &[Case],
    read: impl Fn(&Case) -> Result<Option<SampleText>>,
) -> Result<Option<SampleText>> {
    let mut cases = Vec::from_iter(cases);
    cases.sort_by_cached_key(|case| larger_file_size(case).unwrap_or(u64::MAX));
    for case in cases {
        if let Some(text) = read(case)?.filter(|text| !text.is_blank()) {
            return Ok(Some(text));
        }
    }
    Ok(None)
}

/// A draft for the small cases and this one.
pub fn draft_for_case(problem: &Problem, case: &Case, cache: &Cache) -> Result<String> {
    let text = SampleText::read(case, cache)?.with_context(|| {
        let file = shown_spec_path(problem);
        format!(
            "{} is over {LARGEST_SAMPLE}, so its format is not guessed; write {file}",
            case.name
        )
    })?;
    let others = own_samples(problem, cache).into_iter().filter(|(own, _)| own.name != case.name);
    draft_from(problem, &Vec::from_iter(others.map(|(_, text)| text).chain([text])))
}

fn draft_from(problem: &Problem, texts: &[SampleText]) -> Result<String> {
    let id = &problem.id;
    let samples = Vec::from_iter(texts.iter().map(SampleText::as_sample));
    draft_spec(&samples).with_context(|| {
        let file = shown_spec_path(problem);
        format!("no simple format fits all the cases of {id}; write {file} from the statement")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_case_does_not_hide_a_larger_one() {
        let cases = ["1 2 3\n", "\n", "1 2\n"]
            .map(|text| Case::new("1", Data::Memory(text.as_bytes().into()), None));
        let read = |case: &Case| {
            Ok(Some(SampleText { input: case.input.slice(0, u64::MAX)?, answer: None }))
        };
        assert_eq!(smallest_text(&cases, read).unwrap().unwrap().input, b"1 2\n");
        assert!(smallest_text(&cases[1..2], read).unwrap().is_none());
    }
}
