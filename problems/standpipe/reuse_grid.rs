//! A mistake: this keeps the distances in the input grid. There, 1 means both "not reached yet" and
//! "one step from a tap". So a cell beside a tap is reached again and overwritten.

use std::collections::VecDeque;

use algo::grid::{Cell, Grid};
use algo::io::{Input, Output};

fn main() {
    let mut input = Input::stdin();
    let (rows, cols) = input.read();
    let mut field: Grid<u32> = Grid::from_fn(rows, cols, |_| input.read());

    let mut queue: VecDeque<Cell> = field.cells().filter(|&cell| field[cell] == 0).collect();
    while let Some(cell) = queue.pop_front() {
        for next in field.neighbours4(cell) {
            if field[next] == 1 {
                field[next] = field[cell] + 1;
                queue.push_back(next);
            }
        }
    }

    let mut output = Output::stdout();
    for row in 0..rows {
        output.line(field.row(row));
    }
}
