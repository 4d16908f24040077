//! Writing values through a buffer.

use std::fmt;
use std::io::{self, BufWriter, Write};

const BUFFER_SIZE: usize = 1 << 16;

/// A writer that keeps text in a buffer until the buffer is full, flushed or dropped.
///
/// Call [`Output::flush`] after each question in an interactive problem, and before
/// `std::process::exit`, which drops nothing. Time is linear in the bytes written.
///
/// Every method panics if the destination fails.
///
/// ```
/// use algo::io::Output;
///
/// let mut text = Vec::new();
/// let mut output = Output::new(&mut text);
/// output.line(("YES", [3, -1]));
/// output.line(format_args!("{:.3}", 0.5));
/// drop(output);
/// assert_eq!(text, b"YES 3 -1\n0.500\n");
/// ```
pub struct Output<'a> {
    destination: BufWriter<Box<dyn Write + 'a>>,
}

impl<'a> Output<'a> {
    /// Writes to standard output. Text from `println!` can appear before the buffered text.
    pub fn stdout() -> Self {
        Self::new(io::stdout())
    }

    /// Writes to any destination, such as a file.
    pub fn new(destination: impl Write + 'a) -> Self {
        Self { destination: BufWriter::with_capacity(BUFFER_SIZE, Box::new(destination)) }
    }

    /// Writes a value, with nothing after it.
    pub fn write(&mut self, value: impl Writable) {
        value.write_to(self);
    }

    /// Writes a value and ends the line.
    pub fn line(&mut self, value: impl Writable) {
        self.write(value);
        self.write_bytes(b"\n");
    }

    /// Sends everything written so far.
    pub fn flush(&mut self) {
        check(self.destination.flush());
    }

    #[inline]
    fn write_bytes(&mut self, bytes: &[u8]) {
        check(self.destination.write_all(bytes));
    }

    /// Bypasses `Display`, whose support for padding costs more than the digits do.
    #[inline]
    fn write_digits(&mut self, mut value: u64) {
        let mut digits = [0; 20];
        let mut start = digits.len();
        loop {
            start -= 1;
            digits[start] = b'0' + (value % 10) as u8;
            value /= 10;
            if value == 0 {
                break;
            }
        }
        self.write_bytes(&digits[start..]);
    }
}

#[inline]
fn check(result: io::Result<()>) {
    result.expect("cannot write the output");
}

/// What [`Output`] can write: numbers, text and `format_args!` as `Display` shows them, and
/// slices, arrays, vectors and tuples of two to five with a space between their items.
///
/// A `u8` is a number. Write bytes as text with `String::from_utf8_lossy(&bytes).as_ref()`.
pub trait Writable {
    /// Writes this value, with nothing before or after it.
    fn write_to(&self, output: &mut Output);
}

impl Writable for str {
    #[inline]
    fn write_to(&self, output: &mut Output) {
        output.write_bytes(self.as_bytes());
    }
}

impl Writable for String {
    #[inline]
    fn write_to(&self, output: &mut Output) {
        output.write_bytes(self.as_bytes());
    }
}

impl<T: Writable + ?Sized> Writable for &T {
    fn write_to(&self, output: &mut Output) {
        (**self).write_to(output);
    }
}

impl<T: Writable> Writable for [T] {
    fn write_to(&self, output: &mut Output) {
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                output.write_bytes(b" ");
            }
            item.write_to(output);
        }
    }
}

impl<T: Writable, const N: usize> Writable for [T; N] {
    fn write_to(&self, output: &mut Output) {
        self[..].write_to(output);
    }
}

impl<T: Writable> Writable for Vec<T> {
    fn write_to(&self, output: &mut Output) {
        self[..].write_to(output);
    }
}

macro_rules! write_integers {
    ($($signed:ty, $unsigned:ty;)*) => {$(
        impl Writable for $unsigned {
            #[inline]
            fn write_to(&self, output: &mut Output) {
                output.write_digits(*self as u64);
            }
        }

        impl Writable for $signed {
            #[inline]
            fn write_to(&self, output: &mut Output) {
                if *self < 0 {
                    output.write_bytes(b"-");
                }
                self.unsigned_abs().write_to(output);
            }
        }
    )*};
}
write_integers!(i8, u8; i16, u16; i32, u32; i64, u64; isize, usize;);

macro_rules! write_by_display {
    ($($displayed:ty),*) => {$(
        impl Writable for $displayed {
            fn write_to(&self, output: &mut Output) {
                check(write!(output.destination, "{}", self));
            }
        }
    )*};
}
write_by_display!(i128, u128, f32, f64, char, fmt::Arguments<'_>);

macro_rules! write_tuples {
    ($(($($index:tt $part:ident)*))*) => {$(
        impl<A: Writable, $($part: Writable),*> Writable for (A, $($part),*) {
            fn write_to(&self, output: &mut Output) {
                self.0.write_to(output);
                $(
                    output.write_bytes(b" ");
                    self.$index.write_to(output);
                )*
            }
        }
    )*};
}
write_tuples!((1 B) (1 B 2 C) (1 B 2 C 3 D) (1 B 2 C 3 D 4 E));
