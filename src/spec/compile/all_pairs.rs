//! Rejects a comparison between different positions of lists, such as `a_i != a_j`. It is about
//! every pair of positions, and a rule can only be about one position.

use super::builder::ModelBuilder;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::syntax::{Term, TermKind};

/// A name as a comparison writes it.
struct Mention<'a> {
    name: &'a str,
    subscript: &'a str,
    /// How many loops are around its variable.
    depth: usize,
}

pub fn reject(builder: &ModelBuilder, left: &Term, right: &Term) -> Result<(), Diagnostic> {
    let mut written = Vec::new();
    elements_in(left, &mut written);
    elements_in(right, &mut written);
    let is_bare = [left, right].iter().all(|side| matches!(side.kind, TermKind::Name(_)));
    let mut earlier: Vec<Mention> = Vec::new();
    for (text, span) in written {
        let name = builder.names.resolve(text, span)?;
        let subscript = text[name.len()..].trim_start_matches('_');
        let depth = builder.model.variables[builder.variable(name, span)?].scope.len();
        for other in &earlier {
            let is_elsewhere =
                subscript != other.subscript && subscript.len() == other.subscript.len();
            if name == other.name && (is_elsewhere || is_bare) {
                return Err(left.span.error(format!(
                    "this compares `{name}` with itself; to compare its elements with each other, \
                     use `distinct`, `sorted` or `increasing`"
                )));
            }
            if is_elsewhere && depth == other.depth {
                return Err(left.span.error(
                    "lists are compared only at the same position, as in `a_i < b_i`; \
                     check every pair in a `validator.*`",
                ));
            }
        }
        earlier.push(Mention { name, subscript, depth });
    }
    Ok(())
}

/// The names in a term, except those that a sum or a count runs over.
fn elements_in<'a>(term: &'a Term, found: &mut Vec<(&'a str, Span)>) {
    match &term.kind {
        TermKind::Name(name) => found.push((name, term.span)),
        TermKind::Binary(_, sides) => {
            elements_in(&sides.0, found);
            elements_in(&sides.1, found);
        }
        TermKind::Bars(inner) => elements_in(inner, found),
        TermKind::Call(name, terms) if !matches!(name.as_str(), "sum" | "count") => {
            terms.iter().for_each(|term| elements_in(term, found))
        }
        _ => {}
    }
}
