//! The names of a spec, and what the constraints say that each one is: text, or a real.

use std::collections::HashMap;

use crate::model::did_you_mean;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::model::Origin;
use crate::spec::syntax::{ConstraintKind, Extent, Item, Statement, Syntax, Term, TermKind};

#[derive(Default)]
pub struct Names {
    /// The names that the input prints.
    pub printed: Vec<String>,
    /// Indices, and the names used in sizes.
    unprinted: Vec<String>,
    indices: Vec<String>,
    pub letters: HashMap<String, (Vec<u8>, Origin)>,
    pub places: HashMap<String, u32>,
}

impl Names {
    pub fn collect(syntax: &Syntax) -> Result<Self, Diagnostic> {
        let mut names = Self::default();
        names.declared_in(&syntax.layout);
        for constraint in &syntax.constraints {
            match &constraint.kind {
                ConstraintKind::Holds(term) => names.note_reals(term),
                ConstraintKind::OneOf(..) => {}
                ConstraintKind::Letters(texts, letters) => {
                    for text in texts {
                        let name = names.resolve(&text.text, text.span)?.to_owned();
                        let alphabet = (letters.clone(), constraint.origin.clone());
                        if names.letters.insert(name, alphabet).is_some() {
                            return Err(text.span.error(format!(
                                "the characters of `{}` are already given",
                                text.text
                            )));
                        }
                    }
                }
            }
        }
        Ok(names)
    }

    fn declared_in(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Repeat(extent, body) => {
                    self.used_in(extent);
                    self.declared_in(body);
                }
                Statement::Line(forms, _) => {
                    for item in forms.iter().flatten() {
                        if let Item::Value(name, extents) = item {
                            self.printed.push(name.text.clone());
                            extents.iter().for_each(|extent| self.used_in(extent));
                        }
                    }
                }
            }
        }
    }

    fn used_in(&mut self, extent: &Extent) {
        let (Extent::Count(size) | Extent::Indexed { last: size, .. }) = extent;
        if let TermKind::Name(name) = &size.kind {
            self.unprinted.push(name.clone());
        }
        if let Extent::Indexed { index, .. } = extent {
            self.unprinted.push(index.text.clone());
            self.indices.push(index.text.clone());
        }
    }

    /// A name is real if it is compared with a decimal, or lies between two terms of a chain with one.
    fn note_reals(&mut self, term: &Term) {
        let comparisons = match &term.kind {
            TermKind::All(comparisons) => comparisons,
            TermKind::Binary(_, sides) => {
                return [&sides.0, &sides.1].into_iter().for_each(|side| self.note_reals(side));
            }
            _ => return,
        };
        let sides = comparisons.iter().filter_map(|comparison| match &comparison.kind {
            TermKind::Binary(_, sides) => Some([(&sides.0, &sides.1, 0), (&sides.1, &sides.0, 1)]),
            _ => None,
        });
        let places = |term: &Term| super::constant(term).map_or(0, |number| number.places);
        let mut chain_places = 0;
        let mut seen: HashMap<String, ([bool; 2], u32)> = HashMap::new();
        for (term, other, side) in sides.flatten() {
            chain_places = chain_places.max(places(term));
            let term = if let TermKind::Bars(inner) = &term.kind { inner } else { term };
            if let TermKind::Name(name) = &term.kind
                && let Ok(name) = self.resolve(name, term.span)
            {
                let (on_sides, direct) = seen.entry(name.to_owned()).or_default();
                on_sides[side] = true;
                *direct = places(other).max(*direct);
            }
        }
        for (name, (on_sides, direct)) in seen {
            let known = self.places.entry(name).or_default();
            *known = (*known).max(if on_sides == [true; 2] { chain_places } else { direct });
        }
    }

    /// The name that `written` means. Statements write an element of `a` as `a_i`, `a[i]` or `ai`.
    pub fn resolve<'a>(&self, written: &'a str, span: Span) -> Result<&'a str, Diagnostic> {
        let known = || self.printed.iter().chain(&self.unprinted);
        let is_known = |name: &str| known().any(|own| own == name);
        let is_generic = |subscript: &str| subscript.chars().all(|c| "ijk,".contains(c));
        if is_known(written) {
            return Ok(written);
        }
        if let Some((name, subscript)) = written.rsplit_once('_').filter(|(name, _)| is_known(name))
        {
            if subscript.split_once(',').is_some_and(|(row, column)| row == column) {
                return Err(span.error(format!(
                    "a constraint cannot single out the diagonal of `{name}`; check that in a `validator.*`"
                )));
            }
            // Where the input has a `k`, `a_k` is one element. An `i` there is a query's own.
            let is_position = subscript == "k" && is_known(subscript);
            if is_generic(subscript) && !is_position
                || self.indices.iter().any(|own| own == subscript)
            {
                return Ok(name);
            }
            return Err(span.error(format!(
                "a constraint cannot single out one element of `{name}`; for order there are `sorted({name})` and `increasing({name})`"
            )));
        }
        if let Some(name) = written
            .strip_suffix("ij")
            .or(written.strip_suffix(['i', 'j']))
            .filter(|name| is_known(name))
        {
            return Ok(name);
        }
        let mut hint = did_you_mean(written, known());
        if hint.is_empty() && is_generic(written) {
            hint = format!(
                "; an index is declared as in `a[{written} in 1..=n]` or `repeat {written} in 1..=n:`"
            );
        }
        Err(span.error(format!("`{written}` is not in the layout{hint}")))
    }
}
