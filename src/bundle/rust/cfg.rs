//! Evaluates `cfg` predicates as true, false, or known only to the judge.

use super::tokens::{Token, TokenKind};
use crate::bundle::request::Library;

/// What the compiler itself sets, besides the names that start with `target`.
const OF_COMPILER: [&str; 5] = ["unix", "windows", "debug_assertions", "overflow_checks", "panic"];

#[derive(Debug, PartialEq, Eq)]
pub enum CfgValue {
    Known(bool),
    /// What remains of the predicate once its known parts are taken out.
    Unknown(String),
}

impl CfgValue {
    /// A predicate with this value. `true` and `false` are too new for most judges.
    pub fn predicate(&self) -> &str {
        match self {
            Self::Known(true) => "all()",
            Self::Known(false) => "any()",
            Self::Unknown(predicate) => predicate,
        }
    }
}

/// A solution is no `library`, and its features are the judge's to choose.
pub fn evaluate(predicate: &[Token], library: Option<&Library>) -> CfgValue {
    let heads: Vec<&str> = predicate.iter().map(Token::head).collect();
    match (&heads[..], library) {
        ([.., ","], _) => evaluate(&predicate[..heads.len() - 1], library),
        (["true"], _) => CfgValue::Known(true),
        (["false" | "test" | "doc" | "doctest" | "clippy" | "miri"], _) => CfgValue::Known(false),
        (["feature", "=", name], Some(library)) if name.starts_with('"') => {
            CfgValue::Known(library.features.iter().any(|it| it == name.trim_matches('"')))
        }
        ([_] | [_, "=", _], Some(library)) if library.cfgs.contains(&heads.concat()) => {
            CfgValue::Known(true)
        }
        // Nothing else sets a `cfg` such as `docsrs` for a published crate.
        ([name] | [name, "=", _], Some(Library { package: Some(_), .. }))
            if predicate[0].kind == TokenKind::Word
                && !name.starts_with("target")
                && !OF_COMPILER.contains(name) =>
        {
            CfgValue::Known(false)
        }
        (["not", "("], _) => match evaluate(&predicate[1].children, library) {
            CfgValue::Known(value) => CfgValue::Known(!value),
            CfgValue::Unknown(rest) => CfgValue::Unknown(format!("not({rest})")),
        },
        ([operator @ ("all" | "any"), "("], _) => {
            let decisive = *operator == "any";
            let mut unknown = Vec::new();
            for operand in arguments(&predicate[1]) {
                match evaluate(operand, library) {
                    CfgValue::Known(value) if value == decisive => {
                        return CfgValue::Known(decisive);
                    }
                    CfgValue::Known(_) => {}
                    CfgValue::Unknown(rest) => unknown.push(rest),
                }
            }
            match &unknown[..] {
                [] => CfgValue::Known(!decisive),
                // In a macro, `$($each),*` stands for any number of operands.
                [only] if !only.contains('$') => CfgValue::Unknown(only.clone()),
                _ => CfgValue::Unknown(format!("{operator}({})", unknown.join(", "))),
            }
        }
        _ => CfgValue::Unknown(spell(predicate)),
    }
}

/// The comma-separated parts of a group.
pub fn arguments<'t, 'a>(group: &'t Token<'a>) -> impl Iterator<Item = &'t [Token<'a>]> {
    let parts = group.children.split(|token| token.text == ",");
    parts.filter(|part| !part.is_empty())
}

/// The text of some tokens, with a space wherever there was a gap.
pub fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && tokens[index - 1].end() < token.start {
            text.push(' ');
        }
        text.push_str(token.text);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::super::lexer::lex;
    use super::*;

    #[test]
    fn known_parts_are_taken_out() {
        let library = Library { features: vec!["on".into()], ..Library::default() };
        for (predicate, rest) in [
            ("not(test)", "all()"),
            ("any(test, unix)", "unix"),
            ("all(test, unix)", "any()"),
            (r#"feature = "on""#, "all()"),
            (r#"feature = "off","#, "any()"),
            (r#"all(feature = "on", a, not(b = "c"),)"#, r#"all(a, not(b = "c"))"#),
            ("any($($each),*)", "any($($each), *)"),
        ] {
            let truth = evaluate(&lex(predicate).unwrap(), Some(&library));
            assert_eq!(truth.predicate(), rest, "{predicate}");
        }
    }

    #[test]
    fn a_published_crate_has_only_the_cfgs_of_the_compiler_and_its_build_script() {
        let cfgs = vec!["new".into(), r#"a="b""#.into()];
        let library = Library { cfgs, package: Some(Default::default()), ..Library::default() };
        let predicate = r#"all(new, a = "b", not(a = "c"), not(docsrs), unix, target_os = "x")"#;
        let truth = evaluate(&lex(predicate).unwrap(), Some(&library));
        assert_eq!(truth.predicate(), r#"all(unix, target_os = "x")"#);
    }

    #[test]
    fn a_solutions_features_are_left_to_the_judge() {
        let predicate = r#"feature = "contest""#;
        let truth = evaluate(&lex(predicate).unwrap(), None);
        assert_eq!(truth, CfgValue::Unknown(predicate.into()));
    }
}
