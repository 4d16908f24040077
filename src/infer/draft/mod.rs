//! Writing an `input.spec` that all the cases meet.
//!
//! The layout is the likeliest one. Each constraint is a guess, and a narrow one is preferred. An
//! input that the statement forbids gives a false failure, which is worse than missing a valid one.

mod bounds;
mod names;
mod structures;
mod values;
mod writer;

use super::fit::Parsed;
use super::input::{Frame, Inputs, Sample};
use super::search::Candidate;
use crate::spec::{InputRequest, Scale, Spec};
use writer::Writer;

const PREFACE: &str =
    "# Drafted from the cases. Replace each guess with what the statement says.\n";
/// How many layouts are written out before it gives up.
const ATTEMPTS: usize = 4;

/// None if no layout that a spec can express fits all the samples.
pub fn draft_spec(samples: &[Sample]) -> Option<String> {
    let inputs = Vec::from_iter(samples.iter().map(|&sample| Sample { answer: None, ..sample }));
    let inputs = Inputs::new(&inputs);
    let is_usable = |text: &String| {
        let Ok(spec) = Spec::parse("", text) else { return false };
        let request =
            |seed| InputRequest { seed, scale: Scale::of_seed(seed), shape: None, fixed: &[] };
        inputs.0.iter().all(|input| spec.validate(&input.without_blank_lines()).is_ok())
            && (1..=3).all(|seed| spec.generate(&request(seed)).is_ok())
    };
    likeliest(samples, &inputs).into_iter().take(ATTEMPTS).find_map(|(frame, candidate)| {
        let texts = inputs.texts(frame)?;
        let parsed = Parsed::new(&candidate.layout, &texts)?;
        let Writer { layout, values, .. } = Writer::write(frame, &parsed, &candidate.rows);
        let most_tests = candidate.layout.most_blocks(&texts)?;
        let with = |finds_structure: bool| {
            let mut rules = Vec::from_iter(bounds::of_tests(frame, most_tests));
            rules.extend(structures::rules(&values, finds_structure));
            let width = rules.iter().map(String::len).max().unwrap_or(0);
            let rules = rules.iter().map(|rule| format!("{rule:<width$}  # guess\n"));
            format!("{PREFACE}{layout}where\n{}", rules.collect::<String>())
        };
        [true, false].into_iter().map(with).find(is_usable)
    })
}

/// `inputs` are the samples without their answers.
fn likeliest(samples: &[Sample], inputs: &Inputs) -> Vec<(Frame, Candidate)> {
    let framed = |frame, found: Vec<Candidate>| found.into_iter().map(move |it| (frame, it));
    if let Some((frame, found)) = Inputs::new(samples).of_several_tests() {
        return framed(frame, found).collect();
    }
    // Tests that the answers do not confirm are still tests if nothing else fits as well.
    let mut all = Vec::new();
    for (frame, cost) in [(Frame::OneTest, 0.0), (Frame::Counted, 8.0), (Frame::UntilEnd, 16.0)] {
        let found = inputs.layouts(frame).into_iter();
        all.extend(found.map(|it| (frame, Candidate { cost: it.cost + cost, ..it })));
    }
    all.sort_by(|a, b| a.1.cost.total_cmp(&b.1.cost));
    all
}
