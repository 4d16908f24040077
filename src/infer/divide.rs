//! Where each test of an input starts, and each part of its answer. Both are given only if no
//! other division is nearly as likely.

use super::input::{Frame, Input, Inputs, Sample};
use super::layout::{Given, Layout, Text};
use super::line::{FIELDS, Line, lines};
use super::search::{Candidate, FAR_WORSE, best_first, search};
use crate::model::DividedInput;

/// Lines that say that a test has no solution, and so are often all that it prints.
const REFUSALS: [&str; 3] = ["-1", "no", "impossible"];
/// In bits. The lines of an answer are much alike, so only a simple layout of them can be trusted.
const MOST_ANSWER_COST: f32 = 20.0;
/// How many other lines are tried in that role.
const OTHER_SHORT_BLOCKS: usize = 3;
/// Two unlike lines after a 2 may well be one test.
const FEWEST_FREE_LINES: usize = 3;

/// `others` are more cases of the same problem.
pub fn divide_input(sample: Sample, others: &[Sample]) -> Option<DividedInput> {
    let together = || Inputs::new(&[others, &[sample]].concat()).of_several_tests();
    // A case that was typed by hand may be broken. But most inputs of one test have a first number
    // that counts something, and other samples are what shows that it does not count tests.
    let raises_no_doubt = |other: &Sample| {
        let other = Input::new(other);
        other.lines.first().is_none_or(|first| first.width > 1)
            || other.text(Frame::Counted).is_some()
    };
    let alone = || {
        let may_be_broken = !others.is_empty() && others.iter().all(raises_no_doubt);
        may_be_broken.then(|| Inputs::new(&[sample]).of_several_tests())?
    };
    let input = Input::new(&sample);
    let (frame, starts) = match together().or_else(alone) {
        Some((frame, layouts)) => (frame, agreed_starts(&layouts, &input.text(frame)?)?),
        None if others.iter().all(has_a_line_per_test) && has_a_line_per_test(&sample) => {
            let tests = input.lines.len() - 1;
            (Frame::Counted, (tests >= FEWEST_FREE_LINES).then(|| (0..tests).collect())?)
        }
        None => return None,
    };
    let mut bounds = offsets(&input.text(frame)?, &starts)?;
    let is_counted = frame == Frame::Counted;
    bounds.push(if is_counted { sample.input.len() } else { input.lines.last()?.offset });
    Some(DividedInput { count_at: is_counted.then_some(input.lines[0].offset), bounds })
}

/// Then there is only one division, even if the lines are free text that no layout explains.
fn has_a_line_per_test(sample: &Sample) -> bool {
    let input = Input::new(sample);
    let text = input.text(Frame::Counted).filter(|_| sample.answer.is_some());
    text.is_some_and(|text| text.blocks == Some(text.lines.len()))
}

/// The offset of the answer to each of `tests`, and then of the end.
pub fn divide_answer(tests: &[&[u8]], answer: &[u8]) -> Option<Vec<usize>> {
    let lines = lines(answer);
    let mut bounds = if let Some(label) = label_of(answer) {
        labelled_starts(&lines, label)
    } else if lines.len() == tests.len() {
        lines.iter().map(|line| line.offset).collect()
    } else if lines.last()?.number == tests.len() {
        // Some of the answers are empty lines.
        let ends = memchr::memchr_iter(b'\n', answer).map(|end| end + 1);
        [0].into_iter().chain(ends).take(tests.len()).collect()
    } else {
        let given: Vec<Given> = tests.iter().map(|test| sizes_of(test)).collect();
        let text = Text { lines: &lines, blocks: Some(tests.len()), given: &given };
        offsets(&text, &agreed_starts(&answer_layouts(&text), &text)?)?
    };
    *bounds.first_mut()? = 0;
    bounds.push(answer.len());
    (bounds.len() == tests.len() + 1).then_some(bounds)
}

