//! The ways in which tools and archives name their cases.

/// Patterns match the end of a path, in any letter case. `*` is part of a file's name, `?` the
/// same without a dot, and `#` digits. What they stand for names the case.
pub struct Layout {
    pub input: &'static str,
    /// In order of preference: beside `.ans`, some tools keep the last actual output in `.out`.
    pub answers: &'static [&'static str],
    /// So loose a pattern that only an answer beside it shows a file to be an input.
    pub needs_answer: bool,
}

const fn layout(input: &'static str, answers: &'static [&'static str]) -> Layout {
    Layout { input, answers, needs_answer: false }
}

pub const LAYOUTS: [Layout; 11] = [
    // Library Checker.
    layout("in/*.in", &["out/*.out", "out/*.ans"]),
    // Our own; ICPC, oj, CSES, USACO, CP Editor, rust-competitive-helper.
    layout("*.in", &["*.ans", "*.out", "*.sol"]),
    // AtCoder, cargo-compete.
    layout("in/*.txt", &["out/*.txt", "out/*.out"]),
    layout("in/?", &["out/?"]),
    // CMS, task-maker.
    layout("input/input#.txt", &["output/output#.txt"]),
    layout("input#.txt", &["output#.txt"]),
    // cf-tool.
    layout("in#.txt", &["ans#.txt", "out#.txt"]),
    // cpbooster, whose `.out#` is only ever the last actual output.
    layout("*.in#", &["*.ans#"]),
    // USACO.
    layout("I.#", &["O.#"]),
    // Polygon.
    Layout { input: "#", answers: &["#.a"], needs_answer: true },
    // AtCoder, where the inputs lie beside `out/`.
    Layout { input: "*.txt", answers: &["out/*.txt"], needs_answer: true },
];

/// A path split by a pattern.
#[derive(Debug, PartialEq)]
pub struct Match<'a> {
    /// The folders before the pattern, with their last slash.
    pub group: &'a str,
    pub parts: Vec<&'a str>,
}

impl<'a> Match<'a> {
    pub fn of(pattern: &str, path: &'a str) -> Option<Self> {
        let folders = pattern.matches('/').count();
        let start = path.rmatch_indices('/').nth(folders).map_or(0, |(at, _)| at + 1);
        let mut parts = Vec::new();
        consume(pattern, &path[start..], &mut parts).then(|| Self { group: &path[..start], parts })
    }

    pub fn name(&self) -> String {
        format!("{}{}", self.group, self.parts.join("_"))
    }

    /// The path that `pattern` gives for the same case.
    pub fn path(&self, pattern: &str) -> String {
        let mut parts = self.parts.iter();
        let mut path = self.group.to_owned();
        for character in pattern.chars() {
            match character {
                '*' | '?' | '#' => path.extend(parts.next().copied()),
                _ => path.push(character),
            }
        }
        path
    }
}

fn consume<'a>(pattern: &str, text: &'a str, parts: &mut Vec<&'a str>) -> bool {
    let Some(wildcard) = pattern.find(['*', '?', '#']) else {
        return pattern.eq_ignore_ascii_case(text);
    };
    let Some((_, text)) = text
        .split_at_checked(wildcard)
        .filter(|(head, _)| head.eq_ignore_ascii_case(&pattern[..wildcard]))
    else {
        return false;
    };
    let longest = match &pattern[wildcard..=wildcard] {
        "*" => text.find('/'),
        "?" => text.find(['/', '.']),
        _ => text.find(|character: char| !character.is_ascii_digit()),
    };
    (1..=longest.unwrap_or(text.len())).rev().filter(|&end| text.is_char_boundary(end)).any(|end| {
        let kept = parts.len();
        parts.push(&text[..end]);
        let rest_fits = consume(&pattern[wildcard + 1..], &text[end..], parts);
        parts.truncate(if rest_fits { parts.len() } else { kept });
        rest_fits
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_match_spells_its_path_again(path in "([aé]/|in/|input/){0,2}(in|input|I\\.|[aé.]{1,3})?[0-9]{0,2}(\\.in|\\.IN|\\.txt|\\.in1)?") {
            for layout in &LAYOUTS {
                if let Some(found) = Match::of(layout.input, &path) {
                    prop_assert!(found.path(layout.input).eq_ignore_ascii_case(&path));
                }
            }
        }
    }
}
