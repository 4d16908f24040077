//! How values are written, where that is not a plain token between spaces.

/// A word that appears in the input as the layout writes it.
#[derive(Clone, Debug)]
pub struct Literal {
    pub text: String,
    /// Whether there is no space before it, as for the separator in `h":"m`.
    pub joins_previous: bool,
    pub joins_next: bool,
}

impl From<String> for Literal {
    fn from(text: String) -> Self {
        Self { text, joins_previous: false, joins_next: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// Zeros come before a number that has fewer digits than this.
    pub digits: u8,
    /// Whether a number that is not negative starts with `+`.
    pub has_sign: bool,
    /// Whether a text can have spaces, so that it ends only with its line or at `stop`.
    pub has_spaces: bool,
    /// The first character of the separator that follows it.
    pub stop: Option<u8>,
}

impl Format {
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.digits == 0 && !self.has_sign && self.stop.is_none()
    }
}
