//! Prints values as the text of an input.

use super::model::{Literal, Role, Variable};

/// Puts one space between the tokens of a line.
#[derive(Default)]
pub struct Writer {
    pub text: Vec<u8>,
    /// Where the latest separator ends. No space follows it.
    joined_at: usize,
}

impl Writer {
    #[inline]
    pub fn begin_token(&mut self) {
        if self.text.last().is_some_and(|&last| last != b'\n') && self.text.len() != self.joined_at
        {
            self.text.push(b' ');
        }
    }

    pub fn end_line(&mut self) {
        self.text.push(b'\n');
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        if self.joined_at > length {
            self.joined_at = 0;
        }
    }

    pub fn literal(&mut self, literal: &Literal) {
        if !literal.joins_previous {
            self.begin_token();
        }
        self.text.extend_from_slice(literal.text.as_bytes());
        if literal.joins_next {
            self.joined_at = self.text.len();
        }
    }

    fn token(&mut self, word: &str) {
        self.begin_token();
        self.text.extend_from_slice(word.as_bytes());
    }

    #[inline(always)]
    pub fn value(&mut self, variable: &Variable, value: i128) {
        match variable.role {
            Role::Letter => self.text.push(value as u8),
            Role::Number if let Some(word) = variable.word(value) => self.token(word),
            Role::Number if variable.places > 0 || !variable.format.is_plain() => {
                self.token(&decimal(variable, value));
            }
            Role::Number => {
                self.begin_token();
                let mut digits = itoa::Buffer::new();
                match i64::try_from(value) {
                    Ok(digit @ 0..10) => self.text.push(b'0' + digit as u8),
                    Ok(narrow) => self.text.extend_from_slice(digits.format(narrow).as_bytes()),
                    Err(_) => self.text.extend_from_slice(digits.format(value).as_bytes()),
                }
            }
            _ => {}
        }
    }
}

/// A value as a message shows it.
pub fn show(variable: &Variable, value: i128) -> String {
    match variable.role {
        Role::Letter => format!("\"{}\"", (value as u8).escape_ascii()),
        _ if let Some(word) = variable.word(value) => format!("\"{word}\""),
        Role::Choice => (value + 1).to_string(),
        _ => decimal(variable, value),
    }
}

fn decimal(&Variable { places, format, .. }: &Variable, value: i128) -> String {
    let plus = if format.has_sign { "+" } else { "" };
    let (sign, unit) = (if value < 0 { "-" } else { plus }, 10u128.pow(places));
    let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
    let (digits, places) = (usize::from(format.digits), places as usize);
    match places {
        0 => format!("{sign}{whole:0digits$}"),
        _ => format!("{sign}{whole:0digits$}.{fraction:0places$}"),
    }
}
