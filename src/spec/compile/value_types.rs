//! Finds out from the constraints which names are text and which are reals. The rest are integers.

use std::collections::HashMap;

use super::names::Names;
use super::terms::constant;
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::syntax::{Constraint, ConstraintKind, Term, TermKind};

#[derive(Default)]
pub struct ValueTypes {
    pub alphabets: HashMap<String, Alphabet>,
    /// The decimal places of each real.
    pub places: HashMap<String, u32>,
}

/// The characters of a text, in the order written.
pub struct Alphabet {
    pub letters: Vec<u8>,
    pub origin: Origin,
}

/// How one chain of comparisons uses a name.
#[derive(Default)]
struct Compared {
    on_left: bool,
    on_right: bool,
    /// The most decimal places of a number that it is compared with directly.
    places: u32,
}

impl ValueTypes {
    pub fn collect(names: &Names, constraints: &[Constraint]) -> Result<Self, Diagnostic> {
        let mut types = Self::default();
        for Constraint { kind, origin, .. } in constraints {
            match kind {
                ConstraintKind::Holds(term) => types.note_reals(names, term),
                ConstraintKind::OneOf(..) => {}
                ConstraintKind::Letters(texts, letters) => {
                    for text in texts {
                        let name = names.resolve(&text.text, text.span)?.to_owned();
                        let alphabet =
                            Alphabet { letters: letters.clone(), origin: origin.clone() };
                        if types.alphabets.insert(name, alphabet).is_some() {
                            return Err(text.span.error(format!(
                                "the characters of `{}` are already given",
                                text.text
                            )));
                        }
                    }
                }
            }
        }
        Ok(types)
    }

    pub fn is_text(&self, name: &str) -> bool {
        self.alphabets.contains_key(name)
    }

    /// A name is real if it is compared with a decimal, or is in the middle of a chain that has
    /// one.
    fn note_reals(&mut self, names: &Names, term: &Term) {
        let comparisons = match &term.kind {
            TermKind::All(comparisons) => comparisons,
            TermKind::Binary(_, sides) => {
                self.note_reals(names, &sides.0);
                self.note_reals(names, &sides.1);
                return;
            }
            _ => return,
        };
        let places = |term: &Term| constant(term).map_or(0, |number| number.places);
        let mut chain_places = 0;
        let mut seen: HashMap<&str, Compared> = HashMap::new();
        for comparison in comparisons {
            let TermKind::Binary(_, sides) = &comparison.kind else { continue };
            let (left, right) = &**sides;
            chain_places = chain_places.max(places(left)).max(places(right));
            if let Some(name) = bare_name(names, left) {
                let compared = seen.entry(name).or_default();
                compared.on_left = true;
                compared.places = compared.places.max(places(right));
            }
            if let Some(name) = bare_name(names, right) {
                let compared = seen.entry(name).or_default();
                compared.on_right = true;
                compared.places = compared.places.max(places(left));
            }
        }
        for (name, Compared { on_left, on_right, places }) in seen {
            let known = self.places.entry(name.to_owned()).or_default();
            *known = (*known).max(if on_left && on_right { chain_places } else { places });
        }
    }
}

/// The name in `x` or `|x|`.
fn bare_name<'a>(names: &Names, term: &'a Term) -> Option<&'a str> {
    let term = if let TermKind::Bars(inner) = &term.kind { inner } else { term };
    let TermKind::Name(name) = &term.kind else { return None };
    names.resolve(name, term.span).ok()
}
