//! Moves the bowls in every round, exactly as the statement says. O(n √n) per round.

use algo::io::Input;

/// From left to right, each from the bottom up.
type Columns = Vec<Vec<u32>>;

fn single_file(fish: &[u32]) -> Columns {
    fish.iter().map(|&count| vec![count]).collect()
}

fn roll(mut columns: Columns) -> Columns {
    let leftmost = columns.remove(0);
    columns[0].extend(leftmost);
    loop {
        let width = columns.iter().filter(|column| column.len() >= 2).count();
        if columns[0].len() > columns.len() - width {
            return columns;
        }
        let block: Columns = columns.drain(..width).collect();
        // After a clockwise turn, the rightmost column is the lowest row, with its bottom at the left.
        for lifted in block.iter().rev() {
            for (column, &count) in columns.iter_mut().zip(lifted) {
                column.push(count);
            }
        }
    }
}

fn fold(mut left: Columns) -> Columns {
    let mut right = left.split_off(left.len() / 2);
    for (column, lifted) in right.iter_mut().zip(left.iter().rev()) {
        column.extend(lifted.iter().rev());
    }
    right
}

fn balance_and_flatten(columns: Columns) -> Vec<u32> {
    let mut fish = Vec::new();
    for (x, column) in columns.iter().enumerate() {
        for (y, &own) in column.iter().enumerate() {
            let sides = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
            let others = sides.iter().filter_map(|&(x, y)| columns.get(x)?.get(y));
            fish.push(others.fold(own, |count, &other| {
                count + other.saturating_sub(own) / 5 - own.saturating_sub(other) / 5
            }));
        }
    }
    fish
}

fn main() {
    let mut input = Input::stdin();
    let (bowls, allowed_gap): (usize, u32) = input.read();
    let mut fish: Vec<u32> = input.vec(bowls);

    let mut rounds = 0;
    loop {
        let mut sorted = fish.clone();
        sorted.sort();
        if sorted[bowls - 1] - sorted[0] <= allowed_gap {
            break;
        }
        for count in &mut fish {
            *count += u32::from(*count == sorted[0]);
        }
        fish = balance_and_flatten(roll(single_file(&fish)));
        fish = balance_and_flatten(fold(fold(single_file(&fish))));
        rounds += 1;
    }
    println!("{rounds}");
}
