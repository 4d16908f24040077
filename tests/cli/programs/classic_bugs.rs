//! Solutions to small problems, each with a classic bug. `$PROBLEM` says which to solve.
//!
//! Saved as `main.rs` it has the bugs, and under any other name it is right.

use std::collections::HashSet;

type Rows = [Vec<i64>];

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
    let rows: Vec<Vec<i64>> = text.lines().map(numbers).collect();
    let bug = file!().ends_with("main.rs");
    let answer = match std::env::var("PROBLEM").unwrap().as_str() {
        "overflow" if bug => rows[1].iter().map(|&a| a as i32).sum::<i32>().into(),
        "overflow" => rows[1].iter().sum(),
        "all-negative" => best_stretch(&rows[1], if bug { 0 } else { i64::MIN }),
        "repeats" => longest_rise(&rows[1], bug),
        "stale-state" => distinct_per_test(&rows, bug),
        "single-element" => widest_gap(&rows[1], bug),
        "star" => most_neighbours(&rows, if bug { 4 } else { usize::MAX }),
        "deep-path" => height(&rows[1..], if bug { 4 } else { i64::MAX }),
        "negative-remainder" if bug => rows[1].iter().sum::<i64>() % 7,
        "negative-remainder" => rows[1].iter().sum::<i64>().rem_euclid(7),
        "stale-prefix-sums" => range_sums(&rows, bug),
        "swapped-sides" => {
            rows[1..].iter().map(|row| row[rows[0][usize::from(!bug)] as usize - 1]).sum()
        }
        "disconnected" => i64::from(has_cycle(&rows, bug)),
        "greedy" => fewest_coins(rows[0][0], bug),
        "rounded-root" if bug => (rows[0][0] as f64).sqrt() as i64,
        "rounded-root" => rows[0][0].isqrt(),
        "overlap" if bug => text.matches("aba").count() as i64,
        "overlap" => text.as_bytes().windows(3).filter(|three| three == b"aba").count() as i64,
        "short-array" => {
            let mut stored = [0; 500];
            stored[..rows[1].len()].copy_from_slice(&rows[1]);
            stored[0]
        }
        other => panic!("no problem is called {other}"),
    };
    println!("{answer}");
}

fn best_stretch(values: &[i64], mut best: i64) -> i64 {
    let mut ending_here = 0;
    for value in values {
        ending_here = ending_here.max(0) + value;
        best = best.max(ending_here);
    }
    best
}

fn longest_rise(values: &[i64], bug: bool) -> i64 {
    let mut tails = Vec::new();
    for &value in values {
        match tails.partition_point(|&tail| tail < value || (bug && tail == value)) {
            at if at == tails.len() => tails.push(value),
            at => tails[at] = value,
        }
    }
    tails.len() as i64
}

fn distinct_per_test(rows: &Rows, bug: bool) -> i64 {
    let mut seen = HashSet::<i64>::new();
    let distinct = |test: &Rows| {
        seen.retain(|_| bug);
        seen.extend(&test[1]);
        seen.len() as i64
    };
    rows[1..].chunks(2).map(distinct).sum()
}

fn widest_gap(values: &[i64], bug: bool) -> i64 {
    let widest = values.windows(2).map(|pair| (pair[0] - pair[1]).abs()).max();
    if bug {
        widest.unwrap()
    } else {
        widest.unwrap_or(0)
    }
}

fn most_neighbours(rows: &Rows, room: usize) -> i64 {
    let degree = |vertex| rows[1..].iter().filter(|edge| edge.contains(&vertex)).take(room).count();
    (1..=rows[0][0]).map(degree).max().unwrap() as i64
}

fn height(parents: &Rows, reach: i64) -> i64 {
    let mut depths = vec![0, 0];
    for parent in parents {
        depths.push(reach.min(depths[parent[0] as usize] + 1));
    }
    depths.into_iter().max().unwrap()
}

fn range_sums(rows: &Rows, bug: bool) -> i64 {
    let (mut values, mut total) = (rows[1].clone(), 0);
    for query in &rows[2..] {
        match query[..] {
            [1, at, value] if !bug => values[at as usize - 1] = value,
            [2, left, right] => {
                total += values[left as usize - 1..right as usize].iter().sum::<i64>()
            }
            _ => {}
        }
    }
    total
}

fn has_cycle(rows: &Rows, bug: bool) -> bool {
    let (vertices, edges) = (rows[0][0], rows[0][1]);
    let mut parts: Vec<i64> = (0..=vertices).collect();
    let closes = |edge: &Vec<i64>| {
        let (kept, merged) = (parts[edge[0] as usize], parts[edge[1] as usize]);
        parts.iter_mut().filter(|part| **part == merged).for_each(|part| *part = kept);
        kept == merged
    };
    if bug {
        edges >= vertices
    } else {
        rows[1..].iter().any(closes)
    }
}

/// Of 4, 3 and 1.
fn fewest_coins(amount: i64, bug: bool) -> i64 {
    let with = |fours: i64| fours + (amount - 4 * fours) / 3 + (amount - 4 * fours) % 3;
    if bug {
        with(amount / 4)
    } else {
        (0..=amount / 4).map(with).min().unwrap()
    }
}
