//! Prints values as the text of an input.

use super::model::{Role, Variable};

/// Puts one space between the tokens of a line.
#[derive(Default)]
pub struct Writer {
    pub text: Vec<u8>,
}

impl Writer {
    #[inline]
    pub fn begin_token(&mut self) {
        if self.text.last().is_some_and(|&last| last != b'\n') {
            self.text.push(b' ');
        }
    }

    pub fn end_line(&mut self) {
        self.text.push(b'\n');
    }

    pub fn literal(&mut self, word: &str) {
        self.begin_token();
        self.text.extend_from_slice(word.as_bytes());
    }

    #[inline(always)]
    pub fn value(&mut self, variable: &Variable, value: i128) {
        match variable.role {
            Role::Letter => self.text.push(value as u8),
            Role::Number if let Some(word) = variable.word(value) => self.literal(word),
            Role::Number if variable.places > 0 => self.literal(&decimal(value, variable.places)),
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
        _ => decimal(value, variable.places),
    }
}

fn decimal(value: i128, places: u32) -> String {
    if places == 0 {
        return value.to_string();
    }
    let (sign, unit) = (if value < 0 { "-" } else { "" }, 10u128.pow(places));
    let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
    format!("{sign}{whole}.{fraction:0width$}", width = places as usize)
}
