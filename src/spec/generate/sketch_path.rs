//! Finding a list or a value in a sketch, to change it.

use super::rng::Rng;
use super::sketch::{BLANK, Sketch};
use crate::spec::model::LoopId;
use crate::spec::var_set::Var;

/// The way from the whole input to one run of a loop. Each step is a row, and a loop in that row.
#[derive(Clone, Default)]
pub struct Path(Vec<Step>);

#[derive(Clone, Copy)]
struct Step {
    row: usize,
    id: LoopId,
}

impl Path {
    /// A random list at any depth. None if the input has no lists.
    pub fn to_list(whole: &Sketch, rng: &mut Rng) -> Option<Self> {
        let (mut steps, mut run) = (Vec::new(), whole);
        while run.rows > 0 && !run.lists.is_empty() && (steps.is_empty() || !rng.one_in(3)) {
            let step =
                Step { row: rng.below(run.rows), id: run.lists[rng.below(run.lists.len())].id };
            run = run.list(step.id, step.row)?;
            steps.push(step);
        }
        (!steps.is_empty()).then_some(Self(steps))
    }

    /// A random run that has values of its own, which may be the whole input.
    pub fn to_values(whole: &Sketch, rng: &mut Rng) -> Option<Self> {
        let mut paths = (0..8).map(|_| match rng.one_in(4) {
            true => Self::default(),
            false => Self::to_list(whole, rng).unwrap_or_default(),
        });
        paths
            .find(|path| path.get(whole).is_some_and(|run| run.rows > 0 && !run.columns.is_empty()))
    }

    /// Whether both lead to runs of the same loop.
    pub fn is_like(&self, other: &Self) -> bool {
        self.0.iter().map(|step| step.id).eq(other.0.iter().map(|step| step.id))
    }

    pub fn get<'a>(&self, whole: &'a Sketch) -> Option<&'a Sketch> {
        self.0.iter().try_fold(whole, |run, step| run.list(step.id, step.row))
    }

    pub fn get_mut<'a>(&self, whole: &'a mut Sketch) -> Option<&'a mut Sketch> {
        follow(whole, &self.0)
    }

    /// Gives a list new rows. With `together`, the lists of the same size beside it get them too.
    pub fn select(&self, whole: &mut Sketch, rows: &[usize], together: bool) -> Option<()> {
        let (&Step { row, id }, outer) = self.0.split_last()?;
        let Sketch { rows: length, size, .. } = *self.get(whole)?;
        for lists in &mut follow(whole, outer)?.lists {
            let run = &mut lists.runs[row];
            if lists.id == id || together && (run.rows, run.size) == (length, size) {
                *run = run.select_within_limit(rows);
            }
        }
        self.resize(whole, size?, rows.len() as i128 - length as i128)
    }

    /// Puts another list in the place of this one.
    pub fn replace(&self, whole: &mut Sketch, new: Sketch) -> Option<()> {
        let old = self.get_mut(whole)?;
        let (size, change) = (old.size, new.rows as i128 - old.rows as i128);
        *old = Sketch { size, ..new };
        self.resize(whole, size?, change)
    }

    /// Changes the nearest value of a size around this list.
    fn resize(&self, whole: &mut Sketch, size: Var, change: i128) -> Option<()> {
        let has_size = |&depth: &usize| {
            follow(whole, &self.0[..depth]).is_some_and(|run| run.column(size).is_some())
        };
        let depth = (0..self.0.len()).rev().find(has_size)?;
        let columns = &mut follow(whole, &self.0[..depth])?.columns;
        let column = columns.iter_mut().find(|column| column.var == size)?;
        let value = &mut column.values[self.0[depth].row];
        if *value != BLANK {
            *value = value.saturating_add(change);
        }
        Some(())
    }
}

fn follow<'a>(whole: &'a mut Sketch, steps: &[Step]) -> Option<&'a mut Sketch> {
    steps.iter().try_fold(whole, |run, step| {
        run.lists.iter_mut().find(|lists| lists.id == step.id)?.runs.get_mut(step.row)
    })
}
