//! Fishbowls.
//!
//! Rolling and folding move a bowl to a place that depends only on its position in the row, not on
//! its fish. So roll and fold the positions 0..n once. For both, record which pairs share a side, and
//! the order of the positions after flattening. A round is then a few passes over flat arrays.
//!
//! O(n) per round, after O(n √n) for the roll.

use algo::grid::Grid;
use algo::io::{Input, Output};

/// How the positions of the row are arranged after stacking.
struct Arrangement {
    touching: Vec<(usize, usize)>,
    flattened: Vec<usize>,
}

impl Arrangement {
    /// A rectangular `block`. The other positions continue its bottom row to the right.
    fn new(block: &Grid<usize>, bowls: usize) -> Self {
        let (rows, cols) = (block.rows(), block.cols());
        let mut touching = Vec::new();
        for cell in block.cells() {
            let later = block.neighbours4(cell).filter(|&next| next > cell);
            touching.extend(later.map(|next| (block[cell], block[next])));
        }
        let tail = rows * cols..bowls;
        touching.extend(tail.clone().map(|place| (place - 1, place)));
        let flattened = (0..cols)
            .flat_map(|col| (0..rows).rev().map(move |row| block[(row, col)]))
            .chain(tail)
            .collect();
        Self { touching, flattened }
    }

    /// Each step turns the block by 90°, and puts it on as many new bowls as its old height.
    fn rolled(bowls: usize) -> Self {
        let mut block = Grid::filled(1, 1, 0);
        loop {
            let (height, width) = (block.rows(), block.cols());
            let used = height * width;
            if height > bowls - used {
                return Self::new(&block, bowls);
            }
            block = Grid::from_fn(width + 1, height, |(row, col)| {
                if row < width { block[(height - 1 - col, row)] } else { used + col }
            });
        }
    }

    /// Two folds stack the quarters A B C D, from the top, as C reversed, B, A reversed, D.
    fn folded(bowls: usize) -> Self {
        let width = bowls / 4;
        let block = Grid::from_fn(4, width, |(row, col)| {
            let offset = if row % 2 == 0 { width - 1 - col } else { col };
            [2, 1, 0, 3][row] * width + offset
        });
        Self::new(&block, bowls)
    }

    fn balance_and_flatten(&self, fish: &[i32]) -> Vec<i32> {
        let mut balanced = fish.to_vec();
        for &(from, to) in &self.touching {
            // Division rounds towards zero, so this is also right for a negative difference.
            let flow = (fish[from] - fish[to]) / 5;
            balanced[from] -= flow;
            balanced[to] += flow;
        }
        self.flattened.iter().map(|&place| balanced[place]).collect()
    }
}

fn main() {
    let mut input = Input::stdin();
    let (bowls, allowed_gap): (usize, i32) = input.read();
    let mut fish: Vec<i32> = input.vec(bowls);

    let arrangements = [Arrangement::rolled(bowls), Arrangement::folded(bowls)];
    let mut rounds = 0;
    loop {
        let fewest = *fish.iter().min().expect("there are bowls");
        if fish.iter().all(|count| count - fewest <= allowed_gap) {
            break;
        }
        for count in fish.iter_mut().filter(|count| **count == fewest) {
            *count += 1;
        }
        for arrangement in &arrangements {
            fish = arrangement.balance_and_flatten(&fish);
        }
        rounds += 1;
    }
    Output::stdout().line(rounds);
}
