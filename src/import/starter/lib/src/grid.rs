//! A rectangle of values, and the neighbours of its cells.

use std::ops::{Index, IndexMut};
use std::slice;

/// A place in a grid: `(row, column)`, counted from 0 at the top left.
pub type Cell = (usize, usize);

const SIDES: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const SIDES_AND_CORNERS: [(isize, isize); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// `rows` × `cols` values in one allocation, indexed by [`Cell`]. Either size may be 0.
///
/// Making one takes O(rows · cols), and all else O(1) per cell. Indexing panics outside the
/// grid, in optimised builds too. Iterators over cells go in reading order and do not borrow the
/// grid, so a loop over them can change it.
///
/// ```
/// use algo::grid::Grid;
///
/// let mut grid = Grid::filled(2, 3, 0);
/// for cell in grid.neighbours4((0, 0)) {
///     grid[cell] = 1;
/// }
/// assert_eq!(grid, Grid::from_rows(vec![vec![0, 1, 0], vec![1, 0, 0]]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value` in every cell.
    pub fn filled(rows: usize, cols: usize, value: T) -> Self
    where
        T: Clone,
    {
        let values = vec![value; rows * cols];
        Self { rows, cols, values }
    }

    /// A grid of what `value_at` returns, called in reading order: `|_| input.read()` reads one.
    pub fn from_fn(rows: usize, cols: usize, value_at: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * cols);
        values.extend(reading_order(rows, cols).map(value_at));
        Self { rows, cols, values }
    }

    /// A grid of these rows, from the top down.
    ///
    /// # Panics
    /// If their lengths differ.
    #[track_caller]
    pub fn from_rows(lines: Vec<Vec<T>>) -> Self {
        let (rows, cols) = (lines.len(), lines.first().map_or(0, Vec::len));
        let mut values = Vec::with_capacity(rows * cols);
        for line in lines {
            assert_eq!(line.len(), cols, "the rows of a grid differ in length");
            values.extend(line);
        }
        Self { rows, cols, values }
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The values of one row.
    ///
    /// # Panics
    /// If there is no such row.
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        assert!(row < self.rows, "row {} is outside the grid", row);
        &self.values[row * self.cols..][..self.cols]
    }

    /// Every cell.
    pub fn cells(&self) -> Cells {
        reading_order(self.rows, self.cols)
    }

    /// The cells of the grid that share a side with `cell`.
    pub fn neighbours4(&self, cell: Cell) -> Adjacent {
        Adjacent { cell, rows: self.rows, cols: self.cols, steps: SIDES.iter() }
    }

    /// The cells of the grid that share a side or a corner with `cell`.
    pub fn neighbours8(&self, cell: Cell) -> Adjacent {
        Adjacent { cell, rows: self.rows, cols: self.cols, steps: SIDES_AND_CORNERS.iter() }
    }

    #[track_caller]
    fn offset(&self, (row, col): Cell) -> usize {
        if row >= self.rows || col >= self.cols {
            outside((row, col), self.rows, self.cols);
        }
        row * self.cols + col
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[self.offset(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let offset = self.offset(cell);
        &mut self.values[offset]
    }
}

// The iterators have names because an `impl Iterator` would borrow the grid in edition 2024, and
// the way to say that it does not is too new for some judges.

/// The iterator of [`Grid::cells`].
pub struct Cells {
    next: Cell,
    rows: usize,
    cols: usize,
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let (row, col) = self.next;
        if row >= self.rows || col >= self.cols {
            return None;
        }
        self.next = if col + 1 < self.cols { (row, col + 1) } else { (row + 1, 0) };
        Some((row, col))
    }
}

fn reading_order(rows: usize, cols: usize) -> Cells {
    Cells { next: (0, 0), rows, cols }
}

/// The iterator of [`Grid::neighbours4`] and [`Grid::neighbours8`].
pub struct Adjacent {
    cell: Cell,
    rows: usize,
    cols: usize,
    steps: slice::Iter<'static, (isize, isize)>,
}

impl Iterator for Adjacent {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let ((row, col), rows, cols) = (self.cell, self.rows, self.cols);
        // A step off the top or the left wraps to `usize::MAX`, so one comparison covers both ends.
        self.steps
            .by_ref()
            .map(|step| (row.wrapping_add(step.0 as usize), col.wrapping_add(step.1 as usize)))
            .find(|&(row, col)| row < rows && col < cols)
    }
}

#[cold]
#[track_caller]
fn outside(cell: Cell, rows: usize, cols: usize) -> ! {
    panic!("cell {:?} is outside a {} by {} grid", cell, rows, cols)
}
