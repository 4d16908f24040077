//! Changes some values of one variable: to nearby ones, to others in the input, or to the constants
//! that a program compares with.

use super::position::ListPosition;
use super::request::EditRequest;
use super::rng::Rng;
use super::sketch::{BLANK, Column, Sketch};
use super::sketch_path::Path;
use super::strategy::random_pattern;
use crate::model::ComparedConstant;
use crate::spec::model::{Model, Role};
use crate::spec::range::{INFINITY, Range};
use crate::spec::var_set::Var;

/// What a value stays within, if it must be small and was so before.
const SMALL: Range = Range::new(-100, 100);

pub struct ValueEditor<'a> {
    pub model: &'a Model,
    pub request: &'a EditRequest<'a>,
}

/// What happens to each of the values.
#[derive(Clone, Copy)]
enum Change {
    Set(i128),
    Add(i128),
    Times(i128),
    Halve,
    /// They count up or down from the first.
    Count(i128),
}

impl ValueEditor<'_> {
    pub fn edit(&self, whole: &mut Sketch, rng: &mut Rng) -> Option<()> {
        let path = Path::to_values(whole, rng)?;
        let run = path.get(whole)?;
        let (column, anywhere) = (rng.below(run.columns.len()), rng.part(run.rows));
        let mut rows = if rng.one_in(10) { 0..run.rows } else { anywhere };
        let Column { var, ref values } = run.columns[column];
        let change = match self.request.constants {
            constants @ [_, ..] if rng.one_in(4) => {
                let compared = rng.pick(constants);
                // If the program compared this very value, the edit is a sure one.
                let same = |&row: &usize| values[row] == compared.closest.into();
                if let Some(row) = (rows.start..run.rows).chain(0..rows.start).find(same) {
                    rows = row..row + 1;
                }
                self.toward_constant(var, values[rows.start], compared, rng)
            }
            _ => self.any_change(whole, var, rng),
        };
        let values = &mut path.get_mut(whole)?.columns[column].values[rows];
        let first = values[0];
        for (step, value) in (0..).zip(values) {
            let new = match change {
                Change::Set(new) => new,
                _ if *value == BLANK || first == BLANK => BLANK,
                Change::Add(amount) => value.saturating_add(amount).max(-INFINITY),
                Change::Times(factor) => value.saturating_mul(factor).max(-INFINITY),
                Change::Halve => *value / 2,
                Change::Count(by) => first.saturating_add(by.saturating_mul(step)).max(-INFINITY),
            };
            *value = self.kept_small(var, *value, new);
        }
        Some(())
    }

    fn unit(&self, var: Var) -> i128 {
        10i128.pow(self.model.variables[var].places)
    }

    fn toward_constant(
        &self,
        var: Var,
        value: i128,
        ComparedConstant { constant, closest }: ComparedConstant,
        rng: &mut Rng,
    ) -> Change {
        let wanted = i128::from(constant) + rng.pick(&[0, 0, 0, -1, 1]);
        // The program may have compared a sum or a difference that this value is part of.
        let may_be_part = closest != constant && value != closest.into();
        match rng.below(4) {
            0 if may_be_part => Change::Add(wanted - i128::from(closest)),
            1 if may_be_part => Change::Add(i128::from(closest) - wanted),
            _ => Change::Set(wanted.saturating_mul(self.unit(var))),
        }
    }

    fn any_change(&self, whole: &Sketch, var: Var, rng: &mut Rng) -> Change {
        let unit = rng.pick(&[1, self.unit(var)]);
        let other = |rng: &mut Rng| self.any_value(whole, var, rng);
        match rng.below(16) {
            0..=2 => Change::Add(unit * rng.pick(&[-1, 1])),
            3 => Change::Add(unit.saturating_mul(rng.within(Range::new(-16, 16)))),
            4 => Change::Times(rng.pick(&[-1, 2, 2, 3, 10])),
            5 => Change::Halve,
            6 => Change::Count(unit * rng.pick(&[-1, 1, 1, 2])),
            7..=9 => Change::Set(other(rng).map_or(BLANK, |value| {
                value.saturating_add(rng.pick(&[0, 0, 0, -1, 1])).max(-INFINITY)
            })),
            10 => other(rng).map_or(Change::Halve, |value| Change::Add(value * rng.pick(&[-1, 1]))),
            11 | 12 if !self.model.is_size(var) => {
                let pattern =
                    random_pattern(self.model, var, 8, self.request.has_small_values, rng);
                Change::Set(pattern.draw(self.model.variables[var].range, ListPosition::ALONE, rng))
            }
            _ => Change::Set(BLANK),
        }
    }

    /// A value from the input, of the same kind as `var`.
    fn any_value(&self, whole: &Sketch, var: Var, rng: &mut Rng) -> Option<i128> {
        let kind = |var: Var| (self.model.variables[var].role, self.model.variables[var].places);
        (0..4).find_map(|_| {
            let run = Path::to_values(whole, rng)?.get(whole)?;
            let column = &run.columns[rng.below(run.columns.len())];
            Some(rng.pick(&column.values))
                .filter(|&it| it != BLANK && kind(column.var) == kind(var))
        })
    }

    fn kept_small(&self, var: Var, old: i128, new: i128) -> i128 {
        let is_number = self.model.variables[var].role == Role::Number;
        if !self.request.has_small_values || !is_number || new == BLANK {
            return new;
        }
        let small = SMALL.times(Range::point(self.unit(var)));
        if old == BLANK { small } else { small.join(Range::point(old)) }.nearest(new)
    }
}
