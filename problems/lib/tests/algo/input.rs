//! `Input` against `split_whitespace` and `parse`.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::panic::catch_unwind;

use algo::io::Input;

use crate::random::Random;

/// Returns one piece per read. A real pipe would block where this one has no more pieces.
struct Pipe(VecDeque<Vec<u8>>);

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let piece = self.0.pop_front().expect("waited for input never sent");
        buffer[..piece.len()].copy_from_slice(&piece);
        Ok(piece.len())
    }
}

#[test]
fn integers_survive_any_spacing_and_any_cutting_into_pieces() {
    let mut random = Random(1);
    for _ in 0..300 {
        let values: Vec<i64> = (0..random.below(40)).map(|_| random.integer()).collect();
        let text: String = values
            .iter()
            .map(|value| value.to_string() + [" ", "\n", "\r\n", " \t "][random.below(4)])
            .collect();
        let pieces = text.as_bytes().chunks(1 + random.below(30));
        let mut input = Input::new(Pipe(pieces.map(Vec::from).chain([vec![]]).collect()));
        assert_eq!(input.vec::<i64>(values.len()), values);
        assert!(input.at_end());
    }
}

#[test]
fn integers_are_accepted_and_refused_as_parse_does() {
    macro_rules! compare {
        ($word:expr, $($integer:ty)*) => {$(
            let read = catch_unwind(|| Input::new($word.as_bytes()).read::<$integer>());
            assert_eq!(read.ok(), $word.parse().ok(), "{} as {}", $word, stringify!($integer));
        )*};
    }
    let powers = [7, 8, 31, 32, 63, 64, 126].map(|exponent| 1_i128 << exponent);
    let edges = powers.into_iter().flat_map(|n| [n - 1, n, -n, -n - 1]);
    let odd = ["0", "007", "+5", "-", "--1", "1-", "1.0", "1e3", "x"].map(String::from);
    for word in edges.map(|edge| edge.to_string()).chain(odd) {
        compare!(word, i8 u8 i32 u32 i64 u64 i128 u128 usize);
    }
}

#[test]
fn a_reply_is_read_without_waiting_for_the_next() {
    let replies = ["3 4\n", "yes\r\n", "two words\n", "<"];
    let mut input = Input::new(Pipe(replies.map(Vec::from).into()));
    assert_eq!(input.read::<(u32, u32)>(), (3, 4));
    assert_eq!(input.word(), b"yes");
    assert_eq!(input.line(), "two words");
    assert_eq!(input.read::<char>(), '<');
}

#[test]
fn kinds_mix_and_the_last_newline_is_optional() {
    let mut input = Input::new("2.5 어항 #.\r\n\r\n  a  b \r\n7".as_bytes());
    let mixed: (f64, String, char, char) = input.read();
    assert_eq!(mixed, (2.5, "어항".to_owned(), '#', '.'));
    assert_eq!(input.line(), "a  b");
    assert_eq!(input.read::<u8>(), 7);
    assert!(input.at_end());
}

#[test]
fn a_word_can_outgrow_the_buffer() {
    let long = "abcdefg".repeat(50_000);
    let text = format!("1 {long} 2");
    let read: (u8, String, u8) = Input::new(text.as_bytes()).read();
    assert!(read == (1, long, 2));
}

#[test]
#[should_panic(expected = "read past the end of the input")]
fn reading_too_much_says_so() {
    Input::new("1 \n".as_bytes()).vec::<u8>(2);
}

#[test]
#[should_panic(expected = "cannot read \"3000000000\" as i32")]
fn an_overflow_names_the_word_and_the_type() {
    Input::new("3000000000".as_bytes()).read::<i32>();
}
