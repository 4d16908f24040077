//! A text as lines, each reduced to what says something about its layout.

/// How many tokens at the start of a line can be sizes.
pub const FIELDS: usize = 6;

/// The first tokens of a line, where they are numbers that could count something.
pub type Counts = [Option<u32>; FIELDS];

pub struct Line<'a> {
    /// From 1, with the blank lines counted.
    pub number: usize,
    /// Where it starts in the text.
    pub offset: usize,
    pub text: &'a [u8],
    /// How many tokens it has.
    pub width: usize,
    pub counts: Counts,
    /// Which of its first tokens are not numbers.
    pub words: [bool; FIELDS],
    pub last_length: usize,
}

/// The lines that are not blank. Samples have blank lines between their tests or not, and leave out
/// the line of an empty list or not, so a blank line says nothing.
pub fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let mut offset = 0;
    let all = text.split_inclusive(|&byte| byte == b'\n').enumerate().map(|(index, text)| {
        offset += text.len();
        Line::new(index + 1, offset - text.len(), text)
    });
    all.filter(|line| line.width > 0).collect()
}

/// Without the blank lines at the end.
pub fn line_count(text: &[u8]) -> usize {
    text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').count()
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

impl<'a> Line<'a> {
    fn new(number: usize, offset: usize, text: &'a [u8]) -> Self {
        let (width, counts, words, last_length) = Default::default();
        let mut line = Self { number, offset, text, width, counts, words, last_length };
        for (column, token) in line.tokens().enumerate() {
            if column < FIELDS {
                line.counts[column] = integer(token).and_then(|value| value.try_into().ok());
                line.words[column] = !is_number(token);
            }
            (line.width, line.last_length) = (column + 1, token.len());
        }
        line
    }

    pub fn tokens(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        tokens(self.text)
    }

    pub fn first_token(&self) -> &'a [u8] {
        self.tokens().next().unwrap_or_default()
    }
}

/// Only an integer as a program prints one. `007` and `+1` are words.
pub fn integer(token: &[u8]) -> Option<i128> {
    if !matches!(token, b"0" | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]) {
        return None;
    }
    str::from_utf8(token).ok()?.parse().ok()
}

/// A word of digits counts too, because `0110` and `1010` may be words of one kind.
fn is_number(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    digits.first().is_some_and(u8::is_ascii_digit)
        && digits.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.')
}
