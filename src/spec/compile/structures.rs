//! Compiles the constraints on a list as a whole: `distinct`, `sorted`, `tree` and the rest.

use super::Compiler;
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Op, Var, members};
use crate::spec::model::{
    Graph, LoopId, LoopKind, Origin, Role, RuleKind, Structure, StructureKind,
};
use crate::spec::syntax::{Term, TermKind};

impl Compiler {
    pub(super) fn structure(&mut self, term: &Term, origin: &Origin) -> Result<(), Diagnostic> {
        let TermKind::Call(name, arguments) = &term.kind else {
            return Ok(());
        };
        let as_variable = |argument: &Term| match &argument.kind {
            TermKind::Name(name) => self.variable(name, argument.span),
            _ => Err(argument.span.error("expected a name")),
        };
        let vars: Vec<_> = arguments.iter().map(as_variable).collect::<Result<_, _>>()?;
        let id = self.common_loop(&vars, term)?;
        let list = &self.model.loops[id];
        let in_repeat = || {
            vars.iter()
                .map(|&var| &self.model.variables[var])
                .filter(|_| list.kind == LoopKind::Repeat)
        };
        let has_words = in_repeat().any(|variable| variable.role == Role::Letter);
        let has_forms = in_repeat().any(|variable| variable.forms.is_some());
        let is_regular = !has_words && !has_forms;
        if has_words && name != "distinct"
            || has_forms && !matches!(name.as_str(), "distinct" | "sorted" | "increasing")
        {
            return Err(term
                .span
                .error(format!("`{name}` needs numbers that are in every repetition")));
        }
        for &var in vars.iter().filter(|_| has_words) {
            let variable = &mut self.model.variables[var];
            variable.is_whole_word = variable.role == Role::Letter;
            variable.kept |= variable.is_whole_word;
        }
        let kind = match (name.as_str(), vars.as_slice()) {
            ("distinct", _) => StructureKind::Distinct,
            ("sorted", [_]) => StructureKind::Ascending(0),
            ("increasing", [_]) => StructureKind::Ascending(1),
            ("permutation", &[var]) if self.is_integer(var) => {
                self.state(Expr::Const(1).with(Op::AtMost, Expr::Var(var)), origin)?;
                self.state(Expr::Var(var).with(Op::AtMost, self.model.loops[id].length()), origin)?;
                StructureKind::Permutation
            }
            ("tree" | "simple" | "connected", &[u, v])
                if self.is_integer(u) && self.is_integer(v) =>
            {
                return self.graph(name, id, [u, v], origin);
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
            self.imply_enough_values(id, &vars, origin);
        }
        self.model.loops[id].structures.push(Structure { kind, vars, origin: origin.clone() });
        Ok(())
    }

    fn is_integer(&self, var: Var) -> bool {
        let variable = &self.model.variables[var];
        variable.role == Role::Number && variable.places == 0
    }

    /// The loop that a structure ranges over. A bare word counts as one value of the loop around it.
    fn common_loop(&self, vars: &[Var], term: &Term) -> Result<LoopId, Diagnostic> {
        let loop_of = |var: Var| {
            let variable = &self.model.variables[var];
            let is_bare_word = self.model.named(&format!("len({})", variable.name)).is_some();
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
                "`{}` is a single value, not a list; single values differ with `!=`",
                self.name(vars[0])
            ))),
        }
    }

    /// Values that differ need as many to choose from, and have a least sum.
    fn imply_enough_values(&mut self, id: LoopId, vars: &[Var], origin: &Origin) {
        let length = self.model.loops[id].length();
        let room = vars
            .iter()
            .fold(Expr::Const(1), |room, &var| room.with(Op::Mul, Expr::ChoiceCount(var)));
        let present = 1 << vars[0];
        self.imply(length.clone().with(Op::AtMost, room), present, RuleKind::Overall(id), origin);
        if let Some(total) = self.model.loops[id].totals.iter().find(|total| [total.part] == vars) {
            let steps =
                length.clone().with(Op::Mul, length.clone().with(Op::Sub, 1)).with(Op::Div, 2);
            let least = length.with(Op::Mul, Expr::Any(total.part)).with(Op::Add, steps);
            self.imply(
                least.with(Op::AtMost, Expr::Var(total.var)),
                present,
                RuleKind::Overall(id),
                origin,
            );
        }
    }

    fn graph(
        &mut self,
        name: &str,
        id: LoopId,
        ends: [Var; 2],
        origin: &Origin,
    ) -> Result<(), Diagnostic> {
        let (Some(first_vertex), Some(last_vertex)) =
            (self.vertex_bound(id, ends, false), self.vertex_bound(id, ends, true))
        else {
            let [u, v] = ends.map(|end| self.name(end));
            return Err(origin.span.error(format!(
                "the vertices come from the bounds of the edges' ends; add `1 <= {u}, {v} <= n`"
            )));
        };
        if self.model.loops[id].graph().is_some_and(|(_, u, v)| [u, v] != ends) {
            return Err(origin
                .span
                .error("a `repeat` holds one list of edges; name the same two ends each time"));
        }
        let edges = self.model.loops[id].length();
        let least = last_vertex.clone().with(Op::Sub, first_vertex.clone());
        let vertices = last_vertex.clone().with(Op::Sub, first_vertex.clone().with(Op::Sub, 1));
        let holds = match name {
            "tree" => edges.with(Op::Equal, least),
            "connected" => least.with(Op::AtMost, edges),
            _ => edges.with(Op::AtMost, vertices.with(Op::Mul, least).with(Op::Div, 2)),
        };
        self.imply(holds.clone(), holds.vars(), RuleKind::Overall(id), origin);
        let graph = Graph {
            first_vertex,
            last_vertex,
            simple: name == "simple",
            connected: name != "simple",
            acyclic: name == "tree",
        };
        self.model.loops[id].structures.push(Structure {
            kind: StructureKind::Graph(graph),
            vars: ends.to_vec(),
            origin: origin.clone(),
        });
        Ok(())
    }

    /// The first or last vertex, from the bounds of an edge's ends by values outside its loop.
    fn vertex_bound(&self, id: LoopId, ends: [Var; 2], upper: bool) -> Option<Expr> {
        let (tighter, looser, inward) =
            if upper { (Op::Min, Op::Max, Op::Sub) } else { (Op::Max, Op::Min, Op::Add) };
        let is_outside = |var: Var| {
            let variable = &self.model.variables[var];
            !variable.scope.contains(&id) && variable.position < self.ends[&id]
        };
        let join = |op| move |a: Expr, b: Expr| if a == b { a } else { a.with(op, b) };
        let bound_of = |end: Var| {
            let bounds = self.model.stated_rules().filter_map(|rule| {
                let (small, large, gap) = rule.holds.as_order()?;
                let (own, bound) = if upper { (small, large) } else { (large, small) };
                (*own == Expr::Var(end) && members(bound.vars()).all(is_outside))
                    .then(|| bound.clone().with(inward, gap))
            });
            bounds.reduce(join(tighter))
        };
        ends.into_iter().filter_map(bound_of).reduce(join(looser))
    }
}
