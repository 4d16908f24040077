//! Compares every plot with every tap. Nothing blocks the way, so the distance between two cells is
//! the difference of their rows plus the difference of their columns. O(plots · taps).

use algo::io::{Input, Output};

fn main() {
    let mut input = Input::stdin();
    let (rows, cols): (usize, usize) = input.read();
    let field: Vec<Vec<u8>> = (0..rows).map(|_| input.vec(cols)).collect();

    let taps: Vec<(usize, usize)> = (0..rows)
        .flat_map(|row| (0..cols).map(move |col| (row, col)))
        .filter(|&(row, col)| field[row][col] == 0)
        .collect();
    let nearest = |row: usize, col: usize| {
        if field[row][col] == 0 {
            return 0;
        }
        let steps = taps.iter().map(|tap| tap.0.abs_diff(row) + tap.1.abs_diff(col));
        steps.min().expect("the field has a tap")
    };

    let mut output = Output::stdout();
    for row in 0..rows {
        output.line((0..cols).map(|col| nearest(row, col)).collect::<Vec<_>>());
    }
}
