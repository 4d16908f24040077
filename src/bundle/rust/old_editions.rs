//! Rewrites a library of edition 2015 or 2018, so that it means the same in every edition.

use std::collections::HashSet;

use anyhow::Result;

use super::cfg::arguments;
use super::lexer::lex;
use super::tokens::{Cursor, TokenKind, walk};
use crate::bundle::edits::Edits;

/// The standard traits that old code uses as types.
const OBJECT_TRAITS: [&str; 11] = [
    "Any", "BufRead", "Debug", "Display", "Fn", "FnMut", "FnOnce", "Hasher", "Iterator", "Read",
    "Write",
];

/// No line moves, and a second pass changes nothing that the first has changed.
pub fn modernise(text: &str, edition: u16) -> Result<String> {
    if edition >= 2021 {
        return Ok(text.into());
    }
    let tokens = lex(text)?;
    let (mut traits, mut types) = (HashSet::from(OBJECT_TRAITS), HashSet::new());
    walk(&tokens, &mut |at| match at.peek(-1) {
        _ if at.peek(-2) == "$" || at.token().kind != TokenKind::Word => {}
        "trait" => _ = traits.insert(at.peek(0)),
        "struct" | "enum" | "type" => _ = types.insert(at.peek(0)),
        _ => {}
    });
    let traits = &traits - &types;

    let mut edits = Edits::new(text);
    walk(&tokens, &mut |at| {
        let token = at.token();
        match token.text {
            "async" | "await" | "try" if edition == 2015 && at.peek(-1) != "$" => {
                edits.insert(token.start, "r#");
            }
            "pat" if (at.peek(-3), at.peek(-1)) == ("$", ":") => {
                edits.insert(token.end(), "_param");
            }
            "." if text[token.start..].starts_with("...") && is_range(at) => {
                edits.replace(token.start..token.start + 3, "..=");
            }
            "panic" | "unreachable" => keep_message(at, 0, &mut edits),
            "assert" | "debug_assert" => keep_message(at, 1, &mut edits),
            name if traits.contains(name) => add_dyn(at, &mut edits),
            _ => {}
        }
    });
    Ok(edits.apply())
}

/// Three dots may also end the parameters of a C function, or be a macro's own syntax.
fn is_range(first_dot: Cursor) -> bool {
    let is_literal = |offset| first_dot.get(offset).is_some_and(|it| it.kind == TokenKind::Literal);
    is_literal(-1) || is_literal(3)
}

/// A message with no arguments was no format string before 2021.
fn keep_message(name: Cursor, position: usize, edits: &mut Edits) {
    let Some(call) = name.macro_arguments() else { return };
    let [message] = Vec::from_iter(arguments(call).skip(position))[..] else { return };
    let is_format = match message {
        [text] if text.kind == TokenKind::Literal => !text.text.contains(['{', '}']),
        // A macro's variables may hold a format with its arguments, and the comma of `f::<A, B>()`
        // starts no message.
        _ => message.iter().any(|it| matches!(it.text, "$" | ">")),
    };
    if !is_format {
        edits.insert(message[0].start, "\"{}\", ");
    }
}

/// Where a trait stands for a type: behind a reference, a pointer or a `Box`.
fn add_dyn(name: Cursor, edits: &mut Edits) {
    let mut first = 0;
    while name.peek(first - 1) == "::" && name.peek(first - 2).starts_with(char::is_lowercase) {
        first -= 2;
    }
    let is_type = match (name.peek(first - 2), name.peek(first - 1)) {
        (_, "&") | ("&" | "*", "mut") | ("*", "const") | ("Box" | "Rc" | "Arc", "<") => true,
        (lifetime, "mut") | ("&", lifetime) => lifetime.starts_with('\''),
        _ => false,
    };
    if let Some(start) = name.get(first).filter(|_| is_type && name.peek(1) != "::") {
        edits.insert(start.start, "dyn ");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_spellings_become_those_that_every_edition_takes() {
        for (old, new) in [
            ("try!(async)", "r#try!(r#async)"),
            ("($p:pat | $q:pat)", "($p:pat_param | $q:pat_param)"),
            ("b'a'...b'z' => f(a, ...)", "b'a'..=b'z' => f(a, ...)"),
            ("panic!(text); panic!(\"{\")", "panic!(\"{}\", text); panic!(\"{}\", \"{\")"),
            ("assert!(a > b, text)", "assert!(a > b, \"{}\", text)"),
            ("&'a mut fmt::Write, Box<Fn()>", "&'a mut dyn fmt::Write, Box<dyn Fn()>"),
            ("trait T {} &T", "trait T {} &dyn T"),
        ] {
            assert_eq!(modernise(old, 2015).unwrap(), new);
            assert_eq!(modernise(new, 2015).unwrap(), new);
            assert_eq!(modernise(old, 2021).unwrap(), old);
        }
        let same =
            "panic!(\"a\"); panic!($($a)*); assert!(f::<A, B>()); struct Any; &Any; &Read::f(a)";
        assert_eq!(modernise(same, 2018).unwrap(), same);
    }
}
