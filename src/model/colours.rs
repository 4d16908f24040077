//! The escape sequences that set a colour, and which of them a terminal may get.

#[derive(Clone, Copy, PartialEq)]
pub enum Colours {
    /// Bold, dim, and the colours that are readable on any background. They can hide nothing.
    Plain,
    /// Every style except hidden and blinking text. It is for a solution's own debug output, where
    /// the style is reset at the end of each line.
    Any,
}

/// One such sequence.
pub struct Style<'a> {
    pub text: &'a str,
    codes: &'a str,
}

impl<'a> Style<'a> {
    pub fn at_start_of(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix("\x1b[")?;
        let (codes, rest) =
            rest.split_at(rest.find(|next: char| !next.is_ascii_digit() && next != ';')?);
        let rest = rest.strip_prefix('m')?;
        // GCC also clears the rest of the line.
        let rest = rest.strip_prefix("\x1b[K").unwrap_or(rest);
        Some(Self { text: &text[..text.len() - rest.len()], codes })
    }

    pub fn is_reset(&self) -> bool {
        self.codes.bytes().all(|byte| byte == b'0')
    }

    pub fn is_among(&self, colours: Colours) -> bool {
        let code = |code: &str| if code.is_empty() { Some(0) } else { code.parse().ok() };
        let Some(codes) = self.codes.split(';').map(code).collect::<Option<Vec<u8>>>() else {
            return false;
        };
        let mut rest = &codes[..];
        loop {
            rest = match (colours, rest) {
                (_, []) => return true,
                (_, [0..=2 | 31..=36 | 91..=96, rest @ ..] | [38, 5, 9..=14, rest @ ..]) => rest,
                (Colours::Plain, _) => return false,
                (_, [38 | 48, 5, _, rest @ ..] | [38 | 48, 2, _, _, _, rest @ ..]) => rest,
                (_, [3 | 4 | 7 | 9 | 21..=37 | 39..=47 | 49 | 90..=107, rest @ ..]) => rest,
                _ => return false,
            };
        }
    }
}
