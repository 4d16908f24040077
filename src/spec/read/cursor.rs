//! Steps through the lines and tokens of an input. Any number of spaces or tabs may separate
//! tokens.

use crate::spec::model::{Format, Literal, Variable};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    input: &'a [u8],
    pub offset: usize,
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

impl<'a> Cursor<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { input, offset: 0 }
    }

    pub fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.input[self.offset..]
    }

    #[inline]
    fn skip_blanks(&mut self) {
        while self.input.get(self.offset).is_some_and(|&byte| is_blank(byte)) {
            self.offset += 1;
        }
    }

    /// The next token of this line, which is empty at its end.
    pub fn peek(&self) -> &'a [u8] {
        self.clone().token()
    }

    #[inline]
    pub fn token(&mut self) -> &'a [u8] {
        self.skip_blanks();
        let rest = self.rest();
        let length =
            rest.iter().position(|&byte| byte == b'\n' || is_blank(byte)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// Takes the next token, which may end at a separator or have spaces inside it.
    #[inline]
    pub fn field(&mut self, format: Format) -> &'a [u8] {
        if format.stop.is_none() && !format.has_spaces {
            return self.token();
        }
        self.start_field(format);
        let rest = self.rest();
        // A number can start with the same `-` that ends it.
        let ends = |(at, &byte): (usize, &u8)| {
            byte == b'\n'
                || is_blank(byte) && !format.has_spaces
                || Some(byte) == format.stop && at > 0
        };
        let length = rest.iter().enumerate().position(ends).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// Extra spaces around a text with spaces are a part of it, as they are for a solution.
    pub fn start_field(&mut self, format: Format) {
        if !format.has_spaces {
            return self.skip_blanks();
        }
        let is_after_value = self.input[..self.offset].last().is_some_and(|&last| last != b'\n');
        self.offset += usize::from(is_after_value && self.rest().starts_with(b" "));
    }

    /// Takes the literal if it is next, with spaces only on the sides that have them.
    #[inline]
    pub fn literal(&mut self, literal: &Literal) -> bool {
        let mut ahead = *self;
        if !literal.joins_previous {
            ahead.skip_blanks();
        }
        let is_next = ahead.rest().strip_prefix(literal.text.as_bytes()).is_some_and(|after| {
            after.first().is_none_or(|&byte| byte == b'\n' || is_blank(byte) != literal.joins_next)
        });
        if is_next {
            self.offset = ahead.offset + literal.text.len();
        }
        is_next
    }

    /// Takes one byte of a word whose length is known.
    #[inline]
    pub fn byte(&mut self) -> u8 {
        self.offset += 1;
        self.input[self.offset - 1]
    }

    /// The tokens left on this line.
    pub fn tokens(mut self) -> impl Iterator<Item = &'a [u8]> {
        std::iter::from_fn(move || Some(self.token()).filter(|token| !token.is_empty()))
    }

    /// Moves to the next line, unless this one has another token.
    #[inline(always)]
    pub fn end_line(&mut self) -> bool {
        self.skip_blanks();
        match self.input.get(self.offset) {
            Some(b'\n') => self.offset += 1,
            Some(_) => return false,
            None => {}
        }
        true
    }

    /// How many lines are left, without the blank ones at the end.
    pub fn lines_left(&self) -> usize {
        let rest = self.rest().trim_ascii_end();
        memchr::memchr_iter(b'\n', rest).count() + usize::from(!rest.is_empty())
    }

    /// Takes the next token as a value of the variable: a number, or one of its words.
    #[inline(always)]
    pub fn value(&mut self, variable: &Variable) -> Result<i128, NumberError> {
        if let Some(words) = &variable.words {
            let token = self.field(variable.format);
            let number = || any_number(token, variable).ok();
            let number = || number().filter(|&it| words.has_numbers && it > words.codes().high);
            return words.code(token).or_else(number).ok_or(NumberError::NotANumber);
        }
        if variable.places == 0
            && variable.format.is_plain()
            && let Some(value) = self.short_integer()
        {
            return Ok(value.into());
        }
        any_number(self.field(variable.format), variable)
    }

    /// Takes the next token if it is an integer of up to 18 digits, at most one space away.
    #[inline(always)]
    pub fn short_integer(&mut self) -> Option<i64> {
        let mut start = self.offset + usize::from(*self.input.get(self.offset)? == b' ');
        let is_negative = *self.input.get(start)? == b'-';
        start += usize::from(is_negative);
        let ahead: &[u8; 19] = self.input.get(start..)?.first_chunk()?;
        let (mut value, mut length) = (0, 0);
        while length < 18 && ahead[length].is_ascii_digit() {
            value = value * 10 + i64::from(ahead[length] - b'0');
            length += 1;
        }
        if length == 0 || length > 1 && ahead[0] == b'0' || !matches!(ahead[length], b' ' | b'\n') {
            return None;
        }
        self.offset = start + length;
        Some(if is_negative { -value } else { value })
    }
}

pub enum NumberError {
    NotANumber,
    NoSign,
    TooFewDigits,
    LeadingZero,
    TooManyPlaces,
    TooLarge,
}

fn any_number(
    token: &[u8],
    &Variable { places, format, .. }: &Variable,
) -> Result<i128, NumberError> {
    let unsigned = match token {
        [b'-', unsigned @ ..] => unsigned,
        [b'+', unsigned @ ..] if format.has_sign => unsigned,
        _ if format.has_sign => return Err(NumberError::NoSign),
        _ => token,
    };
    let (whole, fraction) = match unsigned.iter().position(|&byte| byte == b'.') {
        Some(point) if places > 0 && point + 1 < unsigned.len() => {
            (&unsigned[..point], &unsigned[point + 1..])
        }
        _ => (unsigned, &[][..]),
    };
    let digits = || whole.iter().chain(fraction);
    if whole.is_empty() || !digits().all(u8::is_ascii_digit) {
        return Err(NumberError::NotANumber);
    }
    if whole.len() < format.digits.into() {
        return Err(NumberError::TooFewDigits);
    }
    if whole.len() > format.digits.max(1).into() && whole[0] == b'0' {
        return Err(NumberError::LeadingZero);
    }
    let padding =
        (places as usize).checked_sub(fraction.len()).ok_or(NumberError::TooManyPlaces)?;
    let append =
        |value: i128, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    let mut padded = digits().chain(std::iter::repeat_n(&b'0', padding));
    let value = padded.try_fold(0, append).ok_or(NumberError::TooLarge)?;
    Ok(if token[0] == b'-' { -value } else { value })
}
