//! Takes a `use` declaration apart into single imports, and puts the live ones back together.

use syn::UseTree;
use syn::spanned::Spanned;

use crate::bundle::edits::Edits;

/// One leaf of a `use` tree.
pub struct Import<'a> {
    /// Where the leaf starts.
    pub id: usize,
    /// The names that lead to it, its own included.
    pub path: Vec<&'a syn::Ident>,
    /// The name that it brings into scope; none for a glob.
    pub binding: Option<&'a syn::Ident>,
}

pub fn flatten(tree: &UseTree) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    collect(tree, &[], &mut imports);
    imports
}

fn collect<'a>(tree: &'a UseTree, prefix: &[&'a syn::Ident], imports: &mut Vec<Import<'a>>) {
    let extended = |name: &'a syn::Ident| match name == "self" && !prefix.is_empty() {
        true => prefix.to_vec(),
        false => [prefix, &[name]].concat(),
    };
    let (path, binding) = match tree {
        UseTree::Path(it) => return collect(&it.tree, &extended(&it.ident), imports),
        UseTree::Group(it) => return it.items.iter().for_each(|it| collect(it, prefix, imports)),
        UseTree::Name(it) => (extended(&it.ident), extended(&it.ident).pop()),
        UseTree::Rename(it) => (extended(&it.ident), Some(&it.rename)),
        UseTree::Glob(_) => (prefix.to_vec(), None),
    };
    let id = id(tree);
    imports.push(Import { id, path, binding });
}

fn id(leaf: &UseTree) -> usize {
    leaf.span().byte_range().start
}

pub fn remove_dead(tree: &UseTree, is_live: &impl Fn(usize) -> bool, edits: &mut Edits) {
    if !flatten(tree).iter().all(|import| is_live(import.id)) {
        let live = spell(tree, is_live).unwrap_or_else(|| "{}".to_owned());
        edits.replace(tree.span().byte_range(), live);
    }
}

/// The text of what is live in a tree, if anything is.
fn spell(tree: &UseTree, is_live: &impl Fn(usize) -> bool) -> Option<String> {
    match tree {
        UseTree::Path(it) => Some(format!("{}::{}", it.ident, spell(&it.tree, is_live)?)),
        UseTree::Group(group) => {
            let live = group.items.iter().filter_map(|it| spell(it, is_live));
            match &live.collect::<Vec<_>>()[..] {
                [] => None,
                [only] if !only.starts_with("self") => Some(only.clone()),
                several => Some(format!("{{{}}}", several.join(", "))),
            }
        }
        _ if !is_live(id(tree)) => None,
        UseTree::Name(it) => Some(it.ident.to_string()),
        UseTree::Rename(it) => Some(format!("{} as {}", it.ident, it.rename)),
        UseTree::Glob(_) => Some("*".to_owned()),
    }
}
