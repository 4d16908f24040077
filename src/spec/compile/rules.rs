//! Compiles constraints into rules, says when each is checked, and adds what the layout implies.

use super::Compiler;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op, Var, Vars, members, set_of};
use crate::spec::model::{LoopId, Origin, Role, Rule, RuleKind, ValueSet};
use crate::spec::solve::Range;
use crate::spec::syntax::{Constraint, ConstraintKind, Name, Term, TermKind};

const MAX_RULES: usize = 1000;

impl Compiler {
    pub(super) fn constraints(&mut self, constraints: &[Constraint]) -> Result<(), Diagnostic> {
        let mut structures = Vec::new();
        for Constraint { kind, origin, .. } in constraints {
            match kind {
                ConstraintKind::Holds(term) => self.holds(term, origin, &mut structures)?,
                ConstraintKind::OneOf(names, values) => {
                    names.iter().try_for_each(|name| self.one_of(name, values, origin))?
                }
                ConstraintKind::Letters(names, _) => {
                    for name in names {
                        if self.model.variables[self.variable(&name.text, name.span)?].role
                            != Role::Letter
                        {
                            return Err(name.span.error(format!(
                                "`{}` is a size or an index, so it cannot be text",
                                name.text
                            )));
                        }
                    }
                }
            }
        }
        // A graph takes its vertices from bounds, which may be stated below it.
        for (term, origin) in structures {
            self.structure(term, origin)?;
        }
        (0..self.model.loops.len()).for_each(|id| self.imply_for_loop(id));
        Ok(())
    }

