//! `--set NAME=VALUE`: a range that one variable must stay in.

use super::compile::TERMS;
use super::error::Diagnostic;
use super::model::{Model, Role, Variable};
use super::range::Range;
use super::syntax::parse_term;
use super::var_set::Var;
use super::write::show;

/// Fixes a value, or every element of a list, to a number or a range.
#[derive(Clone, Debug)]
pub struct FixedValue {
    pub(super) var: Var,
    pub(super) range: Range,
    pub(super) text: String,
}

impl FixedValue {
    pub(super) fn parse(model: &Model, text: &str) -> Result<Self, Diagnostic> {
        let error = |problem: String| Diagnostic::without_span(format!("--set {text}: {problem}"));
        let (name, value) = text
            .split_once('=')
            .ok_or_else(|| error("expected NAME=VALUE or NAME=LOW..HIGH".into()))?;
        let is_settable = |variable: &Variable| {
            matches!(variable.role, Role::Number | Role::Letter | Role::Unprinted(_))
        };
        let Some(var) = model.named(name.trim()).filter(|&var| is_settable(&model.variables[var]))
        else {
            let names: Vec<_> = model
                .variables
                .iter()
                .filter(|variable| is_settable(variable))
                .map(|variable| variable.name.as_str())
                .collect();
            return Err(error(format!(
                "the spec has no `{}`; it has {}",
                name.trim(),
                names.join(", ")
            )));
        };
        let variable = &model.variables[var];
        let (low, high) =
            value.split_once("..=").or(value.split_once("..")).unwrap_or((value, value));
        let range = Range::new(
            parse_bound(variable, low).map_err(error)?,
            parse_bound(variable, high).map_err(error)?,
        );
        if range.is_empty() {
            return Err(error("the range is empty; write the smaller value first".into()));
        }
        if range.intersect(variable.range).is_empty() {
            let (low, high) =
                (show(variable, variable.range.low), show(variable, variable.range.high));
            return Err(variable.span.error(format!(
                "--set {text}: `{}` can only be from {low} to {high}",
                variable.name
            )));
        }
        Ok(Self { var, range, text: text.to_owned() })
    }
}

fn parse_bound(variable: &Variable, text: &str) -> Result<i128, String> {
    if variable.is_long_number {
        let name = &variable.name;
        return Err(format!(
            "`{name}` can pass 128 bits, so set its digits, as in `len({name})=3`"
        ));
    }
    if let Some(words) = &variable.words {
        match words.code(text.trim().trim_matches('"').as_bytes()) {
            Some(code) => return Ok(code),
            None if words.has_numbers => {}
            None => return Err(format!("`{}` is one of {}", variable.name, words.list.join(", "))),
        }
    }
    if variable.role == Role::Letter {
        return match text.trim().as_bytes() {
            &[letter] => Ok(letter.into()),
            _ => Err("text is set to one character, or to a range such as a..c".into()),
        };
    }
    let number = parse_term(text)
        .and_then(|term| TERMS.constant(&term))
        .map_err(|_| format!("`{text}` is not a number of at most 128 bits"))?;
    match number.shifted(variable.places.into()) {
        Some(scaled) if scaled.places == 0 => Ok(scaled.digits),
        _ if variable.places == 0 => Err(format!("`{}` is an integer", variable.name)),
        _ => Err(format!("`{}` has at most {} decimal places", variable.name, variable.places)),
    }
}
