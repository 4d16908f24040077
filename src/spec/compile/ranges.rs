//! Works out each variable's range, and refuses specs that are unbounded, unsatisfiable or
//! overflow.

use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Order};
use crate::spec::model::{Model, Role, Variable};
use crate::spec::range::{INFINITY, Range};
use crate::spec::solver::{ActiveRules, Solver};
use crate::spec::var_set::{Var, VarSet};

/// An upper bound of other values counts as a size if it is at most this. It is then usually a
/// number of vertices or a capacity, and a solution may loop over it.
const LARGEST_SIZE: i128 = 10_000_000;

pub fn infer(model: &mut Model) -> Result<(), Diagnostic> {
    // A range can depend on those of later variables, which the first pass provides.
    for _ in 0..2 {
        for var in 0..model.variables.len() {
            model.variables[var].range = range_where_present(model, var)?;
        }
    }
    let mut values = model
        .variables
        .iter()
        .filter(|variable| !matches!(variable.role, Role::Derived | Role::Index));
    if let Some(variable) = values.find(|variable| !variable.range.is_bounded()) {
        return Err(unbounded(variable));
    }
    let solver = Solver::new(model);
    let stated = model.stated_rules().map(|rule| (&rule.holds, rule.origin.span));
    let sizes = model.loops.iter().flat_map(|list| list.sizes().map(|size| (size, list.span)));
    if let Some((_, span)) = stated.chain(sizes).find(|(expr, _)| can_overflow(&solver, expr)) {
        return Err(span.error("this can overflow 128 bits; give its values tighter bounds"));
    }
    for variable in &mut model.variables {
        variable.simplest = variable.range.nearest(variable.simplest);
    }
    model.sizes = sizes_of(model);
    Ok(())
}

fn range_where_present(model: &Model, var: Var) -> Result<Range, Diagnostic> {
    const WHAT: &str = "no input satisfies this spec";
    let (active, mut solver) = (ActiveRules::all(model), Solver::new(model));
    if !solver.propagate(VarSet::ALL, &active) {
        return Err(solver.contradiction(WHAT));
    }
    let guards = model.guards(VarSet::of(var));
    if !guards.iter().all(|guard| solver.assume(guard)) {
        return Ok(Range::point(model.variables[var].range.nearest(0)));
    }
    if !guards.is_empty() && !solver.propagate(VarSet::ALL, &active) {
        return Err(
            solver.contradiction(&format!("no input can have a `{}`", model.variables[var].name))
        );
    }
    Ok(solver.get(var))
}

fn unbounded(variable: &Variable) -> Diagnostic {
    let Variable { name, range, .. } = variable;
    let missing = match (range.low == -INFINITY, range.high == INFINITY) {
        (true, true) => "bounds",
        (true, false) => "lower bound",
        _ => "upper bound",
    };
    let advice = match variable.role {
        Role::Number if *range == Range::ALL => format!(
            "below `where`, add `1 <= {name} <= 100` for a number or `{name} in [a-z]` for text"
        ),
        Role::Unprinted(_) if !name.starts_with("len(") => {
            format!("the input never prints it, so check its spelling, or add `1 <= {name} <= 100`")
        }
        Role::Unprinted(_) => {
            format!("add `1 <= {name} <= 100` for a word, or `{name} == 1` for one character")
        }
        _ => format!("add one, as in `1 <= {name} <= 100`"),
    };
    variable.span.error(format!("`{name}` has no {missing}; {advice}"))
}

fn can_overflow(solver: &Solver, expr: &Expr) -> bool {
    !solver.range(expr).is_bounded()
        || matches!(expr, Expr::Binary(_, sides) if can_overflow(solver, &sides.0) || can_overflow(solver, &sides.1))
}

fn sizes_of(model: &Model) -> VarSet {
    let mut sizes = VarSet::EMPTY;
    for list in &model.loops {
        sizes |= list.length().vars();
    }
    for graph in model.graphs() {
        sizes |= graph.last_vertex.vars();
    }
    let possible_sizes =
        model.select(|variable| variable.range.high <= LARGEST_SIZE && variable.places == 0);
    let depth = |vars: VarSet| vars.iter().map(|var| model.variables[var].scope.len()).max();
    for Order { small, large, .. } in model.stated_rules().filter_map(|rule| rule.holds.as_order())
    {
        if small.vars().overlaps(sizes) || depth(small.vars()) > depth(large.vars()) {
            sizes |= large.vars() & possible_sizes;
        }
    }
    sizes & model.select(|variable| matches!(variable.role, Role::Number | Role::Unprinted(_)))
}
