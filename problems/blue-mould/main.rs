//! Blue mould.
//!
//! A fresh cell becomes mouldy on day d if its shortest path from a mouldy cell, over fresh cells,
//! has d steps. So one breadth-first search from all the mouldy cells gives the day of every cell.
//! The answer is the last of those days, or -1 if the search does not reach some fresh cell.
//!
//! O(rows · cols).

use algo::grid::Grid;
use algo::io::{Input, Output};
use algo::search::breadth_first;

const FRESH: u8 = 1;
const MOULDY: u8 = 2;

fn days_until_none_is_fresh(shelf: &Grid<u8>) -> Option<u32> {
    let mould = shelf.cells().filter(|&cell| shelf[cell] == MOULDY);
    let mut days = Grid::filled(shelf.rows(), shelf.cols(), None);
    breadth_first(&mut days, mould, |cell| {
        shelf.neighbours4(cell).filter(|&next| shelf[next] == FRESH)
    });
    let mut fresh = shelf.cells().filter(|&cell| shelf[cell] == FRESH);
    fresh.try_fold(0, |latest, cell| Some(days[cell]?.max(latest)))
}

fn main() {
    let mut input = Input::stdin();
    let (rows, cols) = input.read();
    let shelf = Grid::from_fn(rows, cols, |_| input.read());
    Output::stdout().line(days_until_none_is_fresh(&shelf).map_or(-1, i64::from));
}
