//! Tells which of its forms a line takes.

use super::cursor::Cursor;
use crate::spec::model::{LoopKind, Model, Node, Role};

/// The form of the next line. Its literals decide, and then its number of tokens.
pub fn form_of_line(model: &Model, cursor: Cursor, forms: &[Vec<Node>]) -> Option<usize> {
    let starts_right = |form: &[Node]| !matches!(&form[0], Node::Literal(literal, _) if !{ cursor }.literal(literal));
    let mut candidates = (0..forms.len()).filter(|&number| starts_right(&forms[number]));
    let fallback = candidates.next()?;
    if candidates.clone().next().is_none() {
        return Some(fallback);
    }
    let fitting = [fallback]
        .into_iter()
        .chain(candidates)
        .filter_map(|number| Some((match_cost(model, cursor, &forms[number])?, number)));
    Some(fitting.min().map_or(fallback, |(_, number)| number))
}

/// How many of the line's tokens a form matches with a value and not a literal, if it fits at all.
fn match_cost(model: &Model, mut cursor: Cursor, form: &[Node]) -> Option<usize> {
    let mut values = 0;
    for node in form {
        match node {
            Node::Literal(literal, _) if cursor.literal(literal) => continue,
            Node::Value(var) if model.variables[*var].role != Role::Number => continue,
            Node::Loop(id) if model.loops[*id].kind == LoopKind::Numbers => {
                return Some(usize::MAX);
            }
            Node::Loop(id) if !cursor.field(model.format_of(&model.loops[*id])).is_empty() => {}
            Node::Value(var) => {
                cursor.value(&model.variables[*var]).ok()?;
            }
            _ => return None,
        }
        values += 1;
    }
    cursor.end_line().then_some(values)
}
