//! Removes the library code that a solution cannot reach.
//!
//! Without types, reachability goes by names: each piece of the library gets a rule that says
//! which mentions make it live, and a live piece mentions more. In doubt a rule keeps a piece,
//! because code can still compile without an impl that it needed, and then behave differently.

mod facts;
mod impls;
mod imports;
mod index;
mod mentions;
mod rules;

use std::collections::BTreeSet;

use anyhow::Result;

use super::edits::Edits;
use super::lexer::lex;
use crate::bundle::request::Pruning;
use facts::{Fact, ROOT};
use index::Index;
use mentions::Mentions;
use rules::{Piece, RuleBuilder};

/// Prunes `library`, a text of modules. `missing` are the crates that the judge lacks.
pub fn prune(
    solution: &str,
    library: &str,
    level: Pruning,
    missing: &BTreeSet<String>,
) -> Result<String> {
    let file: syn::File = syn::parse_str(library)?;
    let mentions = Mentions::new(&lex(library)?);
    let index = Index::new(library, &file.items);
    let mut rules = RuleBuilder::new(&index, &mentions, level, missing);
    let pieces = rules.add_items(&file.items, ROOT);

    let in_solution = Mentions::new(&lex(solution)?);
    let mut given = in_solution.facts(0..solution.len(), &[ROOT]);
    given.extend([Fact::Reached(ROOT), Fact::Named("main", ROOT)]);
    let live = rules.finish().solve(given);

    let mut edits = Edits::new(library);
    remove_dead(&pieces, &|piece| live.contains(&Fact::Live(piece)), &mut edits);
    Ok(edits.apply())
}

fn remove_dead(pieces: &[Piece], is_live: &impl Fn(usize) -> bool, edits: &mut Edits) {
    for piece in pieces {
        if !is_live(piece.range.start) {
            edits.remove_item(piece.range.clone());
        } else if let Some(tree) = piece.imports {
            imports::remove_dead(tree, is_live, edits);
        } else {
            remove_dead(&piece.parts, is_live, edits);
        }
    }
}
