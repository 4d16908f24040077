//! A case cut into sub-tests, and the smaller cases that can be made from them.

use std::ops::RangeInclusive;

use anyhow::Result;

use crate::disk::Cache;
use crate::infer::{divide_answer, divide_input, label_of, line_count, without_label};
use crate::inputs::{SampleText, small_samples};
use crate::model::{Case, DividedInput, Problem, Subtest};
use crate::spec::Spec;

/// Sub-tests count from 1.
pub struct Division {
    pub case: Case,
    text: SampleText,
    input: DividedInput,
    /// The offset of each sub-test's answer, and then of the end.
    pub answer_bounds: Option<Vec<usize>>,
}

impl Division {
    /// By the spec if there is one. None if the case has no sub-tests, or if they are in doubt.
    pub fn of(
        problem: &Problem,
        case: &Case,
        spec: Option<&Spec>,
        cache: &Cache,
    ) -> Result<Option<Self>> {
        let Some(text) = SampleText::read(case, cache)? else { return Ok(None) };
        let input = match spec {
            Some(spec) => spec.divide(&text.input),
            None => {
                let others = problem.cases.iter().chain(&problem.other_cases);
                let others = small_samples(others.filter(|other| other.name != case.name), cache);
                divide_input(
                    text.as_sample(),
                    &Vec::from_iter(others.iter().map(SampleText::as_sample)),
                )
            }
        };
        let Some(input) = input else { return Ok(None) };
        let tests =
            Vec::from_iter(input.bounds.array_windows().map(|&[from, to]| &text.input[from..to]));
        let answer = text.answer.as_deref();
        // Those are not tests but the lines of one, such as its points or its edges.
        if tests.is_empty() || answer.is_some_and(|answer| line_count(answer) < tests.len()) {
            return Ok(None);
        }
        let answer_bounds = answer.and_then(|answer| divide_answer(&tests, answer));
        Ok(Some(Self { case: case.clone(), text, input, answer_bounds }))
    }

    pub fn count(&self) -> usize {
        self.input.bounds.len() - 1
    }

    pub fn answer(&self) -> Option<&[u8]> {
        self.text.answer.as_deref()
    }

    /// Whether the answer is divided by labels, or has one line for each sub-test.
    pub fn has_plain_answer(&self) -> bool {
        let is_plain = |answer| label_of(answer).is_some() || line_count(answer) == self.count();
        self.answer_bounds.is_some() && self.answer().is_some_and(is_plain)
    }

    pub fn lacks_answer_parts(&self) -> bool {
        self.answer().is_some() && self.answer_bounds.is_none()
    }

    /// Whether a sub-test has several lines. If not, the input may just as well be one test with a
    /// list of queries.
    pub fn has_blocks(&self) -> bool {
        (1..=self.count()).any(|index| line_count(self.input_of(index..=index)) > 1)
    }

    pub fn input_of(&self, tests: RangeInclusive<usize>) -> &[u8] {
        &self.text.input[self.input.bounds[tests.start() - 1]..self.input.bounds[*tests.end()]]
    }

    pub fn answer_of(&self, tests: RangeInclusive<usize>) -> Option<&[u8]> {
        let bounds = self.answer_bounds.as_ref()?;
        Some(&self.answer()?[bounds[tests.start() - 1]..bounds[*tests.end()]])
    }

    /// The sub-test that this line of the answer belongs to.
    pub fn owner_of_answer_line(&self, line: usize) -> Option<usize> {
        let lines = self.answer()?.split_inclusive(|&byte| byte == b'\n');
        let offset: usize = lines.take(line.checked_sub(1)?).map(<[u8]>::len).sum();
        Some(
            self.answer_bounds
                .as_ref()?
                .partition_point(|&start| start <= offset)
                .min(self.count()),
        )
    }

    pub fn place(&self, index: usize) -> Subtest {
        let text = self.input_of(index..=index);
        let start = self.input.bounds[index - 1] + text.len() - text.trim_ascii_start().len();
        let first_line = memchr::memchr_iter(b'\n', &self.text.input[..start]).count() + 1;
        let last_line = first_line + line_count(text.trim_ascii_start()).saturating_sub(1);
        Subtest { index, count: self.count(), first_line, last_line }
    }

    /// The case that ends after this sub-test.
    pub fn up_to(&self, index: usize) -> Case {
        let answer = self.answer_of(1..=index).map(|answer| answer.to_vec().into());
        let (input, subtest) = (self.framed(1..=index).into(), Some(self.place(index)));
        Case { input, answer, subtest, ..self.case.clone() }
    }

    pub fn alone(&self, index: usize) -> Case {
        let answer =
            self.answer_of(index..=index).map(|answer| self.as_first(answer, index).into());
        let (input, subtest) = (self.framed(index..=index).into(), Some(self.place(index)));
        Case { input, answer, subtest, ..self.case.clone() }
    }

    /// What is printed for a sub-test, as it would be for the first: `Case #9:` becomes `Case #1:`.
    pub fn as_first(&self, printed: &[u8], index: usize) -> Vec<u8> {
        let renumbered =
            |label: &[u8]| Some([label, b"1", without_label(printed, label, index)?].concat());
        self.answer().and_then(label_of).and_then(renumbered).unwrap_or_else(|| printed.into())
    }

    /// A whole input of only these sub-tests.
    fn framed(&self, tests: RangeInclusive<usize>) -> Vec<u8> {
        let (input, bounds) = (&self.text.input, &self.input.bounds);
        let mut text = input[..bounds[0]].to_vec();
        if let Some(at) = self.input.count_at {
            let start = at + text[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let end = start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            text.splice(start..end, tests.clone().count().to_string().into_bytes());
        }
        text.extend(self.input_of(tests));
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        text.extend(&input[bounds[self.count()]..]);
        text
    }
}
