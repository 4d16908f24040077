//! Giving a whole list a structure that independent values never have: runs, a repeated block, or
//! values and words from earlier lines. The list keeps its length.

use super::plant;
use super::rng::Rng;
use super::sketch::{BLANK, Column, SPARE_VALUES, Sketch};
use super::sketch_path::Path;
use crate::spec::model::{Measure, Model, Role};
use crate::spec::var_set::Var;

/// None if the input has nothing that the chosen change applies to.
pub fn at_random(model: &Model, whole: &mut Sketch, rng: &mut Rng) -> Option<()> {
    let path = Path::to_list(whole, rng)?;
    let list = path.get(whole)?;
    let rows = match rng.below(11) {
        0 => runs(list.rows, rng),
        1 | 2 => repeated_block(list.rows, rng),
        3 => (0..list.rows).map(|row| row.min(list.rows - 1 - row)).collect(),
        4 => sorted(list, rng),
        5 | 6 => return plant::sum(model, whole, rng),
        7 => return plant::copy(model, whole, false, rng),
        _ => {
            Reuse::new(model, rng).visit(whole);
            return Some(());
        }
    };
    path.select(whole, &rows, rng.one_in(2))
}

fn runs(length: usize, rng: &mut Rng) -> Vec<usize> {
    let longest = rng.pick(&[2, 4, 8, length.isqrt(), length / 4, length / 2]).max(2);
    let mut rows = Vec::new();
    while rows.len() < length {
        rows.resize((rows.len() + 1 + rng.below(longest)).min(length), rows.len());
    }
    rows
}

/// Usually one row is left as it was, and most often a late one.
fn repeated_block(length: usize, rng: &mut Rng) -> Vec<usize> {
    let period = rng.pick(&[1, 2, 2, 3, 4, 5, length.isqrt(), length / 3, length / 2]).max(1);
    let anywhere = rng.below(length);
    let change = rng.pick(&[anywhere, anywhere, length / 2, length.saturating_sub(1), length]);
    (0..length).map(|row| if row == change { row } else { row % period }).collect()
}

fn sorted(list: &Sketch, rng: &mut Rng) -> Vec<usize> {
    let mut rows = Vec::from_iter(0..list.rows);
    if let Some(column) = list.columns.get(rng.below(list.columns.len())) {
        rows.sort_by_key(|&row| column.values[row]);
    }
    if rng.one_in(2) {
        rows.reverse();
    }
    rows
}

/// Replaces numbers and words by earlier ones, in the order of the input.
struct Reuse<'a> {
    model: &'a Model,
    rng: &'a mut Rng,
    /// A value is replaced this many times in eight.
    eighths: usize,
    /// It is taken from this many of the latest values.
    reach: usize,
    numbers: Vec<(Var, i128)>,
    words: Vec<Vec<i128>>,
    /// The letters that copies of words can still take.
    room: usize,
}

impl<'a> Reuse<'a> {
    fn new(model: &'a Model, rng: &'a mut Rng) -> Self {
        let (eighths, reach) = (rng.pick(&[2, 4, 6, 7]), rng.pick(&[2, 8, usize::MAX, usize::MAX]));
        let (numbers, words) = (Vec::new(), Vec::new());
        Self { model, rng, eighths, reach, numbers, words, room: SPARE_VALUES }
    }

    fn visit(&mut self, run: &mut Sketch) {
        for row in 0..run.rows {
            for Column { var, values } in &mut run.columns {
                self.number(*var, &mut values[row]);
            }
            for lists in &mut run.lists {
                let inner = &mut lists.runs[row];
                let length = inner.size.filter(|&size| self.is_word_length(size));
                let length = run.columns.iter_mut().find(|column| Some(column.var) == length);
                match length {
                    Some(length) => {
                        self.word(inner);
                        length.values[row] = inner.rows as i128;
                    }
                    None => self.visit(inner),
                }
            }
        }
    }

    fn is_word_length(&self, var: Var) -> bool {
        self.model.variables[var].role == Role::Unprinted(Measure::Letters)
    }

    fn number(&mut self, var: Var, value: &mut i128) {
        let variable = &self.model.variables[var];
        if variable.role != Role::Number || self.model.is_size(var) || *value == BLANK {
            return;
        }
        // A value of another kind would mostly be out of range, and end up at a bound.
        let model = self.model;
        let bits = |var: Var| model.variables[var].range.width().leading_zeros();
        let fits = |&(other, _): &(Var, i128)| bits(other).abs_diff(bits(var)) <= 1;
        let draw = |_| self.earlier(self.numbers.len()).map(|at| self.numbers[at]);
        let earlier = (0..3).filter_map(draw).find(fits);
        match earlier {
            Some((_, earlier)) if self.rng.below(8) < self.eighths => *value = earlier,
            _ => self.numbers.push((var, *value)),
        }
    }

    fn word(&mut self, word: &mut Sketch) {
        let [letters] = &mut word.columns[..] else { return };
        self.room += letters.values.len();
        match self.earlier(self.words.len()) {
            Some(at) if self.rng.below(8) < self.eighths && self.words[at].len() <= self.room => {
                self.room -= self.words[at].len();
                letters.values.clone_from(&self.words[at]);
                word.rows = letters.values.len();
            }
            _ => self.words.push(letters.values.clone()),
        }
    }

    fn earlier(&mut self, count: usize) -> Option<usize> {
        count.checked_sub(1 + self.rng.below(count.min(self.reach)))
    }
}
