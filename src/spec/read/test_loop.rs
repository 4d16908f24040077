//! Which part of a layout is the loop over the tests of a multi-test input.

use crate::spec::expr::Expr;
use crate::spec::model::{LoopId, LoopKind, Model, Node, Role};
use crate::spec::var_set::Var;

pub struct TestLoop {
    pub id: LoopId,
    /// None if the input does not state the number of tests.
    pub count: Option<Var>,
}

/// One `repeat t`, after at most one line and before at most a line such as `0`. No other size
/// may depend on `t`.
pub fn test_loop(model: &Model) -> Option<TestLoop> {
    let is_line_of = |node: &Node, is_token: fn(&Node) -> bool| match node {
        Node::Line { forms, .. } => forms.iter().flatten().all(is_token),
        other => is_token(other),
    };
    let at = model.layout.iter().position(|node| matches!(node, Node::Loop(_)))?;
    let (before, [Node::Loop(id), after @ ..]) = model.layout.split_at(at) else { return None };
    let tests = &model.loops[*id];
    let Expr::Var(count) = tests.count else { return None };
    let uses =
        model.loops.iter().flat_map(|list| list.sizes()).filter(|size| size.vars().contains(count));
    let is_plain = tests.kind == LoopKind::Repeat
        && uses.count() == 1
        && tests.structures.is_empty()
        && before.iter().filter(|node| matches!(node, Node::Line { .. })).count() <= 1
        && before.iter().all(|node| is_line_of(node, |it| matches!(it, Node::Value(_))))
        && after.iter().all(|node| is_line_of(node, |it| matches!(it, Node::Literal(..))));
    let is_stated = !matches!(model.variables[count].role, Role::Unprinted(_));
    is_plain.then_some(TestLoop { id: *id, count: is_stated.then_some(count) })
}
