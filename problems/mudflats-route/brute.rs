//! Uses no queue. It scans the grid forwards and backwards, and gives each square a better previous
//! square, until a scan changes nothing. It often chooses a different route from `main.rs`.
//! O((rows · cols)²) in the worst case.

use algo::io::{Input, Output};

const NO_WALK: usize = usize::MAX;

fn main() {
    let mut input = Input::stdin();
    let (rows, cols): (usize, usize) = input.read();
    let mut firm: Vec<(usize, usize)> = (1..=rows)
        .flat_map(|row| (1..=cols).map(move |col| (row, col)))
        .filter(|_| input.read::<u8>() == 0)
        .collect();

    // The corner of the border touches only the start, so every walk begins there, with length 0.
    let mut best = vec![vec![NO_WALK; cols + 2]; rows + 2];
    let mut previous = vec![vec![(0, 0); cols + 2]; rows + 2];
    best[0][0] = 0;
    let mut changed = true;
    while changed {
        changed = false;
        for &(row, col) in &firm {
            for from in (0..9).map(|step| (row + step / 3 - 1, col + step % 3 - 1)) {
                let squares = best[from.0][from.1].saturating_add(1);
                if squares < best[row][col] {
                    best[row][col] = squares;
                    previous[row][col] = from;
                    changed = true;
                }
            }
        }
        firm.reverse();
    }

    let mut output = Output::stdout();
    if best[rows][cols] == NO_WALK {
        return output.line(-1);
    }
    let mut route = vec![(rows, cols)];
    for index in 1..best[rows][cols] {
        let (row, col) = route[index - 1];
        route.push(previous[row][col]);
    }
    output.line(route.len());
    for square in route.iter().rev() {
        output.line(square);
    }
}
