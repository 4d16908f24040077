//! Turns what a judge wrote into text that is safe and short enough for a terminal.

use crate::model::{counted, escaped, truncated};

const LINE_LENGTH: usize = 300;
const BLOCK_LINES: usize = 60;

/// The text on one line.
pub(super) fn line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(LINE_LENGTH).collect();
    safe_line(&words.join(" "))
}

/// The first lines of the text, with their layout kept.
pub(super) fn block(text: &str) -> String {
    let mut lines = text.trim_end().lines();
    let shown = lines.by_ref().take(BLOCK_LINES);
    let mut shown: Vec<_> = shown.map(|line| safe_line(&line.replace('\t', "    "))).collect();
    match lines.count() {
        0 => {}
        hidden => shown.push(format!("… and {}", counted(hidden, "more line"))),
    }
    shown.join("\n")
}

fn safe_line(line: &str) -> String {
    escaped(truncated(line, LINE_LENGTH))
}

/// `WRONG_ANSWER` as `Wrong answer`.
pub(super) fn sentence(constant: &str) -> String {
    let words = constant.replace('_', " ").to_lowercase();
    let mut characters = words.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}

/// The text of some HTML: its tags dropped and its entities decoded.
pub(super) fn of_html(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (tag, rest) in pieces.filter_map(|piece| piece.split_once('>')) {
        if tag.starts_with("br") {
            text.push('\n');
        }
        text.push_str(rest);
    }
    html_escape::decode_html_entities(&text).into_owned()
}

/// The text of the first element whose opening tag holds `marker`, up to the tag `end`.
pub(super) fn element(html: &str, marker: &str, end: &str) -> Option<String> {
    let (_, content) = html.split_once(marker)?.1.split_once('>')?;
    Some(of_html(content.split_once(end)?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_shown_rather_than_obeyed() {
        assert_eq!(line("a\x1b[2J\r\n b\u{9b}\u{202e}"), r"a\x1B[2J b\u{9b}\u{202e}");
        assert_eq!(block("a\r\n\tb\rc\x07\n"), "a\n    b\\rc\\x07");
        assert_eq!(line(&of_html("<b>&lt;x</b><br />y&gt;")), "<x y>");
    }

    #[test]
    fn long_text_is_cut() {
        assert_eq!(line(&"é".repeat(999)), "é".repeat(300) + "…");
        assert!(block(&"x\n".repeat(100)).ends_with("x\n… and 40 more lines"));
    }
}