/// The text before the number in an answer that starts with `Case #1:`, `Game 1:` or the like.
pub fn label_of(answer: &[u8]) -> Option<&[u8]> {
    let label =
        &answer[..answer.iter().position(|&byte| byte.is_ascii_digit() || byte == b'\n')?];
    let words = String::from_utf8_lossy(label).to_lowercase();
    let rest = without_label(answer, label, 1)?;
    let is_known = ["case", "test", "scenario", "set", "#"].iter().any(|word| words.contains(word));
    let is_heading = words.contains(char::is_alphabetic) && rest.starts_with(b":");
    (is_known || is_heading).then_some(label)
}

/// What follows the label and this number at the start of `text`.
pub fn without_label<'a>(text: &'a [u8], label: &[u8], number: usize) -> Option<&'a [u8]> {
    let rest = text.strip_prefix(label)?.strip_prefix(number.to_string().as_bytes())?;
    (!rest.first().is_some_and(u8::is_ascii_digit)).then_some(rest)
}

fn labelled_starts(lines: &[Line], label: &[u8]) -> Vec<usize> {
    let mut starts = Vec::new();
    for line in lines {
        if without_label(line.text, label, starts.len() + 1).is_some() {
            starts.push(line.offset);
        }
    }
    starts
}

/// The numbers of a test that its answer may depend on: those of its first line, and the number of
/// queries at its end.
fn sizes_of(test: &[u8]) -> Given {
    let lines = lines(test);
    let counts_the_rest = |(index, line): &(usize, &Line)| {
        line.width == 1
            && line.counts[0].map(|count| count as usize) == Some(lines.len() - index - 1)
    };
    let mut queries = [None; FIELDS];
    queries[0] =
        lines.iter().enumerate().skip(1).find(counts_the_rest).and_then(|it| it.1.counts[0]);
    [lines.first().map_or([None; FIELDS], |line| line.counts), queries]
}

fn answer_layouts(text: &Text) -> Vec<Candidate> {
    let mut short_blocks: Vec<(Vec<u8>, f32)> = Vec::new();
    for line in text.lines.iter().filter(|line| line.width == 1) {
        let token = line.first_token().to_ascii_lowercase();
        let is_refusal = REFUSALS.iter().any(|refusal| refusal.as_bytes() == token);
        let is_other = (line.words[0] || token == b"0") && short_blocks.len() < OTHER_SHORT_BLOCKS;
        if (is_refusal || is_other) && short_blocks.iter().all(|(known, _)| *known != token) {
            short_blocks.push((token, if is_refusal { 0.0 } else { 5.0 }));
        }
    }
    let mut found = search(std::slice::from_ref(text), Layout::default(), MOST_ANSWER_COST);
    for (line, cost) in short_blocks {
        let empty = Layout { parts: Vec::new(), short_block: Some(line) };
        let own = search(std::slice::from_ref(text), empty, MOST_ANSWER_COST).into_iter();
        found.extend(own.map(|candidate| Candidate { cost: candidate.cost + cost, ..candidate }));
    }
    let found = best_first(found);
    if found.first().is_some_and(|best| best.cost < MOST_ANSWER_COST) { found } else { Vec::new() }
}

/// The first line of each block, if the layouts that are nearly as good as the best agree with it.
fn agreed_starts(best_first: &[Candidate], text: &Text) -> Option<Vec<usize>> {
    let (best, others) = best_first.split_first()?;
    let starts = best.layout.block_starts(text)?;
    let mut rivals = others.iter().take_while(|other| other.cost < best.cost + FAR_WORSE);
    rivals.all(|rival| rival.layout.block_starts(text).as_ref() == Some(&starts)).then_some(starts)
}

/// None if a block is empty.
fn offsets(text: &Text, starts: &[usize]) -> Option<Vec<usize>> {
    let offsets = starts.iter().map(|&start| Some(text.lines.get(start)?.offset));
    offsets.collect::<Option<Vec<_>>>().filter(|offsets| offsets.is_sorted_by(|a, b| a < b))
}
