//! Evaluates `cfg` predicates as true, false, or known only to the judge.

use super::tokens::Token;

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

/// `features` are a library's enabled ones. A solution's are the judge's to choose.
pub fn evaluate(predicate: &[Token], features: Option<&[String]>) -> CfgValue {
    let heads: Vec<&str> = predicate.iter().map(Token::head).collect();
    match (&heads[..], features) {
        ([.., ","], _) => evaluate(&predicate[..heads.len() - 1], features),
        (["true"], _) => CfgValue::Known(true),
        (["false" | "test" | "doc" | "doctest" | "clippy" | "miri"], _) => CfgValue::Known(false),
        (["feature", "=", name], Some(features)) if name.starts_with('"') => {
            CfgValue::Known(features.iter().any(|it| it == name.trim_matches('"')))
        }
        (["not", "("], _) => match evaluate(&predicate[1].children, features) {
            CfgValue::Known(value) => CfgValue::Known(!value),
            CfgValue::Unknown(rest) => CfgValue::Unknown(format!("not({rest})")),
        },
        ([operator @ ("all" | "any"), "("], _) => {
            let decisive = *operator == "any";
            let mut unknown = Vec::new();
            for operand in arguments(&predicate[1]) {
                match evaluate(operand, features) {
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
        let features = ["on".to_owned()];
        for (predicate, rest) in [
            ("not(test)", "all()"),
            ("any(test, unix)", "unix"),
            ("all(test, unix)", "any()"),
            (r#"feature = "on""#, "all()"),
            (r#"feature = "off","#, "any()"),
            (r#"all(feature = "on", a, not(b = "c"),)"#, r#"all(a, not(b = "c"))"#),
            ("any($($each),*)", "any($($each), *)"),
        ] {
            let truth = evaluate(&lex(predicate).unwrap(), Some(&features));
            assert_eq!(truth.predicate(), rest, "{predicate}");
        }
    }

    #[test]
    fn a_solutions_features_are_left_to_the_judge() {
        let predicate = r#"feature = "contest""#;
        let truth = evaluate(&lex(predicate).unwrap(), None);
        assert_eq!(truth, CfgValue::Unknown(predicate.into()));
    }
}
