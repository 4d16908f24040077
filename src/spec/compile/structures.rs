//! Compiles the constraints on a list as a whole: `distinct`, `sorted`, `tree` and the rest.

use super::builder::ModelBuilder;
use super::terms::TERMS;
use super::{copies, graphs, implied, rules};
use crate::spec::error::{Diagnostic, Origin, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{
    LoopId, LoopKind, PolygonKind, Role, SortedWords, Structure, StructureKind,
};
use crate::spec::syntax::{Term, TermKind};
use crate::spec::var_set::Var;

/// A structure that is compiled after all the comparisons.
pub struct Pending {
    name: String,
    vars: Vec<Var>,
    /// The least and the most of a `frequency`.
    bounds: [Option<Expr>; 2],
    span: Span,
    origin: Origin,
}

impl Pending {
    pub fn new(name: &str, vars: Vec<Var>, origin: &Origin) -> Self {
        Self {
            name: name.into(),
            vars,
            bounds: [None, None],
            span: origin.span,
            origin: origin.clone(),
        }
    }

    /// Each element has `op` to the next.
    pub fn order(op: Op, var: Var, origin: &Origin) -> Self {
        Self::new(if op == Op::Less { "increasing" } else { "sorted" }, vec![var], origin)
    }

    /// The number of edges that a `dag` can have depends on whether they are `distinct`.
    pub fn needs_others(&self) -> bool {
        self.name == "dag"
    }

    /// `None` if the term is not a structure.
    pub fn read(
        builder: &mut ModelBuilder,
        term: &Term,
        origin: &Origin,
    ) -> Result<Option<Self>, Diagnostic> {
        let (call, bounds) = match &term.kind {
            _ if term.is_structure() => (term, [None, None]),
            TermKind::Binary(op @ (Op::Less | Op::AtMost | Op::Equal), sides) => {
                let is_frequency = |side: &Term| side.arguments_of("frequency").is_some();
                let (call, other, is_most) = match &**sides {
                    (call, other) if is_frequency(call) => (call, other, true),
                    (other, call) if is_frequency(call) => (call, other, false),
                    _ => return Ok(None),
                };
                let (bound, gap) = (TERMS.integer(builder, other)?, i128::from(*op == Op::Less));
                let least =
                    (*op == Op::Equal || !is_most).then(|| bound.clone().with(Op::Add, gap));
                (call, [least, (*op == Op::Equal || is_most).then(|| bound.with(Op::Sub, gap))])
            }
            _ => return Ok(None),
        };
        let TermKind::Call(name, arguments) = &call.kind else { return Ok(None) };
        let mut vars = Vec::new();
        for (at, argument) in arguments.iter().enumerate() {
            let name = argument.as_name().ok_or_else(|| argument.span.error("expected a name"))?;
            // In `tree(i, p)`, the position in the other list is an end of the edge.
            let other = arguments.get(usize::from(at == 0)).and_then(Term::as_name);
            let other = other.and_then(|other| builder.variable(other, argument.span).ok());
            vars.push(match other.and_then(|other| builder.model.variables[other].innermost()) {
                Some(id) if name == "i" && !builder.names.is_known(name) => {
                    copies::index(builder, id)?
                }
                _ => builder.variable(name, argument.span)?,
            });
        }
        Ok(Some(Self { bounds, span: call.span, ..Self::new(name, vars, origin) }))
    }

    /// `distinct(x, y)` for the arrays `x[n]` and `y[n]` is `x_i != x_j or y_i != y_j`.
    pub fn as_pair_condition(&self, builder: &ModelBuilder) -> Option<Term> {
        let model = &builder.model;
        let array = |&var: &Var| {
            let list = &model.loops[model.variables[var].innermost()?];
            (list.kind == LoopKind::Numbers && list.body.len() == 1).then_some(&list.count)
        };
        let sizes: Vec<_> = self.vars.iter().map(array).collect::<Option<_>>()?;
        let is_apart = self.vars.len() > 1 && !self.vars[1..].contains(&self.vars[0]);
        if self.name != "distinct" || !is_apart || sizes.iter().any(|&size| size != sizes[0]) {
            return None;
        }
        let differ = |&var: &Var| {
            let element = |letter| Term::name(format!("{}_{letter}", builder.name(var)), self.span);
            Term::binary(Op::Unequal, element('i'), element('j'))
        };
        self.vars.iter().map(differ).reduce(|a, b| Term::binary(Op::Or, a, b))
    }
}

pub fn compile(builder: &mut ModelBuilder, pending: Pending) -> Result<(), Diagnostic> {
    let Pending { name, vars, bounds, span, origin } = pending;
    let (name, origin) = (&*name, &origin);
    let id = common_loop(builder, &vars, name == "tree", span)?;
    let kind = builder.model.loops[id].kind;
    let variables = || vars.iter().map(|&var| &builder.model.variables[var]);
    let has_words =
        kind != LoopKind::Word && variables().any(|variable| variable.role == Role::Letter);
    let has_forms =
        kind == LoopKind::Repeat && variables().any(|variable| variable.forms.is_some());
    let is_mixed = variables().any(|it| it.words.as_ref().is_some_and(|words| words.has_numbers));
    let is_regular = !has_words && !has_forms;
    if is_mixed && name != "distinct"
        || !is_regular && !matches!(name, "distinct" | "sorted" | "increasing")
    {
        return Err(span.error(format!("`{name}` needs numbers that are in every repetition")));
    }
    if has_words {
        for &var in &vars {
            let variable = &mut builder.model.variables[var];
            variable.is_whole_word = variable.role == Role::Letter;
            variable.kept |= variable.is_whole_word;
        }
    }
    let is_end = |var| is_integer(builder, var) || builder.model.variables[var].role == Role::Index;
    let polygon = match name {
        "polygon" => Some(PolygonKind::Simple),
        "convex" => Some(PolygonKind::Convex),
        "clockwise" => Some(PolygonKind::Clockwise),
        "counterclockwise" => Some(PolygonKind::Counterclockwise),
        _ => None,
    };
    let kind = match (name, vars.as_slice()) {
        (_, coordinates) if let Some(kind) = polygon => {
            if coordinates.len() != 2 {
                return Err(span.error(format!(
                    "`{name}` takes the two coordinates of a point, as in `{name}(x, y)`"
                )));
            }
            let has_three = Expr::Const(3).with(Op::AtMost, builder.model.loops[id].length());
            implied::add_overall(
                &mut builder.model,
                id,
                has_three.clone(),
                has_three.vars(),
                origin,
            );
            implied::add_for_distinct(&mut builder.model, id, coordinates, origin);
            StructureKind::Polygon(kind)
        }
        ("distinct", _) => StructureKind::Distinct,
        ("sorted" | "increasing", &[var]) if has_words => {
            builder.model.loops[id].sorted_words.push(SortedWords { var, origin: origin.clone() });
            if name == "sorted" {
                return Ok(());
            }
            StructureKind::Distinct
        }
        ("sorted", [_]) => StructureKind::Ascending(0),
        ("increasing", [_]) => StructureKind::Ascending(1),
        ("frequency", &[var]) => frequency(builder, id, var, bounds, origin)?,
        ("permutation", &[var]) if is_integer(builder, var) => {
            rules::state(builder, Expr::Const(1).with(Op::AtMost, Expr::Var(var)), origin)?;
            let length = builder.model.loops[id].length();
            rules::state(builder, Expr::Var(var).with(Op::AtMost, length), origin)?;
            StructureKind::Permutation
        }
        ("sorted" | "increasing" | "frequency", _) => {
            return Err(span.error(format!("`{name}` takes one list")));
        }
        ("permutation", _) => return Err(span.error("`permutation` takes one list of integers")),
        (_, &[u, v]) if is_end(u) && is_end(v) => {
            return graphs::add(builder, name, id, [u, v], origin);
        }
        _ => {
            return Err(span.error(format!(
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

fn frequency(
    builder: &mut ModelBuilder,
    id: LoopId,
    var: Var,
    [least, most]: [Option<Expr>; 2],
    origin: &Origin,
) -> Result<StructureKind, Diagnostic> {
    let variables = &builder.model.variables;
    let is_ahead = |own: Var| {
        variables[own].position < builder.starts[&id]
            && variables[var].scope.starts_with(&variables[own].scope)
    };
    if !least.iter().chain(&most).all(|bound| bound.vars().iter().all(is_ahead)) {
        return Err(origin
            .span
            .error("a `frequency` is compared with values that come before its list"));
    }
    let length = builder.model.loops[id].length();
    let (least, most) = (least.unwrap_or(Expr::Const(1)), most.unwrap_or(length));
    implied::add_for_frequency(&mut builder.model, id, var, [&least, &most], origin);
    Ok(StructureKind::Frequency { least, most })
}

fn is_integer(builder: &ModelBuilder, var: Var) -> bool {
    let variable = &builder.model.variables[var];
    variable.role == Role::Number && variable.places == 0 && variable.words.is_none()
}

/// The loop that a structure ranges over. A bare word counts as one value of the loop around it.
fn common_loop(
    builder: &ModelBuilder,
    vars: &[Var],
    allows_index: bool,
    span: Span,
) -> Result<LoopId, Diagnostic> {
    let loop_of = |var: Var| {
        let variable = &builder.model.variables[var];
        let outer =
            variable.scope.len().saturating_sub(1 + usize::from(builder.model.is_bare_word(var)));
        variable.scope.get(outer).copied().filter(|_| allows_index || variable.role != Role::Index)
    };
    let is_fresh = |at: usize| !vars[..at].contains(&vars[at]);
    match loop_of(vars[0]) {
        Some(id) if (0..vars.len()).all(|at| loop_of(vars[at]) == Some(id) && is_fresh(at)) => {
            Ok(id)
        }
        Some(_) => Err(span.error("these must be different values of one `repeat`")),
        None => Err(span.error(format!(
            "`{}` is a single value, not a list; to say that single values differ, use `!=`",
            builder.name(vars[0])
        ))),
    }
}
