//! A mistake: this marks a cell when it leaves the queue, not when it enters. The answers are right,
//! but other neighbours can add the cell again before it is marked, up to four times in total.

use std::collections::VecDeque;

use algo::grid::{Cell, Grid};
use algo::io::{Input, Output};

const UNMARKED: usize = usize::MAX;

fn main() {
    let mut input = Input::stdin();
    let (rows, cols) = input.read();
    let field: Grid<u8> = Grid::from_fn(rows, cols, |_| input.read());

    let taps = field.cells().filter(|&cell| field[cell] == 0);
    let mut queue: VecDeque<(Cell, usize)> = taps.map(|tap| (tap, 0)).collect();
    let mut distances = Grid::filled(rows, cols, UNMARKED);
    while let Some((cell, distance)) = queue.pop_front() {
        if distances[cell] != UNMARKED {
            continue;
        }
        distances[cell] = distance;
        for next in field.neighbours4(cell) {
            if distances[next] == UNMARKED {
                queue.push_back((next, distance + 1));
            }
        }
    }

    let mut output = Output::stdout();
    for row in 0..rows {
        output.line(distances.row(row));
    }
}
