//! Reads a class of characters, such as `[a-z]`. It looks like a regular expression and is not
//! one, so whatever would mean something else there is refused.

const HINT: &str = "`[...]` lists characters, with no spaces between them, as in `[a-z]` or `[01]`; bound a \
    number with `1 <= x <= 10`";

/// The characters at the start that pass the test.
pub fn prefix(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !test(c)).unwrap_or(text.len())]
}

/// The characters in the order written, and the length of the class in bytes.
///
/// A space can only be first or last, so a class runs to the last `]` before any other space, and
/// `[()[]]` needs no escapes.
pub fn scan(text: &str) -> Result<(Vec<u8>, usize), String> {
    let start = if text.starts_with("[ ") { 2 } else { 0 };
    let end = text[start..].find(char::is_whitespace).map_or(text.len(), |end| start + end);
    let has_last_space = || (start == 0 && text[end..].starts_with(" ]")).then_some(end + 1);
    let close = text[..end].rfind(']').or_else(has_last_space).ok_or(HINT)?;
    let written = &text[1..close];
    if written.is_empty() || is_interval(written) {
        return Err(HINT.into());
    }
    if !written.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
        return Err("only printable ASCII characters can be listed".into());
    }
    match likely_mistake(written) {
        Some(message) => Err(message.into()),
        None => Ok((letters(written)?, close + 1)),
    }
}

/// Whether a `[1, n]` or a `[0, n)` starts the text. `[0, 1]` and `[L,R]` could be characters.
pub fn starts_interval(text: &str) -> bool {
    let inside = text.strip_prefix('[').and_then(|rest| rest.split(']').next());
    let Some((low, high)) = inside.and_then(|inside| inside.split_once(',')) else { return false };
    let (low, high) = (low.trim(), high.trim());
    let is_value = |side: &str| {
        let is_range = matches!(side.as_bytes(), [first, b'-', last]
            if first.is_ascii_digit() == last.is_ascii_digit() && first < last);
        side.contains(char::is_alphanumeric) && !is_range && !side.contains(['"', '\''])
    };
    low.starts_with(|c: char| c.is_ascii_digit() || "-−–".contains(c))
        && is_value(low)
        && is_value(high)
        && (low, high) != ("0", "1")
}

fn is_interval(written: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let is_number = |side: &str| digits(side.trim_start_matches('-')) > 0;
    [",", ".."].into_iter().any(|joint| {
        written.split_once(joint).is_some_and(|(low, high)| is_number(low) && is_number(high))
    }) || written.split_once('-').is_some_and(|(low, high)| {
        !low.is_empty() && digits(low) == low.len() && digits(high) > 1 && !high.contains('-')
    })
}

/// What to write instead, if this is most likely not meant as a plain list.
fn likely_mistake(written: &str) -> Option<&'static str> {
    let is_plain = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_joined_by = |joint| written.contains(joint) && written.split(joint).all(is_plain);
    let unescaped = ["\\\\", "\\[", "\\]", "\\-"]
        .into_iter()
        .fold(written.to_owned(), |text, escape| text.replace(escape, "~"));
    let is_two = unescaped.split_once(']').is_some_and(|(first, rest)| {
        let second = rest.split_once('[').map_or("", |(_, second)| second);
        !first.is_empty() && !first.contains('[') && !second.is_empty()
    });
    // In a grid of mirrors, `[/\.]`, the backslash is a character.
    let has_escape = !written.contains('/') && unescaped.trim_end_matches('\\').contains('\\');
    Some(if is_two {
        "one class applies to every character of a word, so join these, as in `[-+a-z]`. \
         A `validator.*` can check positions. If brackets are among the characters, write `\\]`"
    } else if written.trim_matches(',').contains(',')
        || ['\'', '"'].into_iter().any(|quote| written.matches(quote).count() > 1)
    {
        "`[...]` lists characters with no commas or quotes, as in `[LR]`; if a comma \
         is one of them, put it first"
    } else if is_joined_by("|") || is_joined_by("/") {
        "`[...]` lists characters with nothing between them, as in `[LR]`; if `|` or \
         `/` is one of them, put it first"
    } else if written.contains("..") {
        "a range of characters has a dash, as in `[a-z]`"
    } else if written
        .strip_prefix('^')
        .is_some_and(|rest| is_plain(rest) && !matches!(rest, "v" | "V"))
    {
        "`[^...]` does not exclude characters; list those that are allowed. If `^` is \
         one of them, put it last"
    } else if has_escape || written.contains("[:") && written.contains(":]") {
        "list the characters themselves, as in `[0-9a-z.]`; if a backslash is one of \
         them, write `\\\\`"
    } else {
        return None;
    })
}

fn letters(written: &str) -> Result<Vec<u8>, String> {
    let mut letters = Vec::new();
    let mut rest = written.as_bytes();
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            (b'\\', [escaped @ (b']' | b'[' | b'-' | b'\\'), after @ ..]) => {
                letters.push(*escaped);
                after
            }
            // In `[+-*/]` the dash is a character; in `[z-a]` it is a mistake.
            (_, [b'-', last, after @ ..]) if first <= last || last.is_ascii_alphanumeric() => {
                check_range(*first as char, *last as char)?;
                letters.extend(*first..=*last);
                after
            }
            _ => {
                letters.push(*first);
                after
            }
        };
    }
    Ok(letters)
}

/// `[+-/]` and `[A-z]` include characters by accident. `[!-~]` and `[:-@]` are written on purpose.
fn check_range(first: char, last: char) -> Result<(), String> {
    let kinds = [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];
    let is_of_one_kind = kinds.into_iter().any(|is| is(&first) && is(&last));
    if first > last {
        Err(format!("the range `{first}-{last}` is empty; write the smaller character first"))
    } else if is_of_one_kind || " !:[".contains(first) || last == '~' {
        Ok(())
    } else {
        let all: String = (first..=last).collect();
        Err(format!(
            "the range `{first}-{last}` would be the characters `{all}`; \
             list those that you mean, and if a dash is one of them, put it first"
        ))
    }
}
