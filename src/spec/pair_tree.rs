//! Checks a condition between one element and every earlier one, without looking at most of them.
//!
//! The earlier elements are points in a k-d tree. Interval arithmetic shows that the condition
//! holds for a whole box of them, so a condition about order or distance looks at few boxes.

use super::expr::Expr;
use super::model::PairRule;
use super::range::{self, Range};
use super::var_set::Var;

const LEAF_POINTS: usize = 4;
/// The boxes and points that one list may look at: enough for every pair of `MAX_PAIRED` elements.
const EFFORT: u64 = (MAX_PAIRED * MAX_PAIRED) as u64;
const EFFORT_PER_ELEMENT: u64 = 400;
const MAX_PAIRED: usize = 2000;

pub struct PairTree<'a> {
    pub pairs: &'a PairRule,
    /// The values of the earlier elements, one element after another.
    points: Vec<i128>,
    /// The box around all of them, which is often enough.
    whole: Cell,
    /// The elements are put in here only when that box is not enough.
    root: Cell,
    effort_left: u64,
}

/// The list is too long for a condition that needs every pair to be looked at.
pub struct TooManyPairs;

#[derive(Default)]
struct Cell {
    bounds: Vec<Range>,
    count: usize,
    /// The numbers of its points, if it has no halves.
    points: Vec<usize>,
    halves: Option<Box<Halves>>,
}

struct Halves {
    axis: usize,
    /// Where the upper half starts.
    middle: i128,
    cells: [Cell; 2],
}

impl<'a> PairTree<'a> {
    /// `kept` holds the earlier list, if the rule is between two lists.
    pub fn new(pairs: &'a PairRule, kept: &[Vec<i128>]) -> Self {
        let (whole, root) = Default::default();
        let mut tree = Self { pairs, points: Vec::new(), whole, root, effort_left: EFFORT };
        if pairs.is_across {
            (0..kept[pairs.earlier[0].of].len()).for_each(|at| tree.push(|of| kept[of][at]));
        }
        tree
    }

    fn push(&mut self, value: impl Fn(Var) -> i128) {
        let start = self.points.len();
        self.points.extend(self.pairs.earlier.iter().map(|copy| value(copy.of)));
        self.whole.cover(&self.points[start..]);
    }

    /// Records the current element, unless it is only compared with another list.
    pub fn add(&mut self, values: &[i128]) {
        if !self.pairs.is_across {
            self.push(|of| values[of]);
        }
    }

    pub fn point(&self, number: usize) -> &[i128] {
        point(&self.points, self.pairs.earlier.len(), number)
    }

    pub fn count(&self) -> usize {
        self.whole.count
    }

    /// The number of an earlier element with which the current one breaks the rule. It is left in
    /// `values`.
    pub fn conflict(&mut self, values: &mut [i128]) -> Result<Option<usize>, TooManyPairs> {
        if self.count() == 0 || self.range(&self.pairs.holds, &self.whole, values) == Range::TRUE {
            return Ok(None);
        }
        let (axes, count) = (self.pairs.earlier.len(), self.count());
        if count > 2 * self.root.count {
            self.root = Cell::of((0..count).collect(), &self.points, axes, 0);
        }
        (self.root.count..count).for_each(|number| self.root.add(number, &self.points, axes, 0));
        let mut effort = 0;
        let found = self.search(&self.root, values, &mut effort);
        let left = (self.effort_left + EFFORT_PER_ELEMENT).checked_sub(effort);
        self.effort_left = left.ok_or(TooManyPairs)?;
        Ok(found)
    }

    fn search(&self, cell: &Cell, values: &mut [i128], effort: &mut u64) -> Option<usize> {
        *effort += 1;
        if self.range(&self.pairs.holds, cell, values) == Range::TRUE {
            return None;
        }
        if let Some(halves) = &cell.halves {
            return halves.cells.iter().find_map(|half| self.search(half, values, effort));
        }
        *effort += cell.count as u64;
        cell.points.iter().copied().find(|&number| {
            for (copy, &value) in self.pairs.earlier.iter().zip(self.point(number)) {
                values[copy.var] = value;
            }
            self.pairs.holds.value(values) == 0
        })
    }

    fn range(&self, expr: &Expr, cell: &Cell, values: &[i128]) -> Range {
        match expr {
            Expr::Binary(op, sides) => {
                let (left, right) = &**sides;
                range::forward(*op, self.range(left, cell, values), self.range(right, cell, values))
            }
            Expr::Var(var) => match self.pairs.earlier.iter().position(|copy| copy.var == *var) {
                Some(axis) => cell.bounds[axis],
                None => Range::point(values[*var]),
            },
            _ => Range::point(expr.value(values)),
        }
    }
}

impl TooManyPairs {
    pub fn message(&self, pairs: &PairRule) -> String {
        format!(
            "`{}` must be checked pair by pair, and the limit for that is {MAX_PAIRED} elements; \
             lower the size, or move this condition to a `validator.*`",
            pairs.origin.text
        )
    }
}

fn point(points: &[i128], axes: usize, number: usize) -> &[i128] {
    &points[number * axes..][..axes]
}

impl Cell {
    fn of(mut numbers: Vec<usize>, points: &[i128], axes: usize, depth: usize) -> Self {
        let mut cell = Self::default();
        for &number in &numbers {
            cell.cover(point(points, axes, number));
        }
        if numbers.len() <= LEAF_POINTS {
            return Self { points: numbers, ..cell };
        }
        let mut turns = (depth..depth + axes).map(|axis| axis % axes);
        let axis = turns.find(|&axis| !cell.bounds[axis].is_point()).unwrap_or(0);
        let (half, value) = (numbers.len() / 2, |number: usize| points[number * axes + axis]);
        numbers.select_nth_unstable_by_key(half, |&number| (value(number), number));
        let middle = value(numbers[half]);
        let upper = numbers.split_off(half);
        let cells = [numbers, upper].map(|numbers| Self::of(numbers, points, axes, axis + 1));
        Self { halves: Some(Box::new(Halves { axis, middle, cells })), ..cell }
    }

    fn cover(&mut self, point: &[i128]) {
        if self.count == 0 {
            self.bounds = point.iter().map(|&value| Range::point(value)).collect();
        }
        for (bounds, &value) in self.bounds.iter_mut().zip(point) {
            *bounds = bounds.join(Range::point(value));
        }
        self.count += 1;
    }

    /// A cell that gets too full or too uneven is built again, so the tree stays shallow.
    fn add(&mut self, number: usize, points: &[i128], axes: usize, depth: usize) {
        let new = point(points, axes, number);
        self.cover(new);
        if let Some(halves) = &mut self.halves {
            let half = &mut halves.cells[usize::from(new[halves.axis] >= halves.middle)];
            if 5 * half.count < 4 * self.count {
                return half.add(number, points, axes, halves.axis + 1);
            }
        } else if self.count <= 2 * LEAF_POINTS {
            return self.points.push(number);
        }
        let mut numbers = vec![number];
        self.collect(&mut numbers);
        *self = Self::of(numbers, points, axes, depth);
    }

    fn collect(&self, numbers: &mut Vec<usize>) {
        numbers.extend(&self.points);
        for half in self.halves.iter().flat_map(|halves| &halves.cells) {
            half.collect(numbers);
        }
    }
}
