//! A compiler's messages, made safe for a terminal.

use crate::model::escaped_lines;

/// The first errors are the ones that matter, and a template can produce megabytes.
const MAX_LENGTH: usize = 32 << 10;
const RESET: &str = "\x1b[0m";

/// Compilers quote the source, whose escapes look like their own. So only the styles that
/// compilers use are kept, none of which can hide text, and each ends with its line.
pub fn keeping_colours(messages: &[u8]) -> String {
    let kept = &messages[..messages.len().min(MAX_LENGTH)];
    let lines: Vec<String> = kept.split(|&byte| byte == b'\n').map(coloured_line).collect();
    lines.join("\n") + if kept.len() < messages.len() { "\n… and more\n" } else { "" }
}

fn coloured_line(line: &[u8]) -> String {
    let mut parts = line.split(|&byte| byte == 0x1b);
    let mut text = parts.next().map(escaped_lines).unwrap_or_default();
    let (mut is_styled, mut follows_style) = (false, false);
    for part in parts {
        let style = style(part);
        let rest = match (style, part.strip_prefix(b"[K")) {
            (Some((codes, rest)), _) => {
                // Clang's notes are bold black, which a dark terminal would hide.
                // On Windows, rustc's bold text is bright white, which a light one would.
                text += &match codes {
                    "0;1;30" => "\x1b[0;1m".into(),
                    "97" | "38;5;15" => "\x1b[1m".into(),
                    _ => format!("\x1b[{codes}m"),
                };
                is_styled = !matches!(codes, "" | "0");
                rest
            }
            // GCC sends this after each style.
            (None, Some(rest)) if follows_style => rest,
            _ => {
                text += "\\x1B";
                part
            }
        };
        follows_style = style.is_some() && rest.is_empty();
        text += &escaped_lines(rest);
    }
    text + if is_styled { RESET } else { "" }
}

/// The codes of the harmless style that follows an escape, and the text after it.
fn style(part: &[u8]) -> Option<(&str, &[u8])> {
    let end = part.iter().position(|&byte| byte == b'm')?;
    let codes = str::from_utf8(&part[..end]).ok()?.strip_prefix('[')?;
    let is_plain = |code: &str| {
        !code.starts_with('+') && matches!(code.parse::<u8>(), Ok(0 | 1 | 31..=36 | 91..=96))
    };
    let is_harmless = match codes.strip_prefix("38;5;") {
        Some(colour) => ["9", "10", "11", "12", "13", "14", "15"].contains(&colour),
        None => matches!(codes, "" | "0;1;30" | "97") || codes.split(';').all(is_plain),
    };
    is_harmless.then(|| (codes, &part[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn only_a_compilers_styles_stay() {
        for (printed, shown) in [
            ("\x1b[01;31m\x1b[Kerror\x1b[m\x1b[K", "\x1b[01;31merror\x1b[m"),
            ("\x1b[38;5;12m|\x1b[0m", "\x1b[38;5;12m|\x1b[0m"),
            ("\x1b[1m\x1b[97m: x\x1b[0m", "\x1b[1m\x1b[1m: x\x1b[0m"),
            ("\x1b[31mopen\nnext", "\x1b[31mopen\x1b[0m\nnext"),
            ("\x1b[8m \x1b[1;08m \x1b[30m", r"\x1B[8m \x1B[1;08m \x1B[30m"),
            ("\x1b[38;5;0m \x1b[41m", r"\x1B[38;5;0m \x1B[41m"),
            ("\x1b[2K \x1b[K \x1b]0;m\x07 \u{9b}8m", r"\x1B[2K \x1B[K \x1B]0;m\x07 \u{9b}8m"),
        ] {
            assert_eq!(keeping_colours(printed.as_bytes()), shown);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_other_escape_survives(printed in "(\x1b\\[?[0138;]{0,4}[mKJ]?|[a\r\n]){0,8}") {
            let shown = keeping_colours(printed.as_bytes());
            prop_assert!(!shown.contains('\r'));
            for escape in shown.split('\x1b').skip(1) {
                let codes = escape.strip_prefix('[').unwrap().split_once('m').unwrap().0;
                let code = |code: &str| code.trim_start_matches('0').to_owned();
                prop_assert!(codes.split(';').all(|it| ["", "1", "31", "33"].contains(&&*code(it))));
            }
        }
    }
}
