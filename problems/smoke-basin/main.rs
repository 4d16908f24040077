//! Smoke basin.
//!
//! For part 1, compare each cell with its neighbours. Taking the lowest cell of each basin would be
//! wrong: a basin can have several low points, and a basin with a flat bottom has none.
//!
//! For part 2, search from every cell below 9, and keep the marks between searches. The first search
//! in a basin returns all of it, and later ones return nothing. The product can reach 3.7 · 10¹⁶.
//!
//! O(rows · cols), plus the time to sort the sizes of the basins.

use algo::grid::Grid;
use algo::io::{Input, Output};
use algo::search::breadth_first;

const RIDGE: u8 = 9;

fn risk_of_low_points(heights: &Grid<u8>) -> u64 {
    heights
        .cells()
        .filter(|&cell| heights.neighbours4(cell).all(|next| heights[next] > heights[cell]))
        .map(|cell| u64::from(heights[cell]) + 1)
        .sum()
}

fn product_of_largest_basins(heights: &Grid<u8>) -> u64 {
    let in_basin = |&cell: &_| heights[cell] < RIDGE;
    let mut marks = Grid::filled(heights.rows(), heights.cols(), None);
    let mut sizes: Vec<u64> = heights
        .cells()
        .filter(in_basin)
        .map(|start| {
            breadth_first(&mut marks, [start], |cell| heights.neighbours4(cell).filter(in_basin))
        })
        .filter(|basin| !basin.is_empty())
        .map(|basin| basin.len() as u64)
        .collect();
    sizes.sort_unstable();
    let largest = sizes.into_iter().rev().take(3);
    largest.reduce(|product, size| product * size).unwrap_or(0)
}

fn main() {
    let mut input = Input::stdin();
    let mut rows = Vec::new();
    while !input.at_end() {
        rows.push(input.word().iter().map(|digit| digit - b'0').collect());
    }
    let heights = Grid::from_rows(rows);

    let mut output = Output::stdout();
    output.line(risk_of_low_points(&heights));
    output.line(product_of_largest_basins(&heights));
}
