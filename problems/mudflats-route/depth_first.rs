//! A mistake: this searches depth first. It finds a route if there is one, and it tries the moves
//! towards the goal first. But the first route that it finds is not always a shortest one.

use algo::grid::Grid;
use algo::io::{Input, Output};

fn main() {
    let mut input = Input::stdin();
    let (rows, cols) = input.read();
    let mut open = Grid::from_fn(rows, cols, |_| input.read::<u8>() == 0);

    let mut route = Vec::from_iter(open[(0, 0)].then_some((0, 0)));
    while let Some(&square) = route.last() {
        if square == (rows - 1, cols - 1) {
            break;
        }
        open[square] = false;
        match open.neighbours8(square).filter(|&next| open[next]).max() {
            Some(next) => route.push(next),
            None => route.truncate(route.len() - 1),
        }
    }

    let mut output = Output::stdout();
    if route.is_empty() {
        return output.line(-1);
    }
    output.line(route.len());
    for (row, col) in route {
        output.line((row + 1, col + 1));
    }
}
