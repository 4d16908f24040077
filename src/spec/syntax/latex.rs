//! The LaTeX that only changes how a formula looks: spaces, sizes and fonts.

#[rustfmt::skip]
const SPACING: [&str; 18] = [
    "$", "\u{200b}", "\u{e020}", "~", "\\,", "\\;", "\\:", "\\!", "\\ ", "\\(", "\\)", "\\quad",
    "\\qquad", "\\displaystyle", "\\limits", "\\nolimits", "\\item", "•",
];
const BRACKET_SIZES: [&str; 6] = ["\\left", "\\right", "\\bigl", "\\bigr", "\\big", "\\Big"];
const FONTS: [&str; 8] = [
    "\\mathrm{",
    "\\mathit{",
    "\\mathbf{",
    "\\textbf{",
    "\\text{",
    "\\textrm{",
    "\\textit{",
    "\\operatorname{",
];

/// Skips the markup between the tokens of a line.
#[derive(Default)]
pub struct Markup {
    /// Inside a `\text{for all}`, whose closing brace is not a token.
    is_in_text: bool,
}

impl Markup {
    pub fn skip<'a>(&mut self, mut text: &'a str) -> &'a str {
        loop {
            text = text.trim_start();
            let before_bracket = |rest: &&str| rest.starts_with(['(', ')', '|', '\\']);
            if let Some(rest) = after(text, &SPACING) {
                text = rest;
            } else if let Some(rest) = after(text, &BRACKET_SIZES).filter(before_bracket) {
                text = rest;
            } else if let Some(rest) = after(text, &FONTS).filter(|_| styled_word(text).is_none()) {
                (text, self.is_in_text) = (rest, true);
            } else if let Some(rest) = text.strip_prefix('}').filter(|_| self.is_in_text) {
                (text, self.is_in_text) = (rest, false);
            } else {
                return text;
            }
        }
    }
}

fn after<'a>(text: &'a str, commands: &[&str]) -> Option<&'a str> {
    commands.iter().find_map(|command| text.strip_prefix(command))
}

/// Whether nothing but markup and a comment is left.
pub fn is_blank(text: &str) -> bool {
    let rest = Markup::default().skip(text);
    rest.is_empty() || rest.starts_with('#')
}

/// The `cnt` of `\mathit{cnt}`, and what follows it.
pub fn styled_word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = after(text, &FONTS)?.split_once('}')?;
    (word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric))
        .then_some((word, rest))
}

/// The `yes` of `\texttt{yes}`, and the length of the whole.
pub fn typewriter_word(text: &str) -> Option<(&str, usize)> {
    let (word, rest) = after(text, &["\\texttt{", "\\mathtt{"])?.split_once('}')?;
    Some((word, text.len() - rest.len()))
}

/// The length of the `{...}` that starts the text, or else 0.
pub fn group_length(text: &str) -> usize {
    let mut depth = 0;
    let close = text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth <= 0
    });
    close.filter(|_| text.starts_with('{')).map_or(0, |close| close + 1)
}
