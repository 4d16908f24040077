//! Adds the rules that follow from the layout and the structures. They help the solver, and the
//! reader never checks them.

use crate::spec::error::Origin;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{
    Index, LoopId, Model, Rule, RuleKind, RunningSum, StructureKind, SummaryKind, Word,
};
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

/// Adds a rule that holds wherever its variables appear.
pub fn add_inside(model: &mut Model, holds: Expr, origin: &Origin) {
    let present = holds.vars();
    add_where(model, holds, present, origin);
}

/// Adds a rule that holds wherever the variables of `present` appear.
pub fn add_where(model: &mut Model, holds: Expr, present: VarSet, origin: &Origin) {
    add(model, Implied { holds, present, kind: RuleKind::Implied, origin: origin.clone() });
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
    for RunningSum { var, term } in &list.running_sums {
        let earlier = length.clone().with(Op::Sub, 1);
        let bound = |op| earlier.clone().with(Op::Mul, of_any_element(term).with(op, 0));
        let (sum, present, kind) = (Expr::Var(*var), VarSet::of(*var), RuleKind::Overall(id));
        imply(bound(Op::Min).with(Op::AtMost, sum.clone()), present, kind, &layout);
        imply(sum.with(Op::AtMost, bound(Op::Max)), present, kind, &layout);
    }
    for rule in rules {
        add(model, rule);
    }
    for holds in about_summaries(model, id) {
        add_inside(model, holds, &layout);
    }
}

/// The same term, for some element of its lists.
pub fn of_any_element(term: &Expr) -> Expr {
    match term {
        Expr::Var(var) => Expr::Any(*var),
        Expr::Binary(op, sides) => of_any_element(&sides.0).with(*op, of_any_element(&sides.1)),
        _ => term.clone(),
    }
}

/// What ties each summary to the elements of its list, or to the length of its word.
fn about_summaries(model: &Model, id: LoopId) -> Vec<Expr> {
    let list = &model.loops[id];
    let mut rules = Vec::new();
    for summary in &list.summaries {
        let (whole, element) = (Expr::Var(summary.var), Expr::Var(summary.of));
        match (&summary.kind, &list.index) {
            (SummaryKind::Element(position), Some(index)) => {
                let (here, there) =
                    (Expr::Var(index.var), position.clone().with(Op::Add, index.first.clone()));
                let is_there = here.clone().with(Op::Equal, there.clone());
                rules.push(element.clone().with(Op::Equal, whole.clone()).given(&[is_there]));
                for structure in list.structures.iter().filter(|it| it.vars == [summary.of]) {
                    let StructureKind::Ascending(gap) = structure.kind else { continue };
                    let climb =
                        Expr::Const(gap).with(Op::Mul, there.clone().with(Op::Sub, here.clone()));
                    let is_below =
                        element.clone().with(Op::Add, climb).with(Op::AtMost, whole.clone());
                    let exists = position.clone().with(Op::Less, list.length());
                    rules.push(
                        is_below.given(&[here.clone().with(Op::Less, there.clone()), exists]),
                    );
                }
            }
            (SummaryKind::Element(_), None) => {}
            (SummaryKind::Fold(Op::Max), _) => rules.push(element.with(Op::AtMost, whole)),
            (SummaryKind::Fold(Op::Min), _) => rules.push(whole.with(Op::AtMost, element)),
            (SummaryKind::Fold(_), _) => {
                rules.push(element.with(Op::Rem, whole).with(Op::Equal, 0))
            }
            (SummaryKind::Order { other, is_numeric }, _) => {
                let other = match other {
                    Word::Fixed(letters) => Some(Expr::Const(letters.len() as i128)),
                    Word::Earlier(var) => {
                        model.variables[*var].innermost().map(|id| model.loops[id].length())
                    }
                };
                let (own, Some(other)) = (list.length(), other) else { continue };
                if *is_numeric {
                    let is_at_most = whole.clone().with(Op::AtMost, 0);
                    rules.push(own.clone().with(Op::AtMost, other.clone()).given(&[is_at_most]));
                    rules.push(
                        other
                            .with(Op::AtMost, own)
                            .given(&[Expr::Const(0).with(Op::AtMost, whole)]),
                    );
                } else {
                    rules.push(own.with(Op::Equal, other).given(&[whole.with(Op::Equal, 0)]));
                }
            }
        }
    }
    rules
}

/// The list must be a number of values, each of which appears an allowed number of times.
pub fn add_for_frequency(
    model: &mut Model,
    id: LoopId,
    var: Var,
    [least, most]: [&Expr; 2],
    origin: &Origin,
) {
    let length = model.loops[id].length();
    let room = most.clone().with(Op::Mul, Expr::ChoiceCount(var));
    let mut rules =
        vec![length.clone().with(Op::AtMost, room), least.clone().with(Op::AtMost, length.clone())];
    if least == most {
        rules.push(length.with(Op::Rem, most.clone()).with(Op::Equal, 0));
    }
    for holds in rules {
        add_overall(model, id, holds, VarSet::of(var), origin);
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
