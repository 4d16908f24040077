//! Simulates each day, and scans the whole shelf every time. O(days · rows · cols).

use algo::io::Input;

fn main() {
    let mut input = Input::stdin();
    let (rows, cols): (usize, usize) = input.read();
    // A border of empty cells gives every real cell four neighbours.
    let mut shelf = vec![vec![0_u8; cols + 2]; rows + 2];
    for row in &mut shelf[1..=rows] {
        row[1..=cols].copy_from_slice(&input.vec(cols));
    }

    let mut days = 0;
    while shelf.iter().any(|row| row.contains(&1)) {
        let before = shelf.clone();
        for row in 1..=rows {
            for col in 1..=cols {
                let sides = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)];
                if before[row][col] == 1 && sides.iter().any(|&(r, c)| before[r][c] == 2) {
                    shelf[row][col] = 2;
                }
            }
        }
        if shelf == before {
            days = -1;
            break;
        }
        days += 1;
    }
    println!("{days}");
}
