//! Splits C or C++ into the lines that the preprocessor sees, so that a directive inside a comment
//! or a string is not taken for one.

/// One logical line. A block comment, a raw string or a backslash can make it span several.
pub struct Line<'a> {
    pub number: usize,
    /// As written, without the final newline.
    pub text: &'a str,
    /// The same, with each comment replaced by a space.
    pub code: String,
}

impl Line<'_> {
    /// The name and the rest of a preprocessor directive.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let directive = self.code.trim().strip_prefix('#')?.trim_start();
        let end = directive.find(|c: char| !c.is_ascii_alphabetic());
        let (name, rest) = directive.split_at(end.unwrap_or(directive.len()));
        Some((name, rest.trim_start()))
    }

    /// Each `__has_include(<name>)` in a condition, with its `<name>`.
    pub fn asked_headers(&self) -> Vec<(&str, &str)> {
        let Some(("if" | "elif", condition)) = self.directive() else { return Vec::new() };
        let asked = condition.match_indices("__has_include").filter_map(|(at, word)| {
            let question = condition[at..].split_inclusive(')').next()?;
            let header =
                question[word.len()..].trim_start().strip_prefix('(')?.strip_suffix(')')?;
            Some((question, header.trim())).filter(|(_, header)| header.starts_with('<'))
        });
        asked.collect()
    }
}

pub fn split(mut text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut number = 1;
    while !text.is_empty() {
        let mut code = String::new();
        let mut rest = text;
        while !rest.is_empty() && !rest.starts_with('\n') {
            let (piece, after) = rest.split_at(piece_len(rest));
            let comment = piece.starts_with("//") || piece.starts_with("/*");
            code.push_str(if comment { " " } else { piece });
            rest = after;
        }
        let line = &text[..text.len() - rest.len()];
        lines.push(Line { number, text: line, code });
        number += line.matches('\n').count() + 1;
        text = rest.strip_prefix('\n').unwrap_or(rest);
    }
    lines
}

/// The length of the comment, literal, word or single character that `text` starts with.
fn piece_len(text: &str) -> usize {
    let through = |from: usize, end: &str| {
        let found = text[from..].find(end);
        found.map_or(text.len(), |at| from + at + end.len())
    };
    let word_len = |also: char| {
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != also);
        end.unwrap_or(text.len())
    };
    match text.as_bytes() {
        [b'/', b'*', ..] => through(2, "*/"),
        [b'/', b'/', ..] => {
            let mut ends = text.match_indices('\n').map(|(at, _)| at);
            let end = ends.find(|&at| !text[..at].ends_with('\\'));
            end.unwrap_or(text.len())
        }
        [b'\\', b'\n', ..] => 2,
        [quote @ (b'"' | b'\''), ..] => quoted_len(text.as_bytes(), *quote),
        // The quotes of 1'000'000 open no literal.
        [b'0'..=b'9', ..] => word_len('\''),
        _ => match text.split_at(word_len('_')) {
            ("", _) => text.chars().next().map_or(0, char::len_utf8),
            (prefix @ ("R" | "LR" | "uR" | "UR" | "u8R"), rest) if rest.starts_with('"') => {
                let delimiter = rest[1..].split('(').next().unwrap_or_default();
                through(prefix.len(), &format!("){delimiter}\""))
            }
            (word, _) => word.len(),
        },
    }
}

/// A quote that is never closed, as in `#error don't`, ends with its line.
fn quoted_len(text: &[u8], quote: u8) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' => return at,
            _ if byte == quote => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}
