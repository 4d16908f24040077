//! Removes the library code that a solution cannot reach.
//!
//! Paths are followed through the modules. Without types, a method is known only by its name.
//! Each piece of the library gets a rule that says which mentions make it live, and a live piece
//! mentions more. In doubt a rule keeps a piece, because code can still compile without an impl
//! that it needed, and then behave differently.

mod facts;
mod impls;
mod imports;
mod index;
mod macro_calls;
mod members;
mod mentions;
mod needs;
mod rules;
mod scopes;
mod templates;

use std::collections::BTreeSet;

use anyhow::Result;

use super::lexer::lex;
use crate::bundle::edits::Edits;
use crate::bundle::request::Pruning;
use facts::{Fact, ROOT};
use index::Index;
use mentions::{Mentions, Role};
use needs::Needs;
use rules::{Piece, RuleBuilder};
use scopes::Scopes;

/// Prunes `library`, a text of modules. `missing` are the crates that neither it nor the judge has.
pub fn prune(
    solution: &str,
    library: &str,
    level: Pruning,
    missing: &BTreeSet<String>,
) -> Result<String> {
    let file: syn::File = syn::parse_str(library)?;
    let tokens = lex(library)?;
    let mentions = Mentions::new(&tokens);
    let in_solution = Mentions::new(&lex(solution)?);
    let index = Index::new(library, &tokens, &file.items, &mentions);
    let scopes = Scopes::new(&index, &mentions, &in_solution, missing);

    let mut needs = Needs::new(&index, &scopes, &mentions);
    let mut given = needs.of_mentions(in_solution.distinct(0..solution.len()), ROOT);
    // The solution may import its `main`.
    given.extend(needs.of_path(&["main"], Role::Item, ROOT));
    let mut rules = RuleBuilder::new(needs, level);
    let pieces = rules.add_items(&file.items, ROOT);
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
