//! Prints the same tokens in as few bytes as possible, keeping only one copy of each licence notice.

use std::collections::HashSet;

use anyhow::Result;

use super::lexer::lex;
use super::tokens::{Token, TokenKind};
use crate::bundle::licence::is_notice;

/// Past this many bytes, the next space becomes a line break: editors are slow on very long lines.
const LINE_BYTES: usize = 200;

/// Neighbours that would be read as one operator, or as the start or end of a comment.
const MERGING_PAIRS: [&str; 28] = [
    "&&", "||", "<<", ">>", "<-", "->", "=>", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=",
    "^=", "&=", "|=", "..", ".=", "::", "//", "/*", "*/", "##", "#\"", "$$",
];

pub fn minify(text: &str) -> Result<String> {
    let mut printer = Printer { source: text, ..Printer::default() };
    printer.tokens(&lex(text)?);
    Ok(printer.output)
}

#[derive(Default)]
struct Printer<'a> {
    source: &'a str,
    output: String,
    last: &'a str,
    /// Where the last printed token ends in the source.
    read: usize,
    line_start: usize,
    notices: HashSet<String>,
}

impl<'a> Printer<'a> {
    fn tokens(&mut self, tokens: &[Token<'a>]) {
        for run in tokens.chunk_by(|a, b| a.text.starts_with("///") && b.text.starts_with("///")) {
            // Docs are left only in a macro's arguments, where the macro may insist on having one.
            if run[0].text.starts_with("///") && !run.iter().any(|line| is_notice(line.text)) {
                self.print(run[0].start, "///");
                self.read = run[run.len() - 1].end();
                self.break_line();
            } else {
                self.unchanged(run);
            }
        }
    }

    fn unchanged(&mut self, tokens: &[Token<'a>]) {
        for token in tokens {
            self.print(token.start, token.head());
            match token.kind {
                TokenKind::Group => {
                    self.tokens(&token.children);
                    self.print(token.end() - 1, &token.text[token.text.len() - 1..]);
                }
                TokenKind::Doc => self.break_line(),
                _ => {}
            }
        }
    }

    fn print(&mut self, start: usize, text: &'a str) {
        let gap = &self.source[self.read..start];
        if gap.contains('/')
            && is_notice(gap)
            && self.notices.insert(gap.split_whitespace().collect())
        {
            for line in gap.trim().lines() {
                self.break_line();
                self.output.push_str(line.trim());
            }
            self.break_line();
        } else if !gap.is_empty() && would_merge(self.last, text) {
            if self.output.len() - self.line_start > LINE_BYTES {
                self.break_line();
            } else {
                self.output.push(' ');
            }
        }
        self.output.push_str(text);
        self.last = text;
        self.read = start + text.len();
    }

    fn break_line(&mut self) {
        self.output.push('\n');
        self.line_start = self.output.len();
    }
}

/// Whether two tokens that stood apart would be read differently side by side.
fn would_merge(before: &str, after: &str) -> bool {
    let (Some(left), Some(right)) = (before.chars().next_back(), after.chars().next()) else {
        return false;
    };
    let wordy = |c: char| c.is_alphanumeric() || !c.is_ascii() || "_\"'#".contains(c);
    let after_number = before.starts_with(|c: char| c.is_ascii_digit());
    wordy(left) && wordy(right)
        || after_number && (right == '.' || left == '.' && wordy(right))
        || MERGING_PAIRS.iter().any(|pair| pair.chars().eq([left, right]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn spaces_stay_only_where_they_matter() {
        let source =
            "let x = n / *p + (m & &k) ; // why\n f((v,), r#\"a  \" b\"#, 1. ..2., t.0 .1)";
        let expected = "let x=n/ *p+(m& &k);f((v,),r#\"a  \" b\"#,1. ..2.,t.0 .1)";
        assert_eq!(minify(source).unwrap(), expected);
    }

    #[test]
    fn licence_notices_stay() {
        let source = "mod a {\n    // Copyright the authors.\n    // Keep this.\n    fn f() {}\n}";
        let expected = "mod a{\n// Copyright the authors.\n// Keep this.\nfn f(){}}";
        assert_eq!(minify(source).unwrap(), expected);
    }

    fn spelling(text: &str) -> Vec<String> {
        let mut all = Vec::new();
        let tokens = lex(text).unwrap();
        super::super::tokens::walk(&tokens, &mut |at| all.push(at.peek(0).to_owned()));
        all
    }

    const PIECES: &str = r##"a r b c br é _ e5 r#fn 'a 'x' b'x' "s" r"s" r#"s"# 1 1. 1.5 1e3 0xe 1_
        1u8 . .. : :: / * & - + < > = ! # $ , ; () [a] {1} /*c*/"##;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_same_tokens_come_back(
            pieces in prop::collection::vec(
                prop::sample::select(PIECES.split_whitespace().collect::<Vec<_>>()),
                0..60,
            ),
        ) {
            let source = pieces.join(" ");
            prop_assert_eq!(spelling(&minify(&source).unwrap()), spelling(&source));
        }
    }
}
