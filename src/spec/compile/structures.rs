//! Compiles the constraints on a list as a whole: `distinct`, `sorted`, `tree` and the rest.

use super::builder::ModelBuilder;
use super::{implied, rules};
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::expr::{Expr, Op, Order};
use crate::spec::model::{Graph, LoopId, LoopKind, Role, Structure, StructureKind};
use crate::spec::syntax::{Term, TermKind};
use crate::spec::var_set::Var;

pub fn compile(builder: &mut ModelBuilder, term: &Term, origin: &Origin) -> Result<(), Diagnostic> {
    let TermKind::Call(name, arguments) = &term.kind else {
        return Ok(());
    };
    let as_variable = |argument: &Term| match &argument.kind {
        TermKind::Name(name) => builder.variable(name, argument.span),
        _ => Err(argument.span.error("expected a name")),
    };
    let vars: Vec<_> = arguments.iter().map(as_variable).collect::<Result<_, _>>()?;
    let id = common_loop(builder, &vars, term)?;
    let is_repeat = builder.model.loops[id].kind == LoopKind::Repeat;
    let variables = || vars.iter().map(|&var| &builder.model.variables[var]);
    let has_words = is_repeat && variables().any(|variable| variable.role == Role::Letter);
    let has_forms = is_repeat && variables().any(|variable| variable.forms.is_some());
    let is_regular = !has_words && !has_forms;
    if has_words && name != "distinct"
        || has_forms && !matches!(name.as_str(), "distinct" | "sorted" | "increasing")
    {
        return Err(term
            .span
            .error(format!("`{name}` needs numbers that are in every repetition")));
    }
    if has_words {
        for &var in &vars {
            let variable = &mut builder.model.variables[var];
            variable.is_whole_word = variable.role == Role::Letter;
            variable.kept |= variable.is_whole_word;
        }
    }
    let kind = match (name.as_str(), vars.as_slice()) {
        ("distinct", _) => StructureKind::Distinct,
        ("sorted", [_]) => StructureKind::Ascending(0),
        ("increasing", [_]) => StructureKind::Ascending(1),
        ("permutation", &[var]) if is_integer(builder, var) => {
            rules::state(builder, Expr::Const(1).with(Op::AtMost, Expr::Var(var)), origin)?;
            let length = builder.model.loops[id].length();
            rules::state(builder, Expr::Var(var).with(Op::AtMost, length), origin)?;
            StructureKind::Permutation
        }
        ("tree" | "simple" | "connected", &[u, v])
            if is_integer(builder, u) && is_integer(builder, v) =>
        {
            return add_graph(builder, name, id, [u, v], origin);
        }
        ("sorted" | "increasing", _) => {
            return Err(term.span.error(format!("`{name}` takes one list")));
        }
        ("permutation", _) => {
            return Err(term.span.error("`permutation` takes one list of integers"));
        }
        _ => {
            return Err(term.span.error(format!(
                "`{name}` takes the two integer ends of an edge, as in `{name}(u, v)`"
            )));
        }
    };
    if is_regular && matches!(kind, StructureKind::Distinct | StructureKind::Ascending(1)) {
        implied::add_for_distinct(&mut builder.model, id, &vars, origin);
    }
    builder.model.loops[id].structures.push(Structure { kind, vars, origin: origin.clone() });
    Ok(())
}

fn is_integer(builder: &ModelBuilder, var: Var) -> bool {
    let variable = &builder.model.variables[var];
    variable.role == Role::Number && variable.places == 0
}

/// The loop that a structure ranges over. A bare word counts as one value of the loop around it.
fn common_loop(builder: &ModelBuilder, vars: &[Var], term: &Term) -> Result<LoopId, Diagnostic> {
    let loop_of = |var: Var| {
        let variable = &builder.model.variables[var];
        let is_bare_word = builder.model.named(&format!("len({})", variable.name)).is_some();
        let outer = variable.scope.len().saturating_sub(if is_bare_word { 2 } else { 1 });
        variable.scope.get(outer).copied().filter(|_| variable.role != Role::Index)
    };
    let is_fresh = |at: usize| !vars[..at].contains(&vars[at]);
    match loop_of(vars[0]) {
        Some(id) if (0..vars.len()).all(|at| loop_of(vars[at]) == Some(id) && is_fresh(at)) => {
            Ok(id)
        }
        Some(_) => Err(term.span.error("these must be different values of one `repeat`")),
        None => Err(term.span.error(format!(
            "`{}` is a single value, not a list; to say that single values differ, use `!=`",
            builder.name(vars[0])
        ))),
    }
}

fn add_graph(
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
        "connected" => least.with(Op::AtMost, edges),
        _ => edges.with(Op::AtMost, vertices.with(Op::Mul, least).with(Op::Div, 2)),
    };
    implied::add_overall(&mut builder.model, id, holds.clone(), holds.vars(), origin);
    let graph = Graph {
        u: ends[0],
        v: ends[1],
        first_vertex,
        last_vertex,
        simple: name == "simple",
        connected: name != "simple",
        acyclic: name == "tree",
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
    ends.into_iter().filter_map(bound_of).reduce(join(looser))
}
