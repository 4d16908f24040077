//! Meets a condition on every pair of elements.
//!
//! A condition that keeps elements apart is often met by a chain of them, which is then shuffled.
//! In any case, each element is narrowed by the most extreme earlier ones, and checked against all.

use super::chain::Chain;
use super::picker::{Abort, Picker};
use super::position::ListPosition;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Loop, PairRule, Role};
use crate::spec::pair_tree::PairTree;
use crate::spec::primes::is_prime;
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::{Var, VarSet};

pub struct Pairs<'a> {
    tree: PairTree<'a>,
    /// The variables of the current element.
    own: VarSet,
    /// For each variable of the earlier elements, the ones in which it is least and greatest.
    extremes: Vec<[usize; 2]>,
    /// The earlier element that the last try broke the rule with.
    conflict: Option<usize>,
    values: Vec<i128>,
}

impl<'a> Pairs<'a> {
    pub fn new(
        picker: &mut Picker<'a>,
        list: &'a Loop,
        pairs: &'a PairRule,
        length: usize,
        active: &ActiveRules<'a>,
        kept: &[Vec<i128>],
    ) -> Self {
        let printed = picker.model.select(|it| matches!(it.role, Role::Number | Role::Letter));
        let own = pairs.holds.vars() & list.inside & printed;
        let is_chained = match picker.strategy.scale.is_largest() {
            true => picker.strategy.attempt.is_multiple_of(2),
            false => picker.rng.one_in(2),
        };
        if is_chained
            && own.iter().all(|var| !picker.has_plan(var) && !picker.model.is_size(var))
            && pairs.earlier.iter().all(|copy| own.contains(copy.of))
        {
            plan_chain(picker, list, pairs, own, length, active);
        }
        let (tree, values) = (PairTree::new(pairs, kept), vec![0; picker.model.variables.len()]);
        let extremes = vec![[0, 0]; pairs.earlier.len()];
        let mut state = Self { tree, own, extremes, conflict: None, values };
        (0..state.tree.count()).for_each(|number| state.note_extremes(number));
        state
    }

    fn note_extremes(&mut self, number: usize) {
        for (axis, [least, greatest]) in self.extremes.iter_mut().enumerate() {
            let value = |number: &usize| self.tree.point(*number)[axis];
            *least = std::cmp::min_by_key(*least, number, value);
            *greatest = std::cmp::max_by_key(*greatest, number, value);
        }
    }

    /// Narrows the current element by a few earlier ones.
    pub fn steer(&self, picker: &mut Picker<'a>, active: &ActiveRules<'a>) -> bool {
        let pairs = self.tree.pairs;
        // Few numbers are coprime to many others, but almost every prime is.
        if picker.retries > 1 && has_gcd(&pairs.holds) {
            for var in self.own.iter() {
                let drawn = picker.draw(var, picker.pattern(var), ListPosition::ALONE);
                let prime = (drawn.max(2)..=u64::MAX.into()).find(|&it| is_prime(it as u64));
                picker.solver.restrict(var, Range::point(prime.unwrap_or(drawn)), active);
            }
        }
        let mut witnesses = self.extremes.iter().flatten().chain(&self.conflict);
        self.tree.count() == 0
            || witnesses.all(|&number| {
                for (copy, &value) in pairs.earlier.iter().zip(self.tree.point(number)) {
                    picker.solver.set(copy.var, Range::point(value));
                }
                picker.solver.impose(&pairs.holds, active)
            })
    }

    /// Fails if the element that was chosen breaks the rule with an earlier one.
    pub fn check(&mut self, picker: &mut Picker<'a>) -> Result<(), Abort<'a>> {
        let pairs = self.tree.pairs;
        for (var, value) in self.values.iter_mut().enumerate() {
            *value = picker.solver.value(var);
        }
        self.conflict = self
            .tree
            .conflict(&mut self.values)
            .map_err(|limit| Abort::Fatal(pairs.origin.span.error(limit.message(pairs)).into()))?;
        if self.conflict.is_none() {
            return Ok(());
        }
        // The later elements would find the pattern just as crowded.
        if picker.retries > 0 {
            self.own.iter().for_each(|var| picker.sources[var].pattern = picker.pattern(var));
        }
        Err(Abort::Unmet(&pairs.origin))
    }

    /// Records the element that was checked last.
    pub fn add(&mut self) {
        self.tree.add(&self.values);
        if let Some(last) = self.tree.count().checked_sub(1) {
            self.note_extremes(last);
        }
    }
}

fn has_gcd(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(op, sides) if *op == Op::Gcd || has_gcd(&sides.0) || has_gcd(&sides.1))
}

/// Does nothing if the rule has no chain, or if there is no room for one.
fn plan_chain<'a>(
    picker: &mut Picker<'a>,
    list: &'a Loop,
    pairs: &'a PairRule,
    own: VarSet,
    length: usize,
    active: &ActiveRules<'a>,
) -> Option<()> {
    let condition = Some(pairs.chain.as_ref()?);
    let chain = Chain::new(picker, list, pairs.earlier.clone(), condition, length, active)?;
    let vars: Vec<Var> = own.iter().collect();
    let (mut rows, mut before, steps) = (Vec::new(), Vec::new(), picker.solver.steps);
    for at in 0..length {
        let (position, mark) = (ListPosition { at, length }, picker.solver.mark());
        let is_possible =
            chain.enter(picker, at, &before, active) && chain.steer(picker, position, active);
        let row: Option<Vec<_>> =
            vars.iter().map(|&var| picker.pick(var, position, active).ok()).collect();
        before = pairs.earlier.iter().map(|copy| picker.solver.get(copy.of)).collect();
        picker.solver.undo(mark);
        rows.push(row.filter(|_| is_possible)?);
    }
    picker.solver.steps = steps;
    picker.order_as_pattern(vars[0], &mut rows);
    for (column, &var) in vars.iter().enumerate() {
        picker.suggest(var, rows.iter().map(|row| row[column]).collect());
    }
    Some(())
}