    fn holds<'a>(
        &mut self,
        term: &'a Term,
        origin: &'a Origin,
        structures: &mut Vec<(&'a Term, &'a Origin)>,
    ) -> Result<(), Diagnostic> {
        match &term.kind {
            _ if term.is_structure() => structures.push((term, origin)),
            TermKind::All(terms) => {
                terms.iter().try_for_each(|term| self.holds(term, origin, structures))?
            }
            TermKind::Binary(Op::And, sides) => {
                self.holds(&sides.0, origin, structures)?;
                self.holds(&sides.1, origin, structures)?;
            }
            _ => {
                let holds = self.condition(term)?;
                self.state(holds, origin)?;
            }
        }
        Ok(())
    }

    fn one_of(&mut self, name: &Name, terms: &[Term], origin: &Origin) -> Result<(), Diagnostic> {
        let var = self.variable(&name.text, name.span)?;
        let mut values = Vec::new();
        for term in terms {
            if matches!(term.kind, TermKind::Quoted(_) | TermKind::Name(_)) {
                return Err(term.span.error("a set holds numbers; for characters write `[LR]`, and for words give the line forms: `\"add\" x | \"del\" x`"));
            }
            match self.integer(term)? {
                Expr::Const(value) => values.push(value),
                _ => return Err(term.span.error("expected a number")),
            }
        }
        let variable = &mut self.model.variables[var];
        if variable.role != Role::Number || variable.places > 0 || variable.set.is_some() {
            return Err(name
                .span
                .error(format!("`{}` must be a printed integer, with no other set", name.text)));
        }
        variable.limit_to(ValueSet { values, origin: origin.clone() });
        Ok(())
    }

    /// Adds a rule that the reader checks, as soon as its last variable has a value.
    pub(super) fn state(&mut self, holds: Expr, origin: &Origin) -> Result<(), Diagnostic> {
        let vars = holds.vars();
        if self.model.rules.len() >= MAX_RULES {
            return Err(origin
                .span
                .error(format!("a spec may have at most {MAX_RULES} comparisons")));
        }
        if vars == 0 {
            return if holds == Expr::Const(0) {
                Err(origin.span.error("this is never true"))
            } else {
                Ok(())
            };
        }
        let guards = self.model.guards(vars);
        if guards.contains(&Expr::Const(0))
            && self.model.form_guards(vars).contains(&Expr::Const(0))
        {
            return Err(origin.span.error("these values are never in the same form of their line"));
        }
        let (last, each) = self.link(vars, origin.span)?;
        let anchor = self.anchor(last, vars);
        let variable = &mut self.model.variables[anchor];
        match constant_bound(&holds) {
            Some(bound) => variable.bounds = variable.bounds.intersect(bound),
            None => variable.checks.push(self.model.rules.len()),
        }
        self.push_rule(holds, guards, RuleKind::Stated { each }, origin);
        Ok(())
    }

    /// Forms may read the names they share in any order, so a rule on those waits for the line's end.
    fn anchor(&self, last: Var, vars: Vars) -> Var {
        let variables = &self.model.variables;
        let Some((choice, _)) = variables[last].forms else {
            return last;
        };
        let forms =
            members(vars).filter_map(|var| variables[var].forms).filter(|forms| forms.0 == choice);
        let counts: Vec<_> = forms.map(|(_, forms)| forms.count_ones()).collect();
        let is_shared = counts.len() > 1 && counts.iter().any(|&count| count > 1);
        if is_shared && variables[last].scope == variables[choice].scope { choice } else { last }
    }

    /// Arranges for `vars` to be at hand together. Gives the last to be read, and the lists that
    /// have ended by then and are compared with it element by element.
    pub(super) fn link(&mut self, vars: Vars, span: Span) -> Result<(Var, Vars), Diagnostic> {
        let variables = &self.model.variables;
        let last = members(vars)
            .max_by_key(|&var| (variables[var].position, variables[var].scope.len()))
            .unwrap_or_default();
        let scope = variables[last].scope.clone();
        let mut each: Vars = 0;
        for var in members(vars) {
            let (variables, loops) = (&self.model.variables, &mut self.model.loops);
            let variable = &variables[var];
            let Some((&own, outer)) =
                variable.scope.split_last().filter(|_| !scope.starts_with(&variable.scope))
            else {
                continue;
            };
            let is_beside = scope.starts_with(outer) && variable.forms.is_none();
            match scope.get(outer.len()) {
                Some(&other)
                    if is_beside
                        && (&loops[own].rows, &loops[own].count)
                            == (&loops[other].rows, &loops[other].count) =>
                {
                    loops[other].paired |= 1 << var;
                }
                None if is_beside
                    && members(each).all(|list| variables[list].innermost() == Some(own)) =>
                {
                    each |= 1 << var;
                    let end = self.ends[&own];
                    loops[own].later_bounds |=
                        set_of(members(vars).filter(|&later| variables[later].position >= end));
                }
                _ => {
                    let (first, second) = (self.name(var), self.name(last));
                    return Err(span.error(format!("`{first}` and `{second}` are in lists of different sizes, so their elements do not pair up; check this in a `validator.*`")));
                }
            }
            self.model.variables[var].kept = true;
        }
        Ok((last, each))
    }

    pub(super) fn push_rule(
        &mut self,
        holds: Expr,
        guards: Vec<Expr>,
        kind: RuleKind,
        origin: &Origin,
    ) {
        let vars = guards.iter().fold(holds.vars(), |vars, guard| vars | guard.vars());
        self.model.rules.push(Rule { holds, guards, vars, kind, origin: origin.clone() });
    }

    /// Adds a rule for the solver alone, in force wherever `present` appear.
    pub(super) fn imply(&mut self, holds: Expr, present: Vars, kind: RuleKind, origin: &Origin) {
        if holds != Expr::Const(1) {
            self.push_rule(holds, self.model.guards(present), kind, origin);
        }
    }

    fn imply_for_loop(&mut self, id: LoopId) {
        let list = &self.model.loops[id];
        let (length, span) = (list.length(), list.span);
        let mut rules = Vec::new();
        let layout = Origin { span, text: "the size of this list".into() };
        for size in list.rows.iter().chain([&list.count]) {
            rules.push((
                Expr::Const(0).with(Op::AtMost, size.clone()),
                size.vars(),
                RuleKind::Implied,
                layout.clone(),
            ));
        }
        if let Some((index, first)) = &list.index {
            let last = first.clone().with(Op::Sub, 1).with(Op::Add, length.clone());
            for holds in [
                first.clone().with(Op::AtMost, Expr::Var(*index)),
                Expr::Var(*index).with(Op::AtMost, last),
            ] {
                rules.push((holds, 1 << index, RuleKind::Implied, layout.clone()));
            }
        }
        for total in &list.totals {
            let user = self.model.stated_rules().find(|rule| rule.vars >> total.var & 1 == 1);
            let origin = user.map_or(&layout, |rule| &rule.origin);
            let (sum, part, any) =
                (Expr::Var(total.var), Expr::Var(total.part), Expr::Any(total.part));
            let others = length.clone().with(Op::Sub, 1).with(Op::Mul, any.clone());
            // Two inequalities each, since the mean of the parts need not be one of them.
            let estimates = [
                (length.clone().with(Op::Mul, any), total.var),
                (part.clone().with(Op::Add, others), total.part),
            ];
            for (estimate, present) in estimates {
                for holds in [
                    estimate.clone().with(Op::AtMost, sum.clone()),
                    sum.clone().with(Op::AtMost, estimate),
                ] {
                    rules.push((holds, 1 << present, RuleKind::Overall(id), origin.clone()));
                }
            }
            if part != total.term {
                rules.push((
                    part.with(Op::Equal, total.term.clone()),
                    1 << total.part,
                    RuleKind::Implied,
                    origin.clone(),
                ));
            }
        }
        for (holds, present, kind, origin) in rules {
            self.imply(holds, present, kind, &origin);
        }
    }
}

/// What `holds` allows, if it compares a lone variable with a constant.
fn constant_bound(holds: &Expr) -> Option<Range> {
    match holds.as_order()? {
        (Expr::Const(low), Expr::Var(_), gap) => Some(Range::at_least(low + gap)),
        (Expr::Var(_), Expr::Const(high), gap) => Some(Range::at_most(high - gap)),
        _ => None,
    }
}
