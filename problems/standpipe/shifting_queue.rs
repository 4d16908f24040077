//! A mistake: this uses a `Vec` as the queue. The answers are right, but `remove(0)` moves all the
//! other elements. So a grid with many taps takes O((rows · cols)²).

use algo::grid::{Cell, Grid};
use algo::io::{Input, Output};

const UNMARKED: usize = usize::MAX;

fn main() {
    let mut input = Input::stdin();
    let (rows, cols) = input.read();
    let field: Grid<u8> = Grid::from_fn(rows, cols, |_| input.read());

    let mut queue: Vec<(Cell, usize)> = Vec::new();
    let mut distances = Grid::filled(rows, cols, UNMARKED);
    for tap in field.cells().filter(|&cell| field[cell] == 0) {
        distances[tap] = 0;
        queue.push((tap, 0));
    }
    while !queue.is_empty() {
        let (cell, distance) = queue.remove(0);
        for next in field.neighbours4(cell) {
            if distances[next] == UNMARKED {
                distances[next] = distance + 1;
                queue.push((next, distance + 1));
            }
        }
    }

    let mut output = Output::stdout();
    for row in 0..rows {
        output.line(distances.row(row));
    }
}
