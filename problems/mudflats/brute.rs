//! Uses no queue. It scans the grid forwards and backwards, and shortens the best known walk to each
//! square, until a scan changes nothing. O((rows · cols)²) in the worst case.

use algo::io::Input;

const NO_WALK: u32 = u32::MAX;

fn main() {
    let mut input = Input::stdin();
    let (rows, cols): (usize, usize) = input.read();
    let mut firm: Vec<(usize, usize)> = (1..=rows)
        .flat_map(|row| (1..=cols).map(move |col| (row, col)))
        .filter(|_| input.read::<u8>() == 0)
        .collect();

    // The corner of the border touches only the start, so every walk begins there, with length 0.
    let mut best = vec![vec![NO_WALK; cols + 2]; rows + 2];
    best[0][0] = 0;
    let mut changed = true;
    while changed {
        changed = false;
        for &(row, col) in &firm {
            let around = best[row - 1..=row + 1].iter().flat_map(|line| &line[col - 1..=col + 1]);
            let squares = around.fold(NO_WALK, |least, &walk| least.min(walk)).saturating_add(1);
            if squares < best[row][col] {
                best[row][col] = squares;
                changed = true;
            }
        }
        firm.reverse();
    }

    match best[rows][cols] {
        NO_WALK => println!("-1"),
        squares => println!("{squares}"),
    }
}
