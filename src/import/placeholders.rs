//! Fills in `@judge:title@` and the like in a template.
//!
//! That form is not code in any language, so no template has it by accident. A title and a URL come
//! from a web page, and may land in any comment or string of any language. So they keep only the
//! characters that cannot end one.

use memchr::memmem;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::model::escaped;
use crate::process::today;

pub const START: &str = "@judge:";

const ENCODED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b':')
    .remove(b'/')
    .remove(b'?')
    .remove(b'#')
    .remove(b'=')
    .remove(b'&')
    .remove(b'%')
    .remove(b'+')
    .remove(b',');

/// Each name with its text.
pub struct Placeholders([(&'static str, String); 4]);

impl Placeholders {
    /// `id` has been checked, so it is plain already.
    pub fn new(id: &str, title: Option<&str>, url: Option<&str>) -> Self {
        let title = title.map(plain_title).filter(|title| !title.is_empty());
        Self([
            ("id", id.into()),
            ("title", title.unwrap_or_else(|| id.into())),
            ("url", url.map(plain_url).unwrap_or_default()),
            ("date", today().unwrap_or_default()),
        ])
    }

    /// All of them, for a message.
    pub fn choices(&self) -> String {
        self.0.each_ref().map(|(name, _)| format!("{START}{name}@")).join(", ")
    }

    /// Every other byte stays, and so does a placeholder with an unknown name.
    pub fn fill(&self, template: &[u8]) -> Vec<u8> {
        let (mut filled, mut rest) = (Vec::new(), template);
        while let Some(start) = memmem::find(rest, START.as_bytes()) {
            filled.extend(&rest[..start]);
            rest = &rest[start + START.len()..];
            let known = self.0.iter().find_map(|(name, text)| {
                Some((text.as_str(), rest.strip_prefix(name.as_bytes())?.strip_prefix(b"@")?))
            });
            let text;
            (text, rest) = known.unwrap_or((START, rest));
            filled.extend(text.as_bytes());
        }
        [&filled, rest].concat()
    }
}

fn plain_title(title: &str) -> String {
    let characters: Vec<char> = format!("\0{title}\0").chars().collect();
    let is_neutral = |neighbour: char| neighbour.is_alphanumeric() || neighbour == ' ';
    let plain = |&[before, character, after]: &[char; 3]| match character {
        '\'' | '`' => '’',
        '"' => '”',
        '[' | '{' => '(',
        ']' | '}' => ')',
        '.' | ',' | ':' | ';' | '!' | '?' | '+' | '-' | '_' | '=' | '&' | '(' | ')' => character,
        // These mean something only beside other marks, as in `*/` and `?>`.
        '*' | '/' | '<' | '>' | '#' | '^' | '|' if is_neutral(before) && is_neutral(after) => {
            character
        }
        _ if character.is_ascii_punctuation() || is_hidden(character) => ' ',
        _ => character,
    };
    let text: String = characters.array_windows().map(plain).collect();
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // The template's own marks may stand right beside it, as in `/*@judge:title@*/`.
    let text = text.trim_start_matches([' ', '*', '/', '<', '>', '#', '|', '!', '=', ')']);
    let text = text.trim_end_matches([' ', '*', '/', '<', '>', '#', '|', '(']);
    // In a comment at the top of a Python file, these words choose how the whole file is decoded.
    text.replace("coding:", "coding :").replace("coding=", "coding =")
}

fn is_hidden(character: char) -> bool {
    let text = character.to_string();
    escaped(&text) != text
}

fn plain_url(url: &str) -> String {
    let url = utf8_percent_encode(url.trim().trim_matches('/'), ENCODED_IN_URL).to_string();
    // In C, `??/` can be a backslash.
    url.replace("??", "?%3F").replace("coding:", "coding%3A").replace("coding=", "coding%3D")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_ordinary_title_stays_readable() {
        for title in ["C2. A+B (hard version)", "0/1 Knapsack: x < y?", "A. Сумма", "A - 合計"]
        {
            assert_eq!(plain_title(title), title);
        }
        assert_eq!(plain_title("Vasya's \"Game\" [easy]"), "Vasya’s ”Game” (easy)");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_ends_a_comment_or_a_string(
            text in r"([*/?(>) ]|[ -~]|\\u000a|coding[:=]|[\n\r\u{85}\u{2028}\u{202e}]|\PC){0,12}"
        ) {
            for plain in [plain_title(&text), plain_url(&text)] {
                let inside = format!("*{plain}*");
                prop_assert_eq!(&escaped(&plain), &plain);
                prop_assert!(!plain.contains(['\\', '"', '\'', '`', '$', '{', '}', '@']), "{plain}");
                for mark in ["*/", "/*", "*)", "(*", "?>", "??/", "]]", "coding:", "coding="] {
                    prop_assert!(!inside.contains(mark), "{mark} in {plain}");
                }
            }
        }

        #[test]
        fn only_a_placeholder_changes(parts in prop::collection::vec(r"([{}@:]|judge|url|@judge:){0,4} ", 0..4)) {
            let placeholders = Placeholders::new("a/b", None, None);
            let template = parts.join("@judge:id@");
            prop_assume!(!template.contains("@judge:url@"));
            prop_assert_eq!(placeholders.fill(template.as_bytes()), parts.join("a/b").into_bytes());
        }
    }
}
