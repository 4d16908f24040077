//! Uses every public item of the library.

use algo::grid::{Cell, Grid};
use algo::io::{Input, Output, Readable, Writable};
use algo::search::breadth_first;

fn pass_on<T: Readable + Writable>(input: &mut Input, output: &mut Output) {
    output.write(input.read::<T>());
}

fn main() {
    let (mut input, mut output) = (Input::stdin(), Output::stdout());
    output.line(input.line());
    let (rows, cols): Cell = input.read();
    let start: Vec<usize> = input.vec(2);
    let maze = Grid::from_rows((0..rows).map(|_| input.word()).collect());
    let is_open = Grid::from_fn(maze.rows(), maze.cols(), |cell| maze[cell] == b'.');

    let mut steps = Grid::filled(rows, cols, None);
    let reached = breadth_first(&mut steps, [(start[0], start[1])], |cell| {
        maze.neighbours4(cell).filter(|&next| is_open[next])
    });
    output.line((reached.len(), maze.cells().count(), maze.neighbours8((0, 0)).count()));
    output.line(steps.row(0).iter().map(|step| step.unwrap_or(9)).collect::<Vec<u32>>());
    output.line(format_args!("{}", input.at_end()));
    output.flush();
    pass_on::<i64>(&mut Input::new(&b"-7"[..]), &mut Output::new(std::io::stdout()));
}
