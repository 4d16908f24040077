//! Finds out from the constraints which names are reals, and how many decimal places they have.

use std::collections::HashMap;

use super::names::{Names, bare_names};
use super::terms::TERMS;
use crate::spec::syntax::{Term, TermKind};

/// How one chain of comparisons uses a name.
#[derive(Default)]
struct Compared {
    on_left: bool,
    on_right: bool,
    /// The most decimal places of a number that it is compared with directly.
    places: u32,
}

/// A name is real if it is compared with a decimal, or is in the middle of a chain that has
/// one.
pub fn note(reals: &mut HashMap<String, u32>, names: &Names, term: &Term) {
    let comparisons = match &term.kind {
        TermKind::All(comparisons) => {
            let chains = comparisons.iter().filter(|it| matches!(it.kind, TermKind::All(_)));
            chains.for_each(|chain| note(reals, names, chain));
            comparisons
        }
        TermKind::Binary(_, sides) => {
            note(reals, names, &sides.0);
            note(reals, names, &sides.1);
            return;
        }
        _ => return,
    };
    let places = |term: &Term| TERMS.constant(term).map_or(0, |number| number.places);
    let mut chain_places = 0;
    let mut seen: HashMap<String, Compared> = HashMap::new();
    for comparison in comparisons {
        let TermKind::Binary(_, sides) = &comparison.kind else { continue };
        let (left, right) = &**sides;
        chain_places = chain_places.max(places(left)).max(places(right));
        for name in bare_names(names, left) {
            let compared = seen.entry(name).or_default();
            compared.on_left = true;
            compared.places = compared.places.max(places(right));
        }
        for name in bare_names(names, right) {
            let compared = seen.entry(name).or_default();
            compared.on_right = true;
            compared.places = compared.places.max(places(left));
        }
    }
    for (name, Compared { on_left, on_right, places }) in seen {
        let known = reals.entry(name).or_default();
        *known = (*known).max(if on_left && on_right { chain_places } else { places });
    }
}
