//! Builds the repetitions of a long, flat list without the solver, which is several times faster.
//!
//! The solver has already narrowed each range for the whole loop. What is left is usually an order
//! such as `l <= r`, which is applied directly. Any other rule is checked afterwards, and a
//! repetition that breaks one is left to the solver.

use super::pattern::{ListPosition, Pattern};
use super::totals::RunningTotals;
use super::walk::Generator;
use crate::spec::expr::{Expr, Var, members};
use crate::spec::model::{Loop, Node, Rule, StructureKind};
use crate::spec::solve::{ActiveRules, Range};

/// Below this length, setting up costs more than it saves.
const SHORTEST: usize = 16;
/// How many times a repetition is drawn before the solver is asked.
const DRAWS: usize = 6;
/// Up to this many values are sorted by what counts them, and not drawn until one suits.
const POOLED: u128 = 128;

pub struct FastLoop<'a> {
    choice: Option<Field<'a>>,
    forms: Vec<(&'a [Node], Vec<Field<'a>>)>,
    is_line: bool,
    index: Option<(Var, i128)>,
    /// The rules that the fields do not ensure.
    checks: Vec<&'a Rule>,
    /// The value of every variable, as far as it has one.
    values: Vec<i128>,
}

struct Field<'a> {
    var: Var,
    pattern: Pattern,
    /// Of values, or else of positions in `members`.
    range: Range,
    members: Option<&'a [i128]>,
    /// Earlier values of the repetition, and where this one may lie relative to each.
    orders: Vec<(Var, Range)>,
    /// The budget of the sum that it is a part of.
    budget: Option<usize>,
    /// For a counted element with few values, those that suit each mark.
    pools: Vec<Vec<i128>>,
}

