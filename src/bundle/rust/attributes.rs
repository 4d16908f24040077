//! Resolves the attributes of one file: applies what is known of `cfg`, and in a library drops the
//! docs and whatever only makes sense for a crate of its own.

use std::collections::BTreeSet;
use std::ops::Range;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::cfg::{self, CfgValue};
use super::crates::CrateRole;
use super::tokens::{Cursor, Token, TokenKind, cursors, item_length, walk};
use crate::bundle::edits::Edits;
use crate::bundle::licence::is_notice;
use crate::bundle::request::Library;

/// Lints that pruning could trip, attributes of a crate's root, and those of other tools.
const DROPPED: [&str; 14] = [
    "doc",
    "must_use",
    "warn",
    "deny",
    "forbid",
    "expect",
    "no_std",
    "feature",
    "crate_name",
    "crate_type",
    "recursion_limit",
    "type_length_limit",
    "rustfmt",
    "clippy",
];

/// Edits the attributes of a file, and returns the ranges that `cfg` has removed, in order.
pub fn resolve(
    text: &str,
    tokens: &[Token],
    file: &syn::File,
    role: CrateRole,
    edits: &mut Edits,
) -> Vec<Range<usize>> {
    let mut disabled = DisabledCode { text, starts: BTreeSet::new(), nodes: Vec::new() };
    resolve_tokens(tokens, role, &mut disabled.starts, edits);
    if !disabled.starts.is_empty() {
        disabled.visit_file(file);
    }
    for node in &disabled.nodes {
        edits.remove_item(node.clone());
    }
    disabled.nodes
}

fn resolve_tokens(
    tokens: &[Token],
    role: CrateRole,
    disabled: &mut BTreeSet<usize>,
    edits: &mut Edits,
) {
    if matches!(role, CrateRole::Library(_)) {
        drop_docs(tokens, edits);
    }
    for at in cursors(tokens) {
        if at.peek(0) == "#" {
            let resolved = rewrite(at, role, edits);
            if at.peek(1) == "[" && resolved.iter().any(|it| it == "cfg(any())") {
                disabled.insert(run_start(at));
            }
        } else if at.is_macro_arguments() {
            // The macro may require an attribute or a doc comment, so none is taken away.
            resolve_predicate(at, role, edits);
            walk(&at.token().children, &mut |at| resolve_predicate(at, role, edits));
        } else {
            if at.is_macro_body() && role.library().is_some() {
                cursors(&at.token().children).for_each(|at| drop_disabled_modules(at, role, edits));
            }
            resolve_tokens(&at.token().children, role, disabled, edits);
        }
    }
}

/// Removes the modules of tests from one rule of a macro. Any other code under a false `cfg` stays,
/// because it may hold the only variable of a repetition.
fn drop_disabled_modules(rule: Cursor, role: CrateRole, edits: &mut Edits) {
    let tokens = &rule.token().children;
    for at in cursors(tokens).filter(|at| rule.peek(-1) == ">" && at.peek(0) == "mod") {
        let is_false = |it: &&Token| expand(&it.children, role) == ["cfg(any())"];
        let last = &tokens[at.index + item_length(&tokens[at.index..]) - 1];
        if at.attributes(0).iter().any(is_false) && last.head() == "{" {
            edits.replace(last.range(), "{}");
        }
    }
}

/// Decides what is known of a predicate, if one opens here, leaving the syntax around it alone.
fn resolve_predicate(at: Cursor, role: CrateRole, edits: &mut Edits) {
    let opens = matches!((at.peek(-2), at.peek(-1)), ("cfg", "!") | (_, "cfg" | "cfg_attr"));
    let is_decided = |library: &Library| library.package.is_some() || !library.cfgs.is_empty();
    if opens
        && (at.token().text.contains("feature") || role.library().is_some_and(is_decided))
        && let Some(predicate @ [first, ..]) = cfg::arguments(at.token()).next()
    {
        let end = predicate.last().unwrap_or(first).end();
        edits.replace(first.start..end, cfg::evaluate(predicate, role.library()).predicate());
    }
}

