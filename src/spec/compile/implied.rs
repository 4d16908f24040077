//! Adds the rules that follow from the layout and the structures. They help the solver, and the
//! reader never checks them.

use crate::spec::error::Origin;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Index, LoopId, Model, Rule, RuleKind};
use crate::spec::var_set::{Var, VarSet};

/// A condition that holds wherever the variables of `present` appear.
struct Implied {
    holds: Expr,
    present: VarSet,
    kind: RuleKind,
    origin: Origin,
}

fn add(model: &mut Model, Implied { holds, present, kind, origin }: Implied) {
    if holds != Expr::Const(1) {
        model.rules.push(Rule::new(holds, model.guards(present), kind, &origin));
    }
}

/// Adds a rule about a loop as a whole.
pub fn add_overall(model: &mut Model, id: LoopId, holds: Expr, present: VarSet, origin: &Origin) {
    add(model, Implied { holds, present, kind: RuleKind::Overall(id), origin: origin.clone() });
}

/// Sizes are not negative, an index is in its range, and a total agrees with its parts.
pub fn add_for_loop(model: &mut Model, id: LoopId) {
    let list = &model.loops[id];
    let length = list.length();
    let layout = Origin { span: list.span, text: "the size of this list".into() };
    let mut rules = Vec::new();
    let mut imply = |holds, present, kind, origin: &Origin| {
        rules.push(Implied { holds, present, kind, origin: origin.clone() });
    };
    for size in list.sizes() {
        let holds = Expr::Const(0).with(Op::AtMost, size.clone());
        imply(holds, size.vars(), RuleKind::Implied, &layout);
    }
    if let Some(Index { var, first }) = &list.index {
        let (index, present) = (Expr::Var(*var), VarSet::of(*var));
        let last = first.clone().with(Op::Sub, 1).with(Op::Add, length.clone());
        imply(first.clone().with(Op::AtMost, index.clone()), present, RuleKind::Implied, &layout);
        imply(index.with(Op::AtMost, last), present, RuleKind::Implied, &layout);
    }
    for total in &list.totals {
        let user = model.stated_rules().find(|rule| rule.vars.contains(total.var));
        let origin = user.map_or(&layout, |rule| &rule.origin);
        let (sum, part, any) = (Expr::Var(total.var), Expr::Var(total.part), Expr::Any(total.part));
        // Two inequalities and no equation, because the mean of the parts need not be one of them.
        let mut estimate = |estimate: Expr, present: Var| {
            let (present, kind) = (VarSet::of(present), RuleKind::Overall(id));
            imply(estimate.clone().with(Op::AtMost, sum.clone()), present, kind, origin);
            imply(sum.clone().with(Op::AtMost, estimate), present, kind, origin);
        };
        let others = length.clone().with(Op::Sub, 1).with(Op::Mul, any.clone());
        estimate(length.clone().with(Op::Mul, any), total.var);
        estimate(part.clone().with(Op::Add, others), total.part);
        if part != total.term {
            let holds = part.with(Op::Equal, total.term.clone());
            imply(holds, VarSet::of(total.part), RuleKind::Implied, origin);
        }
    }
    for rule in rules {
        add(model, rule);
    }
}

/// Values that must differ need enough values to choose from, and their sum has a minimum.
pub fn add_for_distinct(model: &mut Model, id: LoopId, vars: &[Var], origin: &Origin) {
    let (length, present) = (model.loops[id].length(), VarSet::of(vars[0]));
    let choices =
        vars.iter().fold(Expr::Const(1), |all, &var| all.with(Op::Mul, Expr::ChoiceCount(var)));
    add_overall(model, id, length.clone().with(Op::AtMost, choices), present, origin);
    if let Some(total) = model.loops[id].totals.iter().find(|total| [total.part] == vars) {
        let steps = length.clone().with(Op::Mul, length.clone().with(Op::Sub, 1)).with(Op::Div, 2);
        let least = length.with(Op::Mul, Expr::Any(total.part)).with(Op::Add, steps);
        add_overall(model, id, least.with(Op::AtMost, Expr::Var(total.var)), present, origin);
    }
}
