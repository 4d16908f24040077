//! A segment tree over any monoid.

use std::ops::Range;

/// An associative operation with an identity.
pub trait Monoid0X: Clone {
    fn identity_0X() -> Self;
    fn combine_0X(&self, other: &Self) -> Self;
}

macro_rules! add_up_0X {
    ($($number:ty),*) => {$(
        impl $crate::tree0X::Monoid0X for $number {
            fn identity_0X() -> Self {
                0
            }

            fn combine_0X(&self, other: &Self) -> Self {
                self + other
            }
        }
    )*};
}

add_up_0X!(i32, i64, u32, u64);

/// Changes a value, or combines a range of them, in O(log n).
#[derive(Clone, Debug)]
pub struct Tree0X<T> {
    size: usize,
    nodes: Vec<T>,
}

impl<T: Monoid0X> Tree0X<T> {
    /// A tree of these values, in O(n).
    pub fn new(values: &[T]) -> Self {
        let size = values.len().next_power_of_two();
        let mut nodes = vec![T::identity_0X(); 2 * size];
        nodes[size..size + values.len()].clone_from_slice(values);
        let mut tree = Self { size, nodes };
        (1..size).rev().for_each(|node| tree.update(node));
        tree
    }

    /// Replaces the value at `place`.
    pub fn set(&mut self, place: usize, value: T) {
        let mut node = self.size + place;
        self.nodes[node] = value;
        while node > 1 {
            node /= 2;
            self.update(node);
        }
    }

    /// The values in `range`, combined from left to right.
    pub fn product(&self, range: Range<usize>) -> T {
        let (mut low, mut high) = (self.size + range.start, self.size + range.end);
        let (mut left, mut right) = (T::identity_0X(), T::identity_0X());
        while low < high {
            if low % 2 == 1 {
                left = left.combine_0X(&self.nodes[low]);
            }
            if high % 2 == 1 {
                right = self.nodes[high - 1].combine_0X(&right);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
        left.combine_0X(&right)
    }

    fn update(&mut self, node: usize) {
        self.nodes[node] = self.nodes[2 * node].combine_0X(&self.nodes[2 * node + 1]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_shows_in_the_sum() {
        let mut tree = Tree0X::new(&[1, 2, 3]);
        tree.set(1, 5);
        assert_eq!(tree.product(0..2), 6);
    }
}
