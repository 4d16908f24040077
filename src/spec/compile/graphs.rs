//! Compiles the constraints on a list of edges: `tree`, `connected`, `reachable` and the rest.

use super::builder::ModelBuilder;
use super::implied;
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::expr::{Expr, Op, Order};
use crate::spec::model::{Direction, Graph, LoopId, Role, Structure, StructureKind};
use crate::spec::var_set::Var;

pub fn add(
    builder: &mut ModelBuilder,
    name: &str,
    id: LoopId,
    ends: [Var; 2],
    origin: &Origin,
) -> Result<(), Diagnostic> {
    let (Some(first_vertex), Some(last_vertex)) =
        (vertex_bound(builder, id, ends, false), vertex_bound(builder, id, ends, true))
    else {
        let [u, v] = ends.map(|end| builder.name(end));
        return Err(origin.span.error(format!(
            "the vertices come from the bounds of the edges' ends; add `1 <= {u}, {v} <= n`"
        )));
    };
    if builder.model.loops[id].graph().is_some_and(|graph| [graph.u, graph.v] != ends) {
        return Err(origin
            .span
            .error("a `repeat` holds one list of edges; name the same two ends each time"));
    }
    let edges = builder.model.loops[id].length();
    let least = last_vertex.clone().with(Op::Sub, first_vertex.clone());
    let vertices = last_vertex.clone().with(Op::Sub, first_vertex.clone().with(Op::Sub, 1));
    let holds = match name {
        "tree" => edges.with(Op::Equal, least),
        "connected" | "reachable" => least.with(Op::AtMost, edges),
        "strongly_connected" => {
            least.clone().with(Op::Add, least.with(Op::Min, 1)).with(Op::AtMost, edges)
        }
        "dag" if !builder.model.loops[id].has_distinct(&ends) => {
            edges.with(Op::Min, 1).with(Op::AtMost, least)
        }
        _ => edges.with(Op::AtMost, vertices.with(Op::Mul, least).with(Op::Div, 2)),
    };
    implied::add_overall(&mut builder.model, id, holds.clone(), holds.vars(), origin);
    let graph = Graph {
        u: ends[0],
        v: ends[1],
        first_vertex,
        last_vertex,
        simple: name == "simple",
        connected: !matches!(name, "simple" | "dag"),
        acyclic: name == "tree",
        direction: match name {
            "reachable" => Some(Direction::Reachable),
            "strongly_connected" => Some(Direction::StronglyConnected),
            "dag" => Some(Direction::Acyclic),
            _ => None,
        },
    };
    builder.model.loops[id].structures.push(Structure {
        kind: StructureKind::Graph(graph),
        vars: ends.to_vec(),
        origin: origin.clone(),
    });
    Ok(())
}

/// The first or last vertex, from the bounds of an edge's ends by values outside its loop.
fn vertex_bound(builder: &ModelBuilder, id: LoopId, ends: [Var; 2], upper: bool) -> Option<Expr> {
    let (tighter, looser, inward) =
        if upper { (Op::Min, Op::Max, Op::Sub) } else { (Op::Max, Op::Min, Op::Add) };
    let is_outside = |var: Var| {
        let variable = &builder.model.variables[var];
        !variable.scope.contains(&id) && variable.position < builder.ends[&id]
    };
    let join = |op| move |a: Expr, b: Expr| if a == b { a } else { a.with(op, b) };
    let bound_of = |end: Var| {
        let bounds = builder.model.stated_rules().filter_map(|rule| {
            let Order { small, large, gap } = rule.holds.as_order()?;
            let (own, bound) = if upper { (small, large) } else { (large, small) };
            (*own == Expr::Var(end) && bound.vars().iter().all(is_outside))
                .then(|| bound.clone().with(inward, gap))
        });
        bounds.reduce(join(tighter))
    };
    let printed = ends.into_iter().filter(|&end| builder.model.variables[end].role != Role::Index);
    printed.filter_map(bound_of).reduce(join(looser))
}
