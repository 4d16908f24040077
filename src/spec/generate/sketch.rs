//! The values that an input should have, as far as the rules allow.
//!
//! A sketch is read from a valid input and then changed freely. The generator follows it: it moves
//! a value that breaks a rule to the nearest valid one, cuts a list that is too long, and draws
//! what is missing.

use crate::spec::expr::Expr;
use crate::spec::model::{Dimensions, LoopId, Model, Node};
use crate::spec::read;
use crate::spec::var_set::Var;

/// Stands for a value that the generator is to draw. No range holds it.
pub const BLANK: i128 = i128::MIN;

/// Repeating a long list or word many times would take quadratic memory. So one change can only
/// double the values of a sketch, and add this many more.
pub const SPARE_VALUES: usize = 1 << 14;

/// One run of a loop, with a row for each repetition. The whole input is a run of one row. A grid
/// has a row for each line, which holds the list of that line's cells.
#[derive(Clone, Default)]
pub struct Sketch {
    pub rows: usize,
    /// The variable that gives the number of rows.
    pub size: Option<Var>,
    pub columns: Vec<Column>,
    pub lists: Vec<Lists>,
}

#[derive(Clone)]
pub struct Column {
    pub var: Var,
    /// One for each row.
    pub values: Vec<i128>,
}

/// The runs of a loop inside another.
#[derive(Clone)]
pub struct Lists {
    pub id: LoopId,
    /// One for each row.
    pub runs: Vec<Sketch>,
}

impl Sketch {
    /// None if the input is not valid.
    pub fn read(model: &Model, input: &[u8]) -> Option<Self> {
        let cells = read::cells(model, input)?.into_iter();
        let mut reader = SketchReader { model, cells, latest: vec![0; model.variables.len()] };
        let mut whole = Self::default();
        reader.nodes(&model.layout, &mut whole)?;
        whole.end_row();
        Some(whole)
    }

    pub fn column(&self, var: Var) -> Option<&Column> {
        self.columns.iter().find(|column| column.var == var)
    }

    pub fn list(&self, id: LoopId, row: usize) -> Option<&Self> {
        self.lists.iter().find(|lists| lists.id == id)?.runs.get(row)
    }

    /// Its rows in a new order. A number past the last row gives a blank row.
    pub fn select(&self, rows: &[usize]) -> Self {
        fn selected<T: Clone>(all: &[T], rows: &[usize], blank: &T) -> Vec<T> {
            rows.iter().map(|&row| all.get(row).unwrap_or(blank).clone()).collect()
        }
        let column = |Column { var, values }: &Column| Column {
            var: *var,
            values: selected(values, rows, &BLANK),
        };
        let lists = |Lists { id, runs }: &Lists| Lists {
            id: *id,
            runs: selected(runs, rows, &Self::default()),
        };
        Self {
            rows: rows.len(),
            size: self.size,
            columns: self.columns.iter().map(column).collect(),
            lists: self.lists.iter().map(lists).collect(),
        }
    }

    /// Like [`Self::select`], but a row is blank if its inner lists would make the result too large.
    pub fn select_within_limit(&self, rows: &[usize]) -> Self {
        let sizes = Vec::from_iter((0..self.rows).map(|row| self.values_below(row)));
        let mut room = 2 * sizes.iter().sum::<usize>() + SPARE_VALUES;
        let rows = rows.iter().map(|&row| {
            let Some(left) = sizes.get(row).and_then(|&size| room.checked_sub(size)) else {
                return self.rows;
            };
            room = left;
            row
        });
        self.select(&Vec::from_iter(rows))
    }

    /// The number of values in the lists of a row, at any depth.
    fn values_below(&self, row: usize) -> usize {
        let values = |run: &Self| {
            let inner: usize = (0..run.rows).map(|row| run.values_below(row)).sum();
            run.rows * run.columns.len() + inner
        };
        self.lists.iter().map(|lists| values(&lists.runs[row])).sum()
    }

    /// Adds the rows of another run of the same loop.
    pub fn append(&mut self, other: &Self) {
        for Column { var, values } in &other.columns {
            self.values_of(*var).extend(values);
        }
        for Lists { id, runs } in &other.lists {
            self.runs_of(*id).extend_from_slice(runs);
        }
        self.grow_to(self.rows + other.rows);
    }

