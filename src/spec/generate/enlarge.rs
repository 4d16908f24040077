//! Makes an input of full size with the structure of a small one.

use super::attempts::{follow, generate};
use super::request::{GeneratedInput, InputRequest};
use super::sketch::{BLANK, Column, Lists, Sketch};
use super::strategy::MAX_VALUES;
use crate::spec::model::Model;
use crate::spec::range::Range;
use crate::spec::solver::{ActiveRules, Solver};

/// How the rows of a short list fill a long one. A value that names a position or a vertex grows
/// with the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enlargement {
    /// Each row becomes a run of rows.
    Stretch,
    /// The same, but the values of a run go evenly to those of the next, and a value that is near
    /// its own position stays near it. So a sorted list stays sorted, and a path stays a path.
    Smooth,
    /// The list is repeated as it is.
    Repeat,
    /// The list is repeated, and each copy names the positions in that copy.
    Copies,
}

impl Enlargement {
    pub const ALL: [Self; 4] = [Self::Smooth, Self::Stretch, Self::Copies, Self::Repeat];
}

/// It has the sizes of the input that `request` asks for.
pub fn enlarge(
    model: &Model,
    input: &[u8],
    way: Enlargement,
    request: &InputRequest,
) -> Option<GeneratedInput> {
    let small = Sketch::read(model, input)?;
    let large = Sketch::read(model, &generate(model, request).ok()?.text)?;
    let enlarger =
        Enlarger { model, way, small: ranges(model, &small), large: ranges(model, &large) };
    let printed = follow(model, request, &enlarger.fill(&small, &large), MAX_VALUES)?;
    Some(GeneratedInput::new(printed.text, printed.values as u128))
}

/// What each variable can be, given the first value of each size.
fn ranges(model: &Model, whole: &Sketch) -> Vec<Range> {
    let (active, mut solver) = (ActiveRules::all(model), Solver::new(model));
    let mut runs = vec![whole];
    while let Some(run) = runs.pop() {
        for Column { var, values } in run.columns.iter().filter(|it| model.is_size(it.var)) {
            if let Some(&size) = values.first() {
                solver.restrict(*var, Range::point(size), &active);
            }
        }
        runs.extend(run.lists.iter().filter_map(|lists| lists.runs.first()));
    }
    (0..model.variables.len()).map(|var| solver.get(var)).collect()
}

struct Enlarger<'a> {
    model: &'a Model,
    way: Enlargement,
    /// The range of each variable in the two inputs.
    small: Vec<Range>,
    large: Vec<Range>,
}

/// Which row of a short list a row of the long one comes from, and which copy of that row it is.
#[derive(Clone, Copy)]
struct Source {
    row: usize,
    copy: usize,
}

impl Enlarger<'_> {
    /// The sizes of `large`, with the other values of `small`.
    fn fill(&self, small: &Sketch, large: &Sketch) -> Sketch {
        if small.rows == 0 {
            return large.clone();
        }
        let source = |at: usize| match self.way {
            Enlargement::Repeat | Enlargement::Copies => {
                Source { row: at % small.rows, copy: at / small.rows }
            }
            Enlargement::Stretch | Enlargement::Smooth => {
                let row = at * small.rows / large.rows;
                Source { row, copy: at - (row * large.rows).div_ceil(small.rows) }
            }
        };
        let copies = large.rows.div_ceil(small.rows);
        let column = |own: &Column| match small.column(own.var) {
            Some(short) if !self.model.is_size(own.var) => {
                let value = |at| self.value(short, source(at), at, copies);
                Column { var: own.var, values: (0..large.rows).map(value).collect() }
            }
            _ => own.clone(),
        };
        let lists = |Lists { id, runs }: &Lists| {
            let run = |(at, run): (usize, &Sketch)| match small.list(*id, source(at).row) {
                Some(short) => self.fill(short, run),
                None => run.clone(),
            };
            Lists { id: *id, runs: runs.iter().enumerate().map(run).collect() }
        };
        Sketch {
            rows: large.rows,
            size: large.size,
            columns: large.columns.iter().map(column).collect(),
            lists: large.lists.iter().map(lists).collect(),
        }
    }

    fn value(
        &self,
        short: &Column,
        Source { row, copy }: Source,
        at: usize,
        copies: usize,
    ) -> i128 {
        let (small, large) = (self.small[short.var], self.large[short.var]);
        let count = |range: Range| range.width() as f64 + 1.0;
        let (value, growth) = (short.values[row], count(large) / count(small));
        if value == BLANK {
            return BLANK;
        }
        let offset = value.abs_diff(small.low) as f64;
        let progress = copy as f64 / copies as f64;
        let is_position = small.high != large.high;
        let offset = match self.way {
            Enlargement::Smooth
                if is_position && (offset - row as f64).abs() <= 1.0 && copies > 1 =>
            {
                at as f64 + offset - row as f64
            }
            Enlargement::Smooth
                if !is_position && self.model.variables[short.var].set.is_none() =>
            {
                let next = short.values.get(row + 1).filter(|&&next| next != BLANK);
                let step = next.map_or(0, |next| next.saturating_sub(value));
                return value.saturating_add((step as f64 * progress) as i128);
            }
            _ if !is_position => return value,
            _ if copies == 1 && value == small.high => return large.high,
            _ if copies == 1 && offset <= 2.0 => offset,
            Enlargement::Repeat => offset * growth,
            Enlargement::Copies if copies > 1 => offset + copy as f64 * count(small),
            _ => (offset + progress) * growth,
        };
        large.nearest(large.nth(offset as u128))
    }
}
