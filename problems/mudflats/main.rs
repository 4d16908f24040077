//! Mudflats.
//!
//! A diagonal move costs the same as a straight one. So a breadth-first search over the firm squares,
//! with eight neighbours each, finds the fewest moves. A walk with k moves has k + 1 squares. The
//! search never enters mud, so only the start square needs a separate check.
//!
//! O(rows · cols).

use algo::grid::Grid;
use algo::io::{Input, Output};
use algo::search::breadth_first;

fn main() {
    let mut input = Input::stdin();
    let (rows, cols) = input.read();
    let firm = Grid::from_fn(rows, cols, |_| input.read::<u8>() == 0);

    let start = firm[(0, 0)].then_some((0, 0));
    let mut moves = Grid::filled(rows, cols, None);
    breadth_first(&mut moves, start, |square| firm.neighbours8(square).filter(|&next| firm[next]));

    let squares = moves[(rows - 1, cols - 1)].map_or(-1, |moves| i64::from(moves) + 1);
    Output::stdout().line(squares);
}
