//! Reading values that are separated by whitespace.

use std::any::type_name;
use std::io::{self, ErrorKind, Read};
use std::str::{self, FromStr};

const BUFFER_SIZE: usize = 1 << 16;

/// A reader of words. Spaces, line ends and all other bytes below 0x21 separate them.
///
/// It waits only for the byte after the value that you ask for, so it works in interactive problems.
/// Time is linear in the bytes read, and memory in the longest word or line asked for.
///
/// Every method panics if the source fails.
///
/// ```
/// use algo::io::Input;
///
/// let mut input = Input::new("2 tap\n-5 7\n".as_bytes());
/// let (count, name): (usize, String) = input.read();
/// assert_eq!(name, "tap");
/// assert_eq!(input.vec::<i32>(count), [-5, 7]);
/// assert!(input.at_end());
/// ```
pub struct Input<'a> {
    source: Box<dyn Read + 'a>,
    /// The bytes that have arrived and are still unread are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
}

impl<'a> Input<'a> {
    /// Reads standard input. Make only one, since each keeps the bytes that it has buffered.
    pub fn stdin() -> Self {
        Self::new(io::stdin())
    }

    /// Reads any source, such as a file.
    pub fn new(source: impl Read + 'a) -> Self {
        Self { source: Box::new(source), buffer: vec![0; BUFFER_SIZE], start: 0, end: 0 }
    }

    /// The next value.
    ///
    /// # Panics
    /// At the end of the input, or if the next word is not a `T`, as when a number is too large.
    #[track_caller]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read_from(self)
    }

    /// The next `count` values.
    ///
    /// # Panics
    /// As [`Input::read`] does.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, count: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(count);
        for _ in 0..count {
            values.push(self.read());
        }
        values
    }

    /// The bytes of the next word.
    ///
    /// # Panics
    /// At the end of the input.
    #[track_caller]
    pub fn word(&mut self) -> Vec<u8> {
        self.take_until(is_separator).to_vec()
    }

    /// The text from the next word to the last one on its line. Blank lines are skipped.
    ///
    /// # Panics
    /// At the end of the input, or if the text is not UTF-8.
    #[track_caller]
    pub fn line(&mut self) -> String {
        let line = self.take_until(|byte| byte == b'\n');
        let blanks = line.iter().rev().take_while(|byte| byte.is_ascii_whitespace()).count();
        parse(&line[..line.len() - blanks])
    }

    /// Whether no word is left. This waits until one starts or the input ends.
    #[inline]
    pub fn at_end(&mut self) -> bool {
        loop {
            while self.start < self.end {
                if !is_separator(self.buffer[self.start]) {
                    return false;
                }
                self.start += 1;
            }
            if !self.refill() {
                return true;
            }
        }
    }

    #[inline]
    #[track_caller]
    fn skip_to_word(&mut self) {
        assert!(!self.at_end(), "read past the end of the input");
    }

    #[inline]
    #[track_caller]
    fn take_until(&mut self, is_stop: impl Fn(u8) -> bool) -> &[u8] {
        self.skip_to_word();
        let mut length = 0;
        loop {
            let unseen = &self.buffer[self.start + length..self.end];
            if let Some(offset) = unseen.iter().position(|&byte| is_stop(byte)) {
                length += offset;
                break;
            }
            length += unseen.len();
            if !self.refill() {
                break;
            }
        }
        self.start += length;
        &self.buffer[self.start - length..self.start]
    }

    /// Adds to the unread bytes, unless the input has ended. It reads only once, because a second
    /// read could wait for an interactor that is itself waiting for a reply.
    #[cold]
    fn refill(&mut self) -> bool {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
        }
        if self.end == self.buffer.len() {
            self.buffer.resize(2 * self.end, 0);
        }
        loop {
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(count) => {
                    self.end += count;
                    return count > 0;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => panic!("cannot read the input: {}", error),
            }
        }
    }
}

/// What [`Input::read`] can return: an integer, a float or a `String` from one word, a `char` from
/// one byte of a word, and a tuple of two to five of these.
pub trait Readable: Sized {
    /// Reads one value, and panics if there is none.
    #[track_caller]
    fn read_from(input: &mut Input) -> Self;
}

impl Readable for char {
    fn read_from(input: &mut Input) -> Self {
        input.skip_to_word();
        input.start += 1;
        char::from(input.buffer[input.start - 1])
    }
}

macro_rules! read_integers {
    ($($integer:ty)*) => {$(
        impl Readable for $integer {
            #[inline]
            fn read_from(input: &mut Input) -> Self {
                let word = input.take_until(is_separator);
                match short_integer(word).map(std::convert::TryFrom::try_from) {
                    Some(Ok(value)) => value,
                    _ => parse(word),
                }
            }
        }
    )*};
}
read_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! read_by_parsing {
    ($($parsed:ty)*) => {$(
        impl Readable for $parsed {
            fn read_from(input: &mut Input) -> Self {
                parse(input.take_until(is_separator))
            }
        }
    )*};
}
read_by_parsing!(f32 f64 String);

macro_rules! read_tuples {
    ($(($($part:ident)*))*) => {$(
        impl<$($part: Readable),*> Readable for ($($part,)*) {
            fn read_from(input: &mut Input) -> Self {
                ($(input.read::<$part>(),)*)
            }
        }
    )*};
}
read_tuples!((A B) (A B C) (A B C D) (A B C D E));

#[inline]
fn is_separator(byte: u8) -> bool {
    byte <= b' '
}

/// The value of up to 18 digits, which cannot overflow and so need no check at each step.
#[inline]
fn short_integer(word: &[u8]) -> Option<i64> {
    let negative = word[0] == b'-';
    let digits = &word[usize::from(negative)..];
    if digits.is_empty() || digits.len() > 18 {
        return None;
    }
    let mut value = 0;
    for &digit in digits {
        if !digit.is_ascii_digit() {
            return None;
        }
        value = 10 * value + i64::from(digit - b'0');
    }
    Some(if negative { -value } else { value })
}

#[track_caller]
fn parse<T: FromStr>(text: &[u8]) -> T {
    match str::from_utf8(text).map(str::parse) {
        Ok(Ok(value)) => value,
        _ => {
            let start = String::from_utf8_lossy(&text[..text.len().min(60)]);
            panic!("cannot read {:?} as {}", start, type_name::<T>())
        }
    }
}
