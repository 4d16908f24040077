//! The names in a layout, and the ways in which a constraint may write them.

use crate::model::did_you_mean;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::syntax::{Extent, Item, Statement, TermKind};

#[derive(Default)]
pub struct Names {
    /// The names that the input prints.
    pub printed: Vec<String>,
    /// Indices, and the names used in sizes.
    unprinted: Vec<String>,
    indices: Vec<String>,
}

impl Names {
    pub fn collect(layout: &[Statement]) -> Self {
        let mut names = Self::default();
        names.declared_in(layout);
        names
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
        if let TermKind::Name(name) = &extent.size().kind {
            self.unprinted.push(name.clone());
        }
        if let Extent::Indexed { index, .. } = extent {
            self.unprinted.push(index.text.clone());
            self.indices.push(index.text.clone());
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
                    "a constraint cannot refer to only the diagonal of `{name}`; check that in \
                     a `validator.*`"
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
                "a constraint cannot refer to only one element of `{name}`; for an order, use \
                 `sorted({name})` or `increasing({name})`"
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
                "; an index is declared as in `a[{written} in 1..=n]` or `repeat {written} in \
                 1..=n:`"
            );
        }
        Err(span.error(format!("`{written}` is not in the layout{hint}")))
    }
}
