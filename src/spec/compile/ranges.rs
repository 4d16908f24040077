//! Works out each variable's range, and refuses specs that are unbounded, unsatisfiable or
//! overflow.

use super::builder::ModelBuilder;
use super::rules;
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Op, Order};
use crate::spec::model::{Model, Role, RuleKind, StructureKind, SummaryKind, Variable};
use crate::spec::polygon::MAX_COORDINATE;
use crate::spec::range::{INFINITY, Range};
use crate::spec::solver::{ActiveRules, Solver};
use crate::spec::var_set::{Var, VarSet};

/// An upper bound of other values counts as a size if it is at most this. It is then usually a
/// number of vertices or a capacity, and a solution may loop over it.
const LARGEST_SIZE: i128 = 10_000_000;

pub fn infer(builder: &mut ModelBuilder) -> Result<(), Diagnostic> {
    narrow(&mut builder.model)?;
    if join_partial_bounds(builder)? {
        narrow(&mut builder.model)?;
    }
    let model = &mut builder.model;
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
    let pairs = model.loops.iter().flat_map(|list| &list.pairs);
    for (expr, span) in stated.chain(sizes).chain(pairs.map(|it| (&it.holds, it.origin.span))) {
        if let Some(problem) = overflow(&solver, expr) {
            return Err(span.error(problem));
        }
    }
    for structure in model.loops.iter().flat_map(|list| &list.structures) {
        let is_too_large = |&var: &Var| {
            let Range { low, high } = model.variables[var].range;
            low < -MAX_COORDINATE || high > MAX_COORDINATE
        };
        if matches!(structure.kind, StructureKind::Polygon(_))
            && structure.vars.iter().any(is_too_large)
        {
            return Err(structure.origin.span.error(
                "the coordinates of a polygon can have at most 18 digits, with their decimal places",
            ));
        }
    }
    for variable in &mut model.variables {
        variable.simplest = variable.range.nearest(variable.simplest);
    }
    model.sizes = sizes_of(model);
    Ok(())
}

fn narrow(model: &mut Model) -> Result<(), Diagnostic> {
    // A range can depend on those of later variables, which the first pass provides.
    for _ in 0..2 {
        for var in 0..model.variables.len() {
            if model.variables[var].copy_of.is_some() {
                take_values_of_original(model, var);
            }
            model.variables[var].range = range_where_present(model, var)?;
        }
    }
    Ok(())
}

fn take_values_of_original(model: &mut Model, var: Var) {
    let mut summaries = model.loops.iter().flat_map(|list| &list.summaries);
    let is_gcd = summaries.any(|it| it.var == var && it.kind == SummaryKind::Fold(Op::Gcd));
    let (range, set) = (model.original(var).range, model.original(var).set.clone());
    let variable = &mut model.variables[var];
    if is_gcd {
        variable.range = Range::new((!range.contains(0)).into(), range.high.max(-range.low));
    } else {
        (variable.range, variable.set) = (range, set);
    }
}

/// Statements may bound a list in parts, as in `g_{i,i} = 0` and `1 <= g_{i,j} <= 9 (i != j)`. It
/// then gets the bounds that cover all the parts. Returns whether any list did.
fn join_partial_bounds(builder: &mut ModelBuilder) -> Result<bool, Diagnostic> {
    let unbounded = builder.model.select(|it| it.role == Role::Number && !it.range.is_bounded());
    let mut has_joined = false;
    for var in unbounded.iter() {
        let model = &builder.model;
        let family = model.select(|variable| variable.copy_of == Some(var)) | VarSet::of(var);
        let rules = builder.partial_rules.iter().filter(|it| it.holds.vars().overlaps(family));
        let rules: Vec<_> = rules.collect();
        let mut parts = Vec::new();
        for part in rules.chunk_by(|a, b| a.guards == b.guards) {
            let mut solver = Solver::new(model);
            for rule in part.iter().chain(part) {
                solver.assume(&rule.holds);
            }
            let ranges =
                family.iter().map(|var| solver.get(var)).filter(|range| range.is_bounded());
            parts.extend(ranges.map(|range| (range, part[0].origin.clone())));
        }
        if let [_, .., (last, origin)] = &parts[..] {
            let Range { low, high } = parts.iter().fold(*last, |all, (range, _)| all.join(*range));
            rules::state(builder, Expr::Const(low).with(Op::AtMost, Expr::Var(var)), origin)?;
            rules::state(builder, Expr::Var(var).with(Op::AtMost, high), origin)?;
            has_joined = true;
        }
    }
    Ok(has_joined)
}

fn range_where_present(model: &Model, var: Var) -> Result<Range, Diagnostic> {
    const WHAT: &str = "no input satisfies this spec";
    let (active, mut solver) = (ActiveRules::all(model), Solver::new(model));
    if !solver.propagate(VarSet::ALL, &active) {
        return Err(solver.contradiction(WHAT));
    }
    let (variable, forms) = (&model.variables[var], model.form_guards(VarSet::of(var)));
    let mut loops = model.guards(VarSet::of(var));
    loops.retain(|guard| !forms.contains(guard));
    // Only one line is known to have the form, which says nothing about its loop as a whole.
    let around = variable.forms.map_or(&[][..], |forms| &model.variables[forms.choice].scope);
    let in_one_line =
        active.filter(|rule| !matches!(rule.kind, RuleKind::Overall(id) if around.contains(&id)));
    for (guards, active) in [(loops, &active), (forms, &in_one_line)] {
        if !guards.iter().all(|guard| solver.assume(guard)) {
            return Ok(Range::point(variable.range.nearest(0)));
        }
        if !guards.is_empty() && !solver.propagate(VarSet::ALL, active) {
            return Err(solver.contradiction(&format!("no input can have a `{}`", variable.name)));
        }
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

fn overflow(solver: &Solver, expr: &Expr) -> Option<&'static str> {
    match expr {
        _ if !solver.range(expr).is_bounded() => {
            Some("this can overflow 128 bits; give its values tighter bounds")
        }
        Expr::Binary(Op::Prime, sides) if solver.range(&sides.0).high > u64::MAX.into() => {
            Some("`prime` takes a number of at most 64 bits; give it a tighter bound")
        }
        Expr::Binary(_, sides) => overflow(solver, &sides.0).or_else(|| overflow(solver, &sides.1)),
        _ => None,
    }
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
