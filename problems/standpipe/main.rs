//! The nearest standpipe.
//!
//! Searching from each plot for a tap repeats the same work. Turn it round, and search from the
//! taps, all at once: they are layer 0, and the unseen neighbours of layer d are layer d + 1. A cell
//! joins layer d exactly when some tap is d steps away and none is nearer.
//!
//! Each cell is entered once: O(rows · cols).

use algo::grid::Grid;
use algo::io::{Input, Output};
use algo::search::breadth_first;

const TAP: u8 = 0;

fn main() {
    let mut input = Input::stdin();
    let (rows, cols) = input.read();
    let field: Grid<u8> = Grid::from_fn(rows, cols, |_| input.read());

    let taps = field.cells().filter(|&cell| field[cell] == TAP);
    let mut distances = Grid::filled(rows, cols, None);
    breadth_first(&mut distances, taps, |cell| field.neighbours4(cell));

    let mut output = Output::stdout();
    for row in 0..rows {
        let steps: Vec<u32> = distances.row(row).iter().flatten().copied().collect();
        output.line(steps);
    }
}