    /// The cells of a grid as one run, with each line cut or padded to `width`.
    pub fn cells(&self, width: usize) -> Self {
        let (mut cells, line_cells) = (Self::default(), Vec::from_iter(0..width));
        for line in self.lists.iter().flat_map(|lines| &lines.runs) {
            cells.append(&line.select(&line_cells));
        }
        cells
    }

    /// The column of a variable, up to the last whole row.
    fn values_of(&mut self, var: Var) -> &mut Vec<i128> {
        let at = self.columns.iter().position(|column| column.var == var).unwrap_or_else(|| {
            self.columns.push(Column { var, values: vec![BLANK; self.rows] });
            self.columns.len() - 1
        });
        &mut self.columns[at].values
    }

    fn runs_of(&mut self, id: LoopId) -> &mut Vec<Self> {
        let at = self.lists.iter().position(|lists| lists.id == id).unwrap_or_else(|| {
            self.lists.push(Lists { id, runs: vec![Self::default(); self.rows] });
            self.lists.len() - 1
        });
        &mut self.lists[at].runs
    }

    fn end_row(&mut self) {
        self.grow_to(self.rows + 1);
    }

    /// What a line does not have in the form that it takes is blank.
    fn grow_to(&mut self, rows: usize) {
        self.rows = rows;
        self.columns.iter_mut().for_each(|column| column.values.resize(rows, BLANK));
        self.lists.iter_mut().for_each(|lists| lists.runs.resize_with(rows, Self::default));
    }
}

struct SketchReader<'a> {
    model: &'a Model,
    cells: std::vec::IntoIter<i128>,
    latest: Vec<i128>,
}

impl SketchReader<'_> {
    fn nodes(&mut self, nodes: &[Node], into: &mut Sketch) -> Option<()> {
        for node in nodes {
            match node {
                Node::Value(var) => _ = self.value(*var, into)?,
                Node::Literal(..) => {}
                Node::Loop(id) => {
                    let run = self.list(*id)?;
                    into.runs_of(*id).push(run);
                }
                Node::Line { choice, forms, .. } => {
                    let form = choice.map_or(Some(0), |choice| self.value(choice, into))?;
                    self.nodes(forms.get(form as usize)?, into)?;
                }
            }
        }
        Some(())
    }

    fn value(&mut self, var: Var, into: &mut Sketch) -> Option<i128> {
        self.latest[var] = self.cells.next()?;
        into.values_of(var).push(self.latest[var]);
        Some(self.latest[var])
    }

    fn list(&mut self, id: LoopId) -> Option<Sketch> {
        let list = &self.model.loops[id];
        let Dimensions { rows, count } = list.dimensions(|size| size.value(&self.latest));
        let empty = |size: &Expr| Sketch { size: size.vars().iter().last(), ..Sketch::default() };
        let mut line = || {
            let mut line = empty(&list.count);
            for at in 0..count {
                if let Some(index) = &list.index {
                    self.latest[index.var] = index.first.value(&self.latest) + at as i128;
                }
                self.nodes(&list.body, &mut line)?;
                line.end_row();
            }
            Some(line)
        };
        let Some(height) = &list.rows else { return line() };
        let runs = (0..rows).map(|_| line()).collect::<Option<_>>()?;
        Some(Sketch { rows, lists: vec![Lists { id, runs }], ..empty(height) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(length: usize) -> Sketch {
        let columns = vec![Column { var: 0, values: vec![7; length] }];
        Sketch { rows: length, columns, ..Sketch::default() }
    }

    #[test]
    fn a_short_row_can_be_repeated_often_but_a_long_one_cannot() {
        let lists = vec![Lists { id: 0, runs: vec![list(3), list(100_000)] }];
        let whole = Sketch { rows: 2, lists, ..Sketch::default() };
        for (row, expected) in [(0, 3_000), (1, 200_000)] {
            let repeated = whole.select_within_limit(&[row; 1000]);
            let values: usize = (0..1000).map(|row| repeated.values_below(row)).sum();
            assert_eq!((repeated.rows, values), (1000, expected));
        }
    }
}