impl<'a> Generator<'a> {
    pub fn quick(
        &self,
        list: &'a Loop,
        length: usize,
        active: &ActiveRules<'a>,
        budgets: &RunningTotals,
    ) -> Option<FastLoop<'a>> {
        let is_sorted = list
            .structures
            .iter()
            .any(|structure| matches!(structure.kind, StructureKind::Ascending(_)));
        let has_forms = matches!(list.body[..], [Node::Line { choice: Some(_), .. }]);
        if length < SHORTEST
            || list.paired != 0
            || is_sorted && (has_forms || !active.rules().is_empty() || !list.totals.is_empty())
        {
            return None;
        }
        let (choice, layouts, is_line) = match &list.body[..] {
            [Node::Line { choice, forms, .. }] => (*choice, &forms[..], true),
            [Node::Value(_)] => (None, std::slice::from_ref(&list.body), false),
            _ => return None,
        };
        let index =
            list.index.as_ref().map(|(index, first)| (*index, self.solver.range(first).low));
        let mut checks = active.rules().to_vec();
        let mut forms = Vec::new();
        for nodes in layouts {
            let mut known: Vec<Var> = index.iter().map(|index| index.0).collect();
            let mut fields = Vec::new();
            for node in nodes {
                let mut field = match node {
                    Node::Value(var) if !self.model.is_size(*var) => self.field(*var, list),
                    Node::Literal(..) => continue,
                    _ => return None,
                };
                for &rule in active.rules().iter().filter(|_| field.members.is_none()) {
                    if let Some(order) =
                        order_of(rule, field.var).filter(|order| known.contains(&order.0))
                    {
                        field.orders.push(order);
                        checks.retain(|&check| !std::ptr::eq(check, rule));
                    }
                }
                known.push(field.var);
                fields.push(field);
            }
            forms.push((&nodes[..], fields));
        }
        let is_open = |var: Var| !self.solver.get(var).is_point();
        if checks.iter().any(|rule| members(rule.vars & !list.inside).any(is_open)) {
            return None;
        }
        let mut values: Vec<_> =
            (0..self.model.variables.len()).map(|var| self.solver.get(var).low).collect();
        if let [(_, fields)] = &mut forms[..]
            && let [field] = &mut fields[..]
            && budgets.has_marks()
            && index.is_none()
            && self.sources[field.var].plan.is_empty()
            && field.range.width() < POOLED
        {
            let all = || {
                (field.range.low..=field.range.high)
                    .map(|at| field.members.map_or(at, |members| members[at as usize]))
            };
            let pool = |mark| {
                all()
                    .filter(|&value| {
                        values[field.var] = value;
                        budgets.suits(&values, mark)
                    })
                    .collect()
            };
            field.pools = (0..=budgets.each.len()).map(pool).collect();
        }
        Some(FastLoop {
            choice: choice.map(|choice| self.field(choice, list)),
            forms,
            is_line,
            index,
            checks,
            values,
        })
    }

    fn field(&self, var: Var, list: &Loop) -> Field<'a> {
        let range = self.solver.get(var);
        let members =
            self.solver.members(var).filter(|members| members.len() as u128 <= range.width());
        Field {
            var,
            pattern: self.sources[var].pattern.loosened(self.redo),
            range: members.map_or(range, |members| Range::new(0, members.len() as i128 - 1)),
            members,
            orders: Vec::new(),
            pools: Vec::new(),
            budget: list.totals.iter().position(|total| total.part == var && members.is_none()),
        }
    }

    /// Prints one repetition, or else says that the solver must.
    #[inline]
    pub fn quickly(
        &mut self,
        quick: &mut FastLoop<'a>,
        budgets: &mut RunningTotals,
        position: ListPosition,
    ) -> bool {
        if let Some((index, first)) = quick.index {
            quick.values[index] = first + position.at as i128;
        }
        let Some(form) = (0..DRAWS).find_map(|_| self.draw_row(quick, budgets, position)) else {
            return false;
        };
        for node in quick.forms[form].0 {
            match node {
                Node::Value(var) => {
                    self.writer.value(&self.model.variables[*var], quick.values[*var])
                }
                Node::Literal(word, _) => self.writer.literal(word),
                _ => {}
            }
        }
        if quick.is_line {
            self.writer.end_line();
        }
        self.values += quick.forms[form].1.len();
        true
    }

    /// Gives the form that was drawn, if the repetition is legal.
    #[inline]
    fn draw_row(
        &mut self,
        quick: &mut FastLoop<'a>,
        budgets: &mut RunningTotals,
        position: ListPosition,
    ) -> Option<usize> {
        let values = &mut quick.values[..];
        let mut form = 0;
        if let Some(choice) = &quick.choice {
            values[choice.var] = choice.pattern.draw(choice.range, position, &mut self.random);
            form = values[choice.var] as usize;
        }
        for field in &quick.forms[form].1 {
            if let Some(pool) =
                field.pools.get(budgets.mark(position)).filter(|pool| !pool.is_empty())
            {
                let positions = Range::new(0, pool.len() as i128 - 1);
                values[field.var] =
                    pool[field.pattern.draw(positions, position, &mut self.random) as usize];
                continue;
            }
            let mut range = field.range;
            for &(other, offset) in &field.orders {
                range = range.intersect(offset.plus(Range::point(values[other])));
            }
            if let Some(budget) = field.budget {
                range = range.intersect(budgets.each[budget].aimed(position, &mut self.random));
            }
            values[field.var] = match (self.sources[field.var].plan.get(position.at), field.members)
            {
                (Some(&planned), members) => {
                    (members.is_some() || range.contains(planned)).then_some(planned)?
                }
                _ if range.is_empty() => return None,
                (None, Some(members)) => {
                    members[field.pattern.draw(range, position, &mut self.random) as usize]
                }
                (None, None) => field.pattern.draw(range, position, &mut self.random),
            };
        }
        (quick.checks.iter().all(|rule| rule.is_met(values)) && budgets.spend(values, position))
            .then_some(form)
    }
}

/// If the rule orders `var` and one other variable: that one, and the offsets from it that `var` may have.
fn order_of(rule: &Rule, var: Var) -> Option<(Var, Range)> {
    match rule.holds.as_order()? {
        (&Expr::Var(small), &Expr::Var(large), gap) if large == var => {
            Some((small, Range::at_least(gap)))
        }
        (&Expr::Var(small), &Expr::Var(large), gap) if small == var => {
            Some((large, Range::at_most(-gap)))
        }
        _ => None,
    }
}
