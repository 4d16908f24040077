//! `Grid` against nested vectors.

use algo::grid::Grid;

fn sizes() -> impl Iterator<Item = (usize, usize)> {
    (0..5).flat_map(|rows| (0..5).map(move |cols| (rows, cols)))
}

#[test]
fn holds_what_nested_vectors_hold() {
    for (rows, cols) in sizes().filter(|&(rows, _)| rows > 0) {
        let nested: Vec<Vec<usize>> =
            (0..rows).map(|row| (row * cols..(row + 1) * cols).collect()).collect();
        let mut counter = 0..;
        let counted = Grid::from_fn(rows, cols, |_| counter.next().unwrap());
        let mut assigned = Grid::filled(rows, cols, 0);
        for (row, col) in assigned.cells() {
            assigned[(row, col)] = nested[row][col];
        }
        assert_eq!((counted.rows(), counted.cols()), (rows, cols));
        assert!((0..rows).all(|row| counted.row(row) == nested[row]));
        assert_eq!(counted, assigned);
        assert_eq!(counted, Grid::from_rows(nested));
    }
}

#[test]
fn neighbours_are_the_cells_one_step_away() {
    for (rows, cols) in sizes() {
        let grid = Grid::filled(rows, cols, ());
        assert_eq!(grid.cells().count(), rows * cols);
        for cell in grid.cells() {
            let at_one = |metric: fn(usize, usize) -> usize| {
                grid.cells()
                    .filter(move |to| metric(to.0.abs_diff(cell.0), to.1.abs_diff(cell.1)) == 1)
            };
            assert!(grid.neighbours4(cell).eq(at_one(|down, up| down + up)));
            assert!(grid.neighbours8(cell).eq(at_one(usize::max)));
        }
    }
}

#[test]
#[should_panic(expected = "cell (0, 3) is outside a 2 by 3 grid")]
fn a_column_past_the_edge_does_not_reach_the_next_row() {
    Grid::filled(2, 3, 0)[(0, 3)] = 1;
}

#[test]
#[should_panic(expected = "differ in length")]
fn ragged_rows_are_refused() {
    Grid::from_rows(vec![vec![1, 2], vec![3]]);
}
