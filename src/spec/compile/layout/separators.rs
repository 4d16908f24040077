//! Tells the values of a line where they end, if that is not at a space.

use super::LayoutCompiler;
use crate::spec::error::Diagnostic;
use crate::spec::model::{Model, Node, Role, Variable};
use crate::spec::syntax::Item;
use crate::spec::var_set::Var;

impl LayoutCompiler<'_> {
    /// `nodes` are those of the item, and `next` is the item after it.
    pub(super) fn end_item(
        &mut self,
        item: &Item,
        nodes: &[Node],
        next: Option<&Item>,
        ends_line: bool,
    ) -> Result<(), Diagnostic> {
        let stop = match next {
            Some(Item::Literal(literal, _)) if literal.joins_previous => {
                literal.text.bytes().next()
            }
            _ => None,
        };
        let has_spaces = matches!(item, Item::Value(name, _) if self.types.has_spaces(&name.text));
        if let Item::Value(name, _) = item
            && has_spaces
            && stop.is_none()
            && !(ends_line && next.is_none())
        {
            return Err(name.span.error(
                "text with spaces must end its line, or come before a separator, as in `s\",\"x`",
            ));
        }
        let model = &mut self.builder.model;
        for var in values_in(model, nodes) {
            let variable = &mut model.variables[var];
            variable.format.has_spaces |= has_spaces;
            variable.format.stop = variable.format.stop.or(stop);
            if let Some(stop) = variable.format.stop.filter(|&stop| can_have(variable, stop)) {
                return Err(variable.span.error(format!(
                    "`{}` can have the character `{}`, so that cannot be the separator after it",
                    variable.name,
                    stop.escape_ascii()
                )));
            }
        }
        Ok(())
    }
}

/// The values, the letters and the unprinted lengths.
fn values_in(model: &Model, nodes: &[Node]) -> Vec<Var> {
    let inside = |node: &Node| match node {
        Node::Value(var) => vec![*var],
        Node::Loop(id) => values_in(model, &model.loops[*id].body),
        _ => Vec::new(),
    };
    nodes.iter().flat_map(inside).collect()
}

fn can_have(variable: &Variable, character: u8) -> bool {
    let mut words = variable.words.iter().flat_map(|words| &words.list);
    variable.role == Role::Letter && variable.set_allows(character.into())
        || variable.places > 0 && character == b'.'
        || words.any(|word| word.as_bytes()[1..].contains(&character))
}
