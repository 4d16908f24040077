//! The names in a layout, and the ways in which a constraint may write them.

use crate::model::did_you_mean;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::syntax::{Extent, Item, Statement, Term, TermKind};

/// The variable that a constraint calls `form`. The layout cannot have this name.
pub const FORM: &str = "the form";

#[derive(Default)]
pub struct Names {
    /// The names that the input prints.
    pub printed: Vec<String>,
    /// Indices, and the names used in sizes.
    unprinted: Vec<String>,
    indices: Vec<String>,
    /// Whether a line has several forms.
    has_forms: bool,
}

/// What a name in a constraint refers to.
pub struct Reference<'a> {
    /// As the layout writes them. There are several for the `a` of `a_i` and `a_j`.
    pub names: Vec<String>,
    /// Empty if it has none.
    pub subscript: &'a str,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// As in the layout, where it may have a subscript too.
    Exact,
    /// A name of the layout, and then a subscript.
    Subscripted,
    /// With another subscript than it has in the layout.
    Changed,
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
                    self.has_forms |= forms.len() > 1;
                    forms.iter().flatten().for_each(|item| self.declared_by(item));
                }
            }
        }
    }

    fn declared_by(&mut self, item: &Item) {
        match item {
            Item::Literal(..) => {}
            Item::Value(name, extents) => {
                self.printed.push(name.text.clone());
                extents.iter().for_each(|extent| self.used_in(extent));
            }
            Item::Group(items, extent) => {
                items.iter().for_each(|item| self.declared_by(item));
                self.used_in(extent);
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

    pub fn is_known(&self, name: &str) -> bool {
        self.printed.iter().chain(&self.unprinted).any(|own| own == name)
    }

    pub fn is_index(&self, name: &str) -> bool {
        self.indices.iter().any(|own| own == name)
    }

    /// Whether, in a subscript, this name stands for any position. Where the input has a `k`,
    /// `a_k` is one element. An `i` there is a query's own.
    pub fn is_letter(&self, name: &str) -> bool {
        matches!(name, "i" | "j") || name == "k" && !self.is_known(name) || self.is_index(name)
    }

    /// Whether a subscript leaves a name standing for every element.
    pub fn is_generic(&self, subscript: &str) -> bool {
        subscript != "k" && has_only_letters(subscript)
            || subscript.split(',').all(|letter| self.is_letter(letter))
    }

    /// The names that the layout writes as `stem` with a subscript such as `i`.
    fn subscripted(&self, stem: &str) -> Vec<String> {
        let has_stem =
            |name: &&String| self.split_generic(name).is_some_and(|(own, _)| own == stem);
        self.printed.iter().filter(has_stem).cloned().collect()
    }

    fn split_generic<'a>(&self, name: &'a str) -> Option<(&'a str, &'a str)> {
        name.rsplit_once('_')
            .filter(|(_, subscript)| !subscript.is_empty() && self.is_generic(subscript))
    }

    /// What `written` means. Statements write an element of `a` as `a_i`, `a[i]` or `ai`.
    pub fn resolve<'a>(&self, written: &'a str, span: Span) -> Result<Reference<'a>, Diagnostic> {
        if self.is_known(written) {
            let subscript = self.split_generic(written).map_or("", |(_, subscript)| subscript);
            return Ok(Reference {
                names: vec![written.into()],
                subscript,
                spelling: Spelling::Exact,
            });
        }
        let underscores = written.rmatch_indices('_');
        let splits = underscores.map(|(at, _)| (&written[..at], &written[at + 1..]));
        let suffixes = ["ij", "i", "j"].into_iter();
        let suffixes = suffixes.filter_map(|suffix| Some((written.strip_suffix(suffix)?, suffix)));
        for (stem, subscript) in splits.chain([(written, "")]).chain(suffixes) {
            let (mut names, mut spelling) = (self.subscripted(stem), Spelling::Changed);
            if names.is_empty() && self.is_known(stem) {
                (names, spelling) = (vec![stem.into()], Spelling::Subscripted);
            } else if names.is_empty() && stem == "form" && self.has_forms {
                (names, spelling) = (vec![FORM.into()], Spelling::Subscripted);
            } else if names.is_empty() && stem.ends_with(|c: char| c.is_ascii_digit()) {
                // `x2_i` is an element of `x_2`.
                names.extend(self.printed.iter().find(|own| own.replace('_', "") == stem).cloned());
            }
            if !names.is_empty() {
                return Ok(Reference { names, subscript, spelling });
            }
        }
        let mut hint = did_you_mean(written, self.printed.iter().chain(&self.unprinted));
        if has_only_letters(written) {
            hint = format!(
                "; for a position, write it as a subscript too, as in `a_{written} != {written}`"
            );
        }
        Err(span.error(format!("`{written}` is not in the layout{hint}")))
    }
}

fn has_only_letters(subscript: &str) -> bool {
    subscript.chars().all(|c| "ijk,".contains(c))
}

/// The names of the layout that an `x` or an `|x|` stands for.
pub fn bare_names(names: &Names, term: &Term) -> Vec<String> {
    let term = if let TermKind::Bars(inner) = &term.kind { inner } else { term };
    let reference = term.as_name().and_then(|name| names.resolve(name, term.span).ok());
    reference.map_or(Vec::new(), |reference| reference.names)
}
