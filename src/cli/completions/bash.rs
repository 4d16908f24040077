//! What zsh and fish do themselves, and bash does not: splitting the line, and quoting the names.

use clap::Command;

use super::names;
use super::position::{Position, Wanted};

/// The line is `head`, `word` and `tail`, with the cursor after `word`. bash replaces only `word`,
/// which starts after a space, after an open quote, or after a mark such as `=` and `:`.
pub fn replies(
    judge: &Command,
    head: &str,
    word: &str,
    tail: &str,
) -> Option<(Wanted, Vec<String>)> {
    let (mut before, quote) = split(head)?;
    let kept = before.pop()?;
    let (mut words, _) = split(&format!("{head}{word}"))?;
    let cursor = words.len() - 1;
    let later = tail.find(' ').and_then(|space| shlex::split(&tail[space..]));
    words.extend(later.unwrap_or_default());

    let position = Position::find(judge, &words, cursor)?;
    let flag = words[cursor].strip_suffix(position.start)?;
    let mut names = names::at(&position);
    if position.wanted == Wanted::Target {
        let mut paths = names::paths(position.start).unwrap_or_default();
        paths.retain(|path| !names.iter().any(|id| id == path.trim_end_matches('/')));
        names.extend(paths);
    }
    let reply = |name: &String| Some(quoted(format!("{flag}{name}").strip_prefix(&kept)?, quote));
    let names = names.iter().filter(|name| name.starts_with(position.start));
    let replies = names.filter_map(reply).collect();
    Some((position.wanted, replies))
}

/// The words of an unfinished line, and the quote that is still open. The last word may be empty.
fn split(line: &str) -> Option<(Vec<String>, &'static str)> {
    // The extra letter starts a word after a space, and completes a backslash.
    let closed = |quote| shlex::split(&format!("{line}x{quote}")).zip(Some(quote));
    let (mut words, quote) = ["", "'", "\""].into_iter().find_map(closed)?;
    words.last_mut()?.pop().filter(|&last| last == 'x')?;
    Some((words, quote))
}

/// `text` as it must be typed after this open quote, or after none.
fn quoted(text: &str, quote: &str) -> String {
    let typed = |character: char| match (quote, character) {
        ("'", '\'') => r"'\''".into(),
        // Inside double quotes, a backslash before it would stay in the word.
        ("\"", '!') => r#""\!""#.into(),
        ("\"", '"' | '\\' | '$' | '`') => format!("\\{character}"),
        ("", _) if character.is_ascii() && !is_plain(character) => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(typed).collect()
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_./+,%".contains(character)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_quoted_name_is_read_back(name in "[ -~é]{0,8}", quote in "['\"]?") {
            let (words, open) = split(&format!("judge {quote}{}", quoted(&name, &quote))).unwrap();
            prop_assert_eq!(words, ["judge", &name]);
            prop_assert_eq!(open, quote);
        }
    }
}
