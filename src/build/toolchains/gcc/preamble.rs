//! The lines above `#include <bits/stdc++.h>`, where they stop GCC from using the usual
//! precompiled header.
//!
//! They are precompiled with it, and the compiler then reads them a second time in the source. So
//! only lines that mean the same when they are repeated are accepted.

use std::collections::BTreeSet;

use crate::build::build_inputs::logical_lines;
use crate::build::environment::{is_among, starts};

pub const HEADER: &str = "bits/stdc++.h";
/// Unlike a macro such as `__AVX2__`, no pragma or header changes these.
const FIXED_MACROS: &str = "__GNUC__ __clang__ __cplusplus __x86_64__ __linux__ __APPLE__";

#[derive(Debug, Default, PartialEq)]
pub struct Preamble {
    /// The directives that change the library's code. Comments and the user's macros are left
    /// out, so that all the solutions from one template share a header.
    pub directives: Vec<String>,
    /// The macros that were left out. The library must not mention any of them.
    pub macros: BTreeSet<String>,
}

impl Preamble {
    /// None if the usual header serves, or if some line above it is not safe to repeat.
    pub fn of(text: &str) -> Option<Self> {
        let above = &text[..text.rfind(HEADER)? + HEADER.len()];
        let code = without_comments(above.trim_start_matches('\u{feff}'));
        let (mut preamble, mut tested) = (Self::default(), BTreeSet::new());
        let (mut depth, mut is_needed) = (0, false);
        for line in code.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let line = line.strip_prefix('#')?.trim_start();
            let words: Vec<&str> = names(line).collect();
            match words[..] {
                ["include", ..] if line.contains(HEADER) => {
                    let is_safe = depth == 0 && preamble.macros.is_disjoint(&tested);
                    return (is_needed && is_safe).then_some(preamble);
                }
                ["include", ..] if is_standard_include(line) => is_needed = true,
                ["pragma", "GCC", "optimize" | "target", ..] => is_needed = true,
                ["pragma", "GCC", "diagnostic" | "optimization", ..]
                | ["pragma", "comment" | "warning" | "region" | "endregion" | "clang", ..] => {
                    continue;
                }
                ["define" | "undef", name, ..] if starts(name, "_GLIBCXX_ NDEBUG") => {
                    is_needed = true;
                }
                ["define", name, ..] => {
                    preamble.macros.insert(name.into());
                    continue;
                }
                ["if" | "ifdef" | "ifndef" | "elif", ..] => {
                    let varies =
                        |name: &&str| starts(name, "__ _GLIBCXX_") && !is_among(name, FIXED_MACROS);
                    if words.iter().any(varies) {
                        return None;
                    }
                    depth += i32::from(words[0] != "elif");
                    tested.extend(words[1..].iter().map(|name| name.to_string()));
                }
                ["else"] => {}
                ["endif"] => depth -= 1,
                _ => return None,
            }
            preamble.directives.push(format!("#{line}"));
        }
        None
    }
}

fn names(line: &str) -> impl Iterator<Item = &str> {
    line.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|name| !name.is_empty())
}

/// The user's own headers may have no guard, and change too often.
fn is_standard_include(line: &str) -> bool {
    let name = line.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
    name.is_some_and(|name| name == "bits/allocator.h" || !name.contains(['.', '/']))
}

/// With each line that ends in a backslash joined to the next.
fn without_comments(text: &str) -> String {
    let lines: Vec<Vec<u8>> = logical_lines(text.as_bytes()).collect();
    let text = String::from_utf8_lossy(&lines.join(&b'\n')).into_owned();
    let (mut code, mut rest, mut quote) = (String::new(), text.chars(), None);
    while let Some(character) = rest.next() {
        let after = rest.as_str();
        match (character, quote) {
            ('/', None) if after.starts_with('/') => {
                rest = after[after.find('\n').unwrap_or(after.len())..].chars();
            }
            ('/', None) if after.starts_with('*') => {
                rest = after[1..].split_once("*/").unwrap_or_default().1.chars();
                code.push(' ');
            }
            ('\\', Some(_)) => code.extend([character].into_iter().chain(rest.next())),
            _ => {
                code.push(character);
                if character == '\n' || quote == Some(character) {
                    quote = None;
                } else if quote.is_none() && "\"'".contains(character) {
                    quote = Some(character);
                }
            }
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const PRAGMA: &str = "#pragma GCC optimize(\"O3\")";

    fn above(lines: &str) -> Option<Preamble> {
        Preamble::of(&format!("{lines}\n#include <{HEADER}>\nint main() {{}}\n"))
    }

    #[test]
    fn comments_and_the_users_macros_are_left_out() {
        let lines = format!(
            "\u{feff}/* by me\r\n #pragma once */\r\n#define URL \"https://a/*\"\r\n\
             #define F(x) \\\r\n  x\r\n// #include <{HEADER}>\r\n  {PRAGMA} // fast\r"
        );
        let macros = ["F", "URL"].map(String::from).into();
        assert_eq!(above(&lines), Some(Preamble { directives: vec![PRAGMA.into()], macros }));
    }

    #[test]
    fn a_line_that_may_not_be_repeated_is_refused() {
        assert!(above(&format!("#ifndef LOCAL\n{PRAGMA}\n#endif")).is_some());
        assert_eq!(above("// nothing\n#define N 5"), None);
        for line in [
            "int x;",
            "#include \"mine.h\"",
            "#include <mine/debug.h>",
            "#pragma pack(1)",
            "#ifdef LOCAL",
            "#ifndef __AVX2__\n#endif",
            "#ifndef N\n#define N 1\n#endif",
        ] {
            assert_eq!(above(&format!("{PRAGMA}\n{line}")), None, "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_comment_changes_nothing(comment in "[a#/\"'é\r\n ]{0,12}") {
            prop_assert_eq!(above(&format!("/*{comment}*/{PRAGMA}")), above(PRAGMA));
        }
    }
}
