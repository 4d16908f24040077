//! The nearest standpipe.
//!
//! A separate search from each plot would repeat the same work. Instead, search from all the taps at
//! once. The taps are layer 0, and the unvisited neighbours of layer d are layer d + 1. So a cell is
//! in layer d exactly when its nearest tap is d steps away.
//!
//! Each cell is visited once, so the time is O(rows · cols).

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
