//! The milk round, by always driving to the nearest house that is left. The last few houses are
//! often far apart. O(n²).

use algo::io::{Input, Output};

fn main() {
    let mut input = Input::stdin();
    let n = input.read();
    let houses: Vec<(f64, f64)> = input.vec(n);
    let distance =
        |a: usize, b: usize| (houses[a].0 - houses[b].0).hypot(houses[a].1 - houses[b].1);

    let mut round: Vec<usize> = (0..n).collect();
    for next in 1..n {
        let from_here = |place: usize| distance(round[next - 1], round[place]);
        let nearest = (next..n).min_by(|&a, &b| from_here(a).total_cmp(&from_here(b))).unwrap();
        round.swap(next, nearest);
    }
    Output::stdout().line(round.iter().map(|house| house + 1).collect::<Vec<_>>());
}
