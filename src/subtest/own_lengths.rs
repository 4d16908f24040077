//! Dividing an answer by how many lines the solution prints for each sub-test. A wrong solution
//! still prints the right number for nearly all of them. That divides an answer of no simple format,
//! and corrects a format that fits by chance.

use anyhow::Result;

use super::division::Division;
use super::trials::{Trials, output_of};
use crate::infer::tokens;

/// Each needs a run of its own.
const MOST_SUBTESTS: usize = 50;

type Lines<'a> = Vec<&'a [u8]>;

pub fn divide_answer(division: &mut Division, trials: &Trials) -> Result<()> {
    let Some(answer) = division.answer() else { return Ok(()) };
    if division.has_plain_answer() || division.count() > MOST_SUBTESTS {
        return Ok(());
    }
    let cases = Vec::from_iter((1..=division.count()).map(|index| division.alone(index)));
    let outputs: Vec<Vec<u8>> =
        trials.run_all(&cases)?.iter().map(output_of).collect::<Result<_>>()?;
    let is_better = |own: &Vec<usize>| {
        let inferred = division.answer_bounds.as_ref();
        inferred.is_none_or(|inferred| overrides(own, inferred, answer, &outputs))
    };
    if let Some(own) = bounds(answer, &outputs).filter(is_better) {
        division.answer_bounds = Some(own);
    }
    Ok(())
}

/// Whether more of its parts are just what the solution printed.
fn overrides(own: &[usize], inferred: &[usize], answer: &[u8], outputs: &[Vec<u8>]) -> bool {
    let printed_parts = |bounds: &[usize]| {
        let parts = bounds.array_windows().map(|&[from, to]| &answer[from..to]);
        parts.zip(outputs).filter(|(part, output)| tokens(part).eq(tokens(output))).count()
    };
    printed_parts(own) > printed_parts(inferred)
}

/// One sub-test may have printed too many lines or too few. It is the one that leaves the most
/// others right, if there is only one such.
fn bounds(answer: &[u8], outputs: &[Vec<u8>]) -> Option<Vec<usize>> {
    let expected = filled_lines(answer);
    let printed: Vec<Lines> = outputs.iter().map(|output| filled_lines(output)).collect();
    let total: usize = printed.iter().map(Vec::len).sum();
    let with_odd = |odd: usize| {
        let mut lengths = Vec::from_iter(printed.iter().map(Vec::len));
        lengths[odd] = (lengths[odd] + expected.len()).checked_sub(total)?;
        let mut rest = &expected[..];
        let parts = lengths.iter().map(|&length| rest.split_off(..length));
        let parts: Vec<&[&[u8]]> = parts.collect::<Option<_>>()?;
        Some((score(&parts, &printed)?, lengths))
    };
    let mut candidates = Vec::from_iter((0..printed.len()).filter_map(with_odd));
    candidates.sort_by(|a, b| b.cmp(a));
    candidates.dedup();
    let [(best, lengths), others @ ..] = &candidates[..] else { return None };
    if others.iter().any(|(other, _)| other[0] >= best[0] || other[1] >= best[1]) {
        return None;
    }
    let offset = |line: usize| expected.get(line).and_then(|line| answer.element_offset(&line[0]));
    let mut line = 0;
    let ends = lengths.iter().map(|length| {
        line += length;
        offset(line).unwrap_or(answer.len())
    });
    Some([0].into_iter().chain(ends).collect())
}

/// Two points for each part that the solution printed, and one for each that has the same shape.
/// The second total adds one if a part or its output is only the start of the other. None if more
/// than one part is unlike its output, because lines may then have shifted between them.
fn score(parts: &[&[&[u8]]], printed: &[Lines]) -> Option<[usize; 2]> {
    let (mut points, mut cut_short, mut unlike) = (0, 0, 0);
    for (part, printed) in parts.iter().zip(printed) {
        let pairs = || part.iter().zip(printed).map(|(a, b)| (tokens(a), tokens(b)));
        let starts_alike = !part.is_empty() && !printed.is_empty() && pairs().all(|(a, b)| a.eq(b));
        if part.len() != printed.len() || pairs().any(|(a, b)| a.count() != b.count()) {
            unlike += 1;
            cut_short += usize::from(starts_alike);
        } else if !part.is_empty() {
            points += 1 + usize::from(starts_alike);
        }
    }
    let is_silent = printed.iter().filter(|lines| lines.is_empty()).count() * 2 > printed.len();
    (unlike <= 1 && !is_silent).then_some([points, points + cut_short])
}

fn filled_lines(text: &[u8]) -> Lines<'_> {
    text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines are written as words, and `|` separates the sub-tests.
    fn divided(answer: &str, outputs: &str) -> Option<String> {
        let text = |words: &str| {
            words.split_whitespace().map(|word| format!("{word}\n")).collect::<String>()
        };
        let answer = text(answer);
        let outputs = Vec::from_iter(outputs.split('|').map(|output| text(output).into_bytes()));
        let bounds = bounds(answer.as_bytes(), &outputs)?;
        let part = |&[from, to]: &[usize; 2]| answer[from..to].trim().replace('\n', " ");
        Some(Vec::from_iter(bounds.array_windows().map(part)).join("|"))
    }

    #[test]
    fn the_missing_or_extra_lines_go_to_the_sub_test_that_leaves_the_others_right() {
        let parts = Some("1 2|3 4 5|6".to_owned());
        for outputs in ["1 2|3 0 5|6", "0 2|3 0 5|0", "1 2||6", "1 2|3 4 5|6 7"] {
            assert_eq!(divided("1 2 3 4 5 6", outputs), parts, "{outputs}");
        }
    }

    #[test]
    fn it_gives_up_if_two_sub_tests_could_own_a_line() {
        assert_eq!(divided("1 2 3 4 5 6", "1 2|3|6"), None);
        // The second output is right too, and the first is cut short.
        assert_eq!(divided("YES 1 YES 2", "YES|YES 3"), None);
        assert_eq!(divided("1 1 1 1", "1|1 1"), None);
        assert_eq!(divided("1 2 3 4", "||"), None);
    }
}
