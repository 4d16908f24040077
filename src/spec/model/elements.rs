//! The variables that let a rule see more of a list than its current element.

use std::cmp::Ordering;

use crate::spec::error::Origin;
use crate::spec::expr::{Expr, Op};
use crate::spec::var_set::Var;

/// Holds an element that was read earlier, such as `x_{i-1}`.
#[derive(Clone, Debug)]
pub struct Recall {
    pub var: Var,
    pub of: Var,
    /// Counted from 0. Where the list has no such element, no rule uses `var`.
    pub position: Expr,
    /// Whether it is always the element of the repetition before.
    pub is_previous: bool,
}

/// The element of a list at a position that is counted from 0.
pub fn element_at(list: &[i128], position: i128) -> Option<i128> {
    list.get(usize::try_from(position).ok()?).copied()
}

/// Holds something about a whole list or word, once it has ended.
#[derive(Debug)]
pub struct Summary {
    pub var: Var,
    pub of: Var,
    pub kind: SummaryKind,
}

#[derive(Debug, PartialEq, Eq)]
pub enum SummaryKind {
    /// The element at this position, counted from 0.
    Element(Expr),
    /// The `max`, `min` or `gcd`.
    Fold(Op),
    /// -1, 0 or 1 as the word is less than, equal to or greater than the other.
    Order { other: Word, is_numeric: bool },
}

#[derive(Debug, PartialEq, Eq)]
pub enum Word {
    Fixed(Vec<i128>),
    Earlier(Var),
}

impl Word {
    pub fn letters<'a>(&'a self, kept: &'a [Vec<i128>]) -> &'a [i128] {
        match self {
            Self::Fixed(letters) => letters,
            Self::Earlier(var) => &kept[*var],
        }
    }
}

impl Summary {
    /// `None` if the list has no such element, and then no rule uses it.
    pub fn value(&self, value: impl Fn(&Expr) -> i128, kept: &[Vec<i128>]) -> Option<i128> {
        let list = &kept[self.of][..];
        match &self.kind {
            SummaryKind::Element(position) => element_at(list, value(position)),
            SummaryKind::Fold(op) => {
                Some(list.iter().fold(*list.first()?, |so_far, &next| op.apply(so_far, next)))
            }
            SummaryKind::Order { other, is_numeric } => {
                Some(compare_words(list, other.letters(kept), *is_numeric) as i128)
            }
        }
    }
}

/// Holds the sum of `term` over the repetitions before the current one.
#[derive(Debug)]
pub struct RunningSum {
    pub var: Var,
    pub term: Expr,
}

/// The `b in a` of a variable `b`: each of its values, or words, is an earlier one of `of`.
#[derive(Clone, Debug)]
pub struct Among {
    pub of: Var,
    /// For a word, its letters. The variable for its length has this rule too.
    pub letter: Option<Var>,
    pub origin: Origin,
}

/// No word of a list is less than the one before. `var` holds their letters.
#[derive(Debug)]
pub struct SortedWords {
    pub var: Var,
    pub origin: Origin,
}

/// Compares words by their character codes. Of two numbers, the shorter is less.
pub fn compare_words<T: Ord>(left: &[T], right: &[T], is_numeric: bool) -> Ordering {
    let lengths = if is_numeric { left.len().cmp(&right.len()) } else { Ordering::Equal };
    lengths.then_with(|| left.cmp(right))
}

/// A condition between the current element and each earlier one.
#[derive(Debug)]
pub struct PairRule {
    pub holds: Expr,
    /// The variables of `holds` that stand for the earlier element.
    pub earlier: Vec<Copied>,
    /// Whether the earlier elements are those of another list, which has ended.
    pub is_across: bool,
    /// A condition between neighbours under which `holds` is likely, in any order of the elements.
    pub chain: Option<Expr>,
    pub origin: Origin,
}

/// `var` holds a value that `of` had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copied {
    pub var: Var,
    pub of: Var,
}
