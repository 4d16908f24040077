//! Uses no search. Each cell starts with its own label. Two neighbouring cells below 9 both take the
//! smaller of their labels, until nothing changes. The cells with the same label are then a basin.
//! O((rows · cols)²) in the worst case.

use std::io::{self, Read};

fn main() -> io::Result<()> {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text)?;
    let cols = text.split_whitespace().next().map_or(1, str::len);
    let heights: Vec<u32> = text.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let cells = heights.len();
    let across = (1..cells).filter(|cell| cell % cols > 0).map(|cell| (cell - 1, cell));
    let down = (cols..cells).map(|cell| (cell - cols, cell));
    let mut sides: Vec<(usize, usize)> = across.chain(down).collect();

    let mut low = vec![true; cells];
    for &(a, b) in &sides {
        low[a] &= heights[a] < heights[b];
        low[b] &= heights[b] < heights[a];
    }
    let risk: u32 = (0..cells).filter(|&cell| low[cell]).map(|cell| heights[cell] + 1).sum();
    println!("{risk}");

    sides.retain(|&(a, b)| heights[a] < 9 && heights[b] < 9);
    let mut labels: Vec<usize> = (0..cells).collect();
    while sides.iter().any(|&(a, b)| labels[a] != labels[b]) {
        for &(a, b) in &sides {
            let smaller = labels[a].min(labels[b]);
            (labels[a], labels[b]) = (smaller, smaller);
        }
        sides.reverse();
    }
    let mut sizes = vec![0_u64; cells];
    for cell in (0..cells).filter(|&cell| heights[cell] < 9) {
        sizes[labels[cell]] += 1;
    }
    sizes.retain(|&size| size > 0);
    sizes.sort();
    let product: u64 = sizes.iter().rev().take(3).product();
    println!("{}", if sizes.is_empty() { 0 } else { product });
    Ok(())
}