/// Rewrites the attribute that starts at a `#`. Returns what it has become.
fn rewrite(at: Cursor, role: CrateRole, edits: &mut Edits) -> Vec<String> {
    let bang = if at.peek(1) == "!" { "!" } else { "" };
    let group = at.get(if bang.is_empty() { 1 } else { 2 });
    let Some(group) = group.filter(|it| it.head() == "[") else {
        return Vec::new();
    };
    let resolved = expand(&group.children, role);
    let whole = at.token().start..group.end();
    match &resolved[..] {
        [] => edits.remove(whole),
        [only] if *only == cfg::spell(&group.children) => {}
        _ => {
            let attributes: Vec<_> = resolved.iter().map(|it| format!("#{bang}[{it}]")).collect();
            edits.replace(whole, attributes.join(" "));
        }
    }
    resolved
}

/// The attributes, without their brackets, that stand for one attribute in the bundle.
pub fn expand(attribute: &[Token], role: CrateRole) -> Vec<String> {
    let written = cfg::spell(attribute);
    match attribute {
        [name, predicate] if name.text == "cfg" => {
            match cfg::evaluate(&predicate.children, role.library()) {
                CfgValue::Known(true) => Vec::new(),
                truth => vec![format!("cfg({})", truth.predicate())],
            }
        }
        [name, group] if name.text == "cfg_attr" && !written.contains("$(") => {
            let mut arguments = cfg::arguments(group);
            let truth = cfg::evaluate(arguments.next().unwrap_or_default(), role.library());
            let inner: Vec<_> = arguments.flat_map(|it| expand(it, role)).collect();
            match truth {
                CfgValue::Known(true) => inner,
                CfgValue::Unknown(predicate) if !inner.is_empty() => {
                    vec![format!("cfg_attr({predicate}, {})", inner.join(", "))]
                }
                _ => Vec::new(),
            }
        }
        // With a `$` it is part of a macro's pattern or template.
        [name, ..] if matches!(role, CrateRole::Library(_)) && !written.contains('$') => {
            let only_clippy = |list: &Token| cfg::arguments(list).all(|it| it[0].text == "clippy");
            let useless = DROPPED.contains(&name.text)
                || name.text == "allow" && attribute.get(1).is_some_and(only_clippy);
            if useless { Vec::new() } else { vec![written] }
        }
        _ => vec![written],
    }
}

fn drop_docs(tokens: &[Token], edits: &mut Edits) {
    let style =
        |token: &Token| (token.kind == TokenKind::Doc).then(|| token.text[2..].starts_with('!'));
    for run in tokens.chunk_by(|a, b| style(a).is_some() && style(a) == style(b)) {
        if run[0].kind == TokenKind::Doc && !run.iter().any(|line| is_notice(line.text)) {
            for line in run {
                edits.remove(line.range());
            }
        }
    }
}

/// Finds the syntax that a false `cfg` is attached to. Where it is not found, as inside a macro,
/// the attribute stays and the compiler removes the code.
struct DisabledCode<'a> {
    text: &'a str,
    /// For each false `cfg`, where the attributes and docs that it stands among begin.
    starts: BTreeSet<usize>,
    nodes: Vec<Range<usize>>,
}

macro_rules! visit_unless_disabled {
    ($($visit:ident: $node:ident),* $(,)?) => {$(
        fn $visit(&mut self, node: &syn::$node) {
            let mut range = node.span().byte_range();
            if self.starts.contains(&range.start) {
                range.end += usize::from(self.text[range.end..].starts_with(','));
                self.nodes.push(range);
            } else if self.starts.range(range).next().is_some() {
                visit::$visit(self, node);
            }
        }
    )*};
}

impl Visit<'_> for DisabledCode<'_> {
    visit_unless_disabled! {
        visit_item: Item,
        visit_impl_item: ImplItem,
        visit_trait_item: TraitItem,
        visit_stmt: Stmt,
        visit_field: Field,
        visit_field_value: FieldValue,
        visit_variant: Variant,
        visit_arm: Arm,
    }
}

/// Where the run of outer attributes and docs that leads up to a `#` begins.
fn run_start(at: Cursor) -> usize {
    let mut first = at.index;
    loop {
        first -= match &at.siblings[..first] {
            [.., hash, group] if hash.text == "#" && group.head() == "[" => 2,
            [.., doc] if doc.kind == TokenKind::Doc && !doc.text[2..].starts_with('!') => 1,
            _ => return at.siblings[first].start,
        };
    }
}
