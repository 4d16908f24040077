//! Cuts Rust source into token trees.
//!
//! Each step of bundling reads the whole library again, and proc-macro2 with byte offsets takes
//! over ten times as long as this. Literals are only delimited here; syn validates them.

use std::fmt;

use super::tokens::{Token, TokenKind};

/// The deepest nesting of brackets that is accepted.
const MAX_DEPTH: usize = 256;

#[derive(Debug)]
pub struct LexError {
    /// The offset of the mistake.
    pub at: usize,
    message: String,
}

impl fmt::Display for LexError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for LexError {}

pub fn lex(source: &str) -> Result<Vec<Token<'_>>, LexError> {
    let error = |at, message: String| LexError { at, message };
    // For each open bracket: where it stands, and the tokens before it.
    let mut open: Vec<(usize, Vec<Token>)> = Vec::new();
    let mut tokens = Vec::new();
    let mut at = 0;
    loop {
        let rest = source[at..].trim_start();
        at = source.len() - rest.len();
        let (mut start, mut children) = (at, Vec::new());
        let (kind, length) = match rest.as_bytes().first() {
            None => break,
            Some(b'(' | b'[' | b'{') if open.len() == MAX_DEPTH => {
                return Err(error(at, format!("brackets nest more than {MAX_DEPTH} deep")));
            }
            Some(b'(' | b'[' | b'{') => {
                open.push((at, std::mem::take(&mut tokens)));
                (None, 1)
            }
            Some(&close @ (b')' | b']' | b'}')) => {
                let pairs = |start: usize| {
                    matches!(&[source.as_bytes()[start], close], b"()" | b"[]" | b"{}")
                };
                let Some((opening, outer)) = open.pop().filter(|(start, _)| pairs(*start)) else {
                    return Err(error(at, format!("unexpected `{}`", &rest[..1])));
                };
                (start, children) = (opening, std::mem::replace(&mut tokens, outer));
                (Some(TokenKind::Group), 1)
            }
            Some(_) => {
                piece(rest).ok_or_else(|| error(at, "this literal or comment never ends".into()))?
            }
        };
        at += length;
        tokens.extend(kind.map(|kind| Token { kind, text: &source[start..at], start, children }));
    }
    match open.pop() {
        Some((at, _)) => Err(error(at, "this bracket is never closed".into())),
        None => Ok(tokens),
    }
}

/// The kind and length of what `text` starts with. A plain comment has no kind.
fn piece(text: &str) -> Option<(Option<TokenKind>, usize)> {
    let literal = |end: usize| Some((Some(TokenKind::Literal), word_end(text, end)));
    let word = word_end(text, 0);
    match (&text[..word], &text.as_bytes()[word..]) {
        ("", [b'/', b'/', rest @ ..]) => {
            let doc = matches!(rest, [b'!' | b'/', ..]) && !rest.starts_with(b"//");
            Some((doc.then_some(TokenKind::Doc), text.find('\n').unwrap_or(text.len())))
        }
        ("", [b'/', b'*', rest @ ..]) => {
            let doc = matches!(rest, [b'!' | b'*', ..]) && !matches!(rest, [b'*', b'*' | b'/', ..]);
            Some((doc.then_some(TokenKind::Doc), block_comment_end(text.as_bytes())?))
        }
        ("", [b':', b':', ..]) => Some((Some(TokenKind::Punct), 2)),
        ("", [b'\'', ..]) if is_lifetime(text) => {
            Some((Some(TokenKind::Lifetime), word_end(text, 1)))
        }
        ("" | "b" | "c", [b'"', ..]) | ("" | "b", [b'\'', ..]) => {
            literal(quoted_end(text.as_bytes(), word)?)
        }
        ("r" | "br" | "cr", [b'"' | b'#', ..]) => {
            let body = text[word..].trim_start_matches('#');
            let Some(body) = body.strip_prefix('"') else {
                return Some((Some(TokenKind::Word), word_end(text, word + 1)));
            };
            let start = text.len() - body.len();
            let closer = format!("\"{}", &text[word..start - 1]);
            literal(start + body.find(&closer)? + closer.len())
        }
        ("", _) => Some((Some(TokenKind::Punct), 1)),
        _ if text.as_bytes()[0].is_ascii_digit() => literal(number_end(text, word)),
        _ => Some((Some(TokenKind::Word), word)),
    }
}

fn word_end(text: &str, from: usize) -> usize {
    let in_word =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace();
    text.len() - text[from..].trim_start_matches(in_word).len()
}

fn is_lifetime(text: &str) -> bool {
    let end = word_end(text, 1);
    end > 1 && !text[end..].starts_with('\'')
}

fn quoted_end(text: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    while *text.get(at)? != text[opening] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn block_comment_end(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match text.get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    Some(at)
}

/// Extends a number past its point, though not into `1..2` or `1.max(2)`, and past a signed exponent.
fn number_end(text: &str, mut end: usize) -> usize {
    if let Some(fraction) = text[end..].strip_prefix('.')
        && !fraction.starts_with(|c: char| c == '.' || c == '_' || c.is_alphabetic())
    {
        end = word_end(text, end + 1);
    }
    let exponent = text[..end].ends_with(['e', 'E'])
        && text[..end - 1].bytes().all(|it| it.is_ascii_digit() || b"._".contains(&it));
    end + usize::from(exponent && text[end..].starts_with(['+', '-']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_end_where_rustc_ends_them() {
        let expected =
            r###"'a '\'' b'"' '{' "\\" br##"a"#b"## c"x" r#type 1.5e-3f64 1usize 0xe é :: /**/"###;
        let texts: Vec<_> = lex(expected).unwrap().iter().map(|it| it.text).collect();
        assert_eq!(texts.join(" ") + " /**/", expected);

        let texts: Vec<_> =
            (lex("1..2.max(3)-0xe-1usize+a/*/*]*/*/").unwrap().iter()).map(|it| it.text).collect();
        assert_eq!(texts.join(" "), "1 . . 2 . max (3) - 0xe - 1usize + a");
    }

    #[test]
    fn errors_point_at_the_mistake() {
        for (source, at) in
            [("a (b", 2), ("(a]", 2), ("a \"b\\", 2), ("a /* /* */", 2), ("r#\"a\"", 0)]
        {
            assert_eq!(lex(source).unwrap_err().at, at, "{source}");
        }
        assert_eq!(lex(&"(".repeat(100_000)).unwrap_err().at, MAX_DEPTH);
    }
}
