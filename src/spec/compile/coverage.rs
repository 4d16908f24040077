//! A constraint holds for every element. So one that names its positions, as `(1 <= i <= k)` and
//! `a_1 < ... < a_k` do, is refused unless those are all of them. So is one about two positions.

use super::Compiler;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op, Vars};
use crate::spec::syntax::{Constraint, ConstraintKind, Term, TermKind};

impl Compiler {
    pub(super) fn check_coverage(&mut self, constraint: &Constraint) -> Result<(), Diagnostic> {
        let Some(positions) = &constraint.positions else { return Ok(()) };
        let count = self.integer(positions)?;
        let mut names = Vec::new();
        match &constraint.kind {
            ConstraintKind::Holds(term) => term.walk(&mut |term| {
                if let TermKind::Name(name) = &term.kind {
                    names.push((name, term.span));
                }
            }),
            ConstraintKind::Letters(listed, _) | ConstraintKind::OneOf(listed, _) => {
                names.extend(listed.iter().map(|name| (&name.text, name.span)));
            }
        }
        let mut sizes: Vec<&Expr> = Vec::new();
        for (name, span) in names {
            for &id in &self.model.variables[self.variable(name, span)?].scope {
                let list = &self.model.loops[id];
                sizes.extend(list.rows.iter().chain([&list.count]));
            }
        }
        // Expressions that agree on such unrelated values are the same, however they are written.
        let values: Vec<i128> = (0..Vars::BITS.into()).map(|var| 12 + 2 * var * var).collect();
        // As `len(s) == n` does, a rule may give a size another name.
        let is_tied = |size: &Expr| {
            let both = size.vars() | count.vars();
            let mut rules = self.model.stated_rules().map(|rule| &rule.holds);
            size.vars() != count.vars()
                && rules
                    .any(|rule| matches!(rule, Expr::Binary(Op::Equal, _)) && rule.vars() == both)
        };
        let is_whole = |size: &&Expr| size.value(&values) == count.value(&values) || is_tied(size);
        if sizes.is_empty() || sizes.iter().any(is_whole) {
            return Ok(());
        }
        Err(positions.span.error(
            "this is not the whole list, and a constraint holds for every element; \
             for a part, give the list an index, as in `a[i in 1..=n]` with `i > k or a == 0`",
        ))
    }

    /// `a_i != a_j` and `a_i + b_j <= 9` speak of every pair of positions, and a rule of one position.
    pub(super) fn reject_all_pairs(&self, left: &Term, right: &Term) -> Result<(), Diagnostic> {
        let mut written = Vec::new();
        [left, right].into_iter().for_each(|side| elements_in(side, &mut written));
        let is_bare = [left, right].iter().all(|side| matches!(side.kind, TermKind::Name(_)));
        let mut earlier: Vec<(&str, &str, usize)> = Vec::new();
        for (text, span) in written {
            let name = self.names.resolve(text, span)?;
            let subscript = text[name.len()..].trim_start_matches('_');
            let depth = self.model.variables[self.variable(name, span)?].scope.len();
            for &(other, others, others_depth) in &earlier {
                let is_elsewhere = subscript != others && subscript.len() == others.len();
                if name == other && (is_elsewhere || is_bare) {
                    return Err(left.span.error(format!("this compares `{name}` with itself; between elements there are `distinct`, `sorted` and `increasing`")));
                } else if is_elsewhere && depth == others_depth {
                    return Err(left.span.error("lists are compared only at the same position, as in `a_i < b_i`; check every pair in a `validator.*`"));
                }
            }
            earlier.push((name, subscript, depth));
        }
        Ok(())
    }
}

/// The names in a term, but for those that a sum or a count runs over.
fn elements_in<'a>(term: &'a Term, found: &mut Vec<(&'a str, Span)>) {
    match &term.kind {
        TermKind::Name(name) => found.push((name, term.span)),
        TermKind::Binary(_, sides) => {
            [&sides.0, &sides.1].into_iter().for_each(|side| elements_in(side, found))
        }
        TermKind::Bars(inner) => elements_in(inner, found),
        TermKind::Call(name, terms) if !matches!(name.as_str(), "sum" | "count") => {
            terms.iter().for_each(|term| elements_in(term, found))
        }
        _ => {}
    }
}
