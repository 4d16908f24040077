//! Inference on inputs that were generated from a known format.

use proptest::prelude::*;

use super::{Sample, divide_answer, divide_input, draft_spec};
use crate::spec::{InputRequest, Scale, Spec};

/// One test of each, with ` / ` between the lines of its spec.
const FORMATS: &[&str] = &[
    "a b / where / 1 <= a, b <= 10^9",
    "n / a[n] / where / 1 <= n <= 9 / 1 <= a <= 100",
    "n k / a[n] / b[n] / where / 1 <= k <= n <= 9 / -50 <= a, b <= 50",
    "n / s[n] / where / 1 <= n <= 9 / s in [a-c]",
    "h w / g[h][w] / where / 1 <= h, w <= 6 / g in [.#]",
    "n / repeat n - 1: u v / where / 2 <= n <= 8 / 1 <= u, v <= n / tree(u, v)",
    "n m / repeat m: u v w / where / 2 <= n <= 8 / 1 <= m <= 6 / 1 <= u, v <= n / 1 <= w <= 99",
    "n q / a[n] / repeat q: l r / where / 1 <= n, q <= 6 / 1 <= a <= 99 / 1 <= l <= r <= n",
    "n / a[n] / q / repeat q: x / where / 1 <= n, q <= 6 / 1 <= a, x <= 99",
];

fn tests_of(format: &str, seed: u64, count: u64) -> Vec<Vec<u8>> {
    let spec = Spec::parse("input.spec", &format.replace(" / ", "\n")).unwrap();
    let request = |index: u64| InputRequest {
        seed: seed.wrapping_add(index),
        scale: Scale::AnyValues(6),
        shape: None,
        fixed: &[],
    };
    (0..count).map(|index| spec.generate(&request(index)).unwrap().text).collect()
}

fn counted(tests: &[Vec<u8>]) -> Vec<u8> {
    [format!("{}\n", tests.len()).into_bytes(), tests.concat()].concat()
}

fn parts<'a>(text: &'a [u8], bounds: &[usize]) -> Vec<&'a [u8]> {
    bounds.array_windows().map(|&[from, to]| &text[from..to]).collect()
}

fn divided(input: &[u8], tests: usize) -> Option<Vec<&[u8]>> {
    let answer = "YES\n".repeat(tests);
    let sample = Sample { input, answer: Some(answer.as_bytes()) };
    Some(parts(input, &divide_input(sample, &[])?.bounds))
}

#[test]
fn the_common_formats_are_divided() {
    for format in FORMATS {
        let tests = tests_of(format, 1, 6);
        assert_eq!(divided(&counted(&tests), 6).expect(format), tests, "{format}");
    }
}

#[test]
fn lines_of_free_text_are_divided() {
    let tests =
        ["hello world\n", "a b c d\n", "one  2\n", "x\n"].map(|line| line.as_bytes().to_vec());
    assert_eq!(divided(&counted(&tests), 4).unwrap(), tests);
}

#[test]
fn a_search_that_cannot_end_gives_up() {
    let row = |line: usize| "1 ".repeat(line * line % 4 + 1) + "\n";
    let input = "997\n".to_owned() + &(0..20_011).map(row).collect::<String>();
    assert_eq!(divided(input.as_bytes(), 997), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, ..crate::seeded() })]

    #[test]
    fn a_division_is_right_or_missing(format in prop::sample::select(FORMATS), seed: u64, count in 2..9u64) {
        let tests = tests_of(format, seed, count);
        if let Some(found) = divided(&counted(&tests), tests.len()) {
            prop_assert_eq!(found, tests);
        }
    }

    #[test]
    fn an_answer_with_a_length_and_a_list_is_divided(lengths in prop::collection::vec(2..6usize, 3..8)) {
        let answer_to = |&length: &usize| format!("{length}\n{}", "17 23\n".repeat(length));
        let answers = Vec::from_iter(lengths.iter().map(answer_to).map(String::into_bytes));
        let answer = answers.concat();
        let bounds = divide_answer(&vec![&b"100\n"[..]; lengths.len()], &answer).unwrap();
        prop_assert_eq!(parts(&answer, &bounds), answers);
    }

    #[test]
    fn the_common_formats_get_a_draft(format in prop::sample::select(FORMATS), seed: u64) {
        let inputs = tests_of(format, seed, 3);
        let samples = Vec::from_iter(inputs.iter().map(|input| Sample { input, answer: None }));
        let spec = Spec::parse("input.spec", &draft_spec(&samples).unwrap()).unwrap();
        for input in &inputs {
            prop_assert!(spec.validate(input).is_ok());
        }
    }

    #[test]
    fn any_text_is_divided_in_order_or_left(input in "[0-3]\n([0-3 a.-]{0,5}\n){0,9}", answer in "([0-2] ?\n?){0,9}") {
        let sample = Sample { input: input.as_bytes(), answer: Some(answer.as_bytes()) };
        draft_spec(&[sample]);
        if let Some(found) = divide_input(sample, &[]) {
            let tests = parts(sample.input, &found.bounds);
            prop_assert!(tests.iter().all(|test| !test.trim_ascii().is_empty()));
            let bounds = divide_answer(&tests, answer.as_bytes());
            prop_assert!(bounds.is_none_or(|bounds| bounds.is_sorted() && bounds.len() == tests.len() + 1));
        }
    }
}
