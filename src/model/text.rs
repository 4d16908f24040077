//! Small pieces of wording that messages of every layer are made of.

use std::fmt::Write;

use super::colours::{Colours, Style};

/// Any bytes as one line that a terminal shows rather than obeys.
pub fn escaped(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' | '\r' | '\n' => text.extend(character.escape_default()),
                '\0'..'\x20' | '\x7f' => _ = write!(text, "\\x{:02X}", character as u32),
                _ if is_invisible(character) => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Like [`escaped`], but line breaks and tabs keep their meaning.
pub fn escaped_lines(bytes: impl AsRef<[u8]>) -> String {
    let line = |line: &[u8]| {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        line.split(|&byte| byte == b'\t').map(escaped).collect::<Vec<_>>().join("\t")
    };
    bytes.as_ref().split(|&byte| byte == b'\n').map(line).collect::<Vec<_>>().join("\n")
}

/// Finished text as a terminal may get it: what is left of controls and hidden marks is escaped.
/// Colours that can hide nothing are kept, or else dropped.
pub fn sanitized(text: &str, keeps_colours: bool) -> String {
    sanitized_with(Colours::Plain, text, keeps_colours)
}

pub fn sanitized_with(colours: Colours, text: &str, keeps_colours: bool) -> String {
    let is_unsafe = |character: char| {
        !matches!(character, '\n' | '\t')
            && is_invisible(character)
            && (character.is_control() || !character.is_whitespace())
    };
    let mut safe = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((at, character)) = rest.char_indices().find(|&(_, one)| is_unsafe(one)) {
        safe += &rest[..at];
        let style = Style::at_start_of(&rest[at..]).filter(|style| style.is_among(colours));
        let colour = style.map(|style| style.text.len());
        let piece;
        (piece, rest) = rest[at..].split_at(colour.unwrap_or(character.len_utf8()));
        match colour {
            Some(_) if keeps_colours => safe += piece,
            Some(_) => {}
            None => safe += &escaped(piece),
        }
    }
    safe + rest
}

/// Controls, look-alike spaces, and marks that hide or reorder text.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// At most `most` characters of `text`, with an ellipsis if there were more.
pub fn truncated(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1 case`, `2 cases`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// ``; did you mean `x`?`` for the nearest candidate, or nothing if none is near.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    // Comparing two names takes the product of their lengths.
    let typed = truncated(typed, 200).to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let leaf = name.rsplit('/').next().unwrap_or(&name);
        strsim::jaro_winkler(&typed, &name).max(strsim::jaro_winkler(&typed, leaf))
    };
    known
        .into_iter()
        .map(|name| (likeness(name.as_ref()), name))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| {
            format!("; did you mean `{}`?", escaped(name.as_ref()))
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn escapes_what_a_terminal_would_obey_or_hide() {
        assert_eq!(escaped(b"a\x1b[2J\0\xff\r"), r"a\x1B[2J\x00\xFF\r");
        assert_eq!(escaped("é\u{feff}\u{a0}"), r"é\u{feff}\u{a0}");
        assert_eq!(escaped_lines("a\tb\r\nc\x07"), "a\tb\nc\\x07");
    }

    #[test]
    fn only_colours_that_hide_nothing_survive() {
        let text = "\x1b[1;31ma\x1b[0m\u{3000}\x1b[8m\x1b[30m\u{9b}\r\x1b]0;\x07\n";
        let rest = "\u{3000}\\x1B[8m\\x1B[30m\\u{9b}\\r\\x1B]0;\\x07\n";
        assert_eq!(sanitized(text, true), format!("\x1b[1;31ma\x1b[0m{rest}"));
        assert_eq!(sanitized(text, false), format!("a{rest}"));
    }

    #[test]
    fn debug_output_may_have_any_colour_but_cannot_hide() {
        let kept = "\x1b[30;43m\x1b[38;5;8m\x1b[4;48;2;8;8;8m\x1b[39m";
        assert_eq!(sanitized_with(Colours::Any, kept, true), kept);
        for hiding in ["\x1b[8m", "\x1b[31;8m", "\x1b[38;5;1;8m", "\x1b[5m", "\x1b[2J", "\x1b[38m"]
        {
            assert_eq!(sanitized_with(Colours::Any, hiding, true), escaped(hiding));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_control_character_survives(bytes: Vec<u8>) {
            prop_assert!(!escaped(bytes).chars().any(char::is_control));
        }

        #[test]
        fn dropping_a_colour_makes_no_new_one(text in r"(\x1b|\[|m|31|8|;|K|\u{9b}|é){0,20}") {
            prop_assert!(!sanitized(&text, false).chars().any(char::is_control));
        }
    }
}
