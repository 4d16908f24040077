//! Tells which of its forms a line takes.

use super::Reader;
use crate::spec::model::{LoopKind, Node, Role};

impl Reader<'_> {
    /// The form that the line ahead takes: by its literals, and if need be by its number of tokens.
    pub(super) fn form(&self, forms: &[Vec<Node>]) -> Option<usize> {
        let first = self.cursor.peek();
        let starts_right =
            |form: &[Node]| !matches!(&form[0], Node::Literal(word, _) if word.as_bytes() != first);
        let mut candidates = (0..forms.len()).filter(|&number| starts_right(&forms[number]));
        let fallback = candidates.next()?;
        if candidates.clone().next().is_none() {
            return Some(fallback);
        }
        let fitting = [fallback]
            .into_iter()
            .chain(candidates)
            .filter_map(|number| Some((self.match_cost(&forms[number])?, number)));
        Some(fitting.min().map_or(fallback, |(_, number)| number))
    }

    /// How many of the line's tokens a form matches with a value and not a literal, if it fits at all.
    fn match_cost(&self, form: &[Node]) -> Option<usize> {
        let (mut cursor, mut values) = (self.cursor, 0);
        for node in form {
            match node {
                Node::Literal(word, _) if cursor.token() == word.as_bytes() => continue,
                Node::Value(var) if self.model.variables[*var].role != Role::Number => continue,
                Node::Loop(id) if self.model.loops[*id].kind == LoopKind::Numbers => {
                    return Some(usize::MAX);
                }
                Node::Loop(_) if !cursor.token().is_empty() => {}
                Node::Value(var) => {
                    cursor.number(self.model.variables[*var].places).ok()?;
                }
                _ => return None,
            }
            values += 1;
        }
        cursor.end_line().then_some(values)
    }
}
