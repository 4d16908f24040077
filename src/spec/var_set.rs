//! Sets of a spec's variables, small enough to copy.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// An index into the model's variables.
pub type Var = usize;

/// Has one bit for each variable. `|`, `&` and `-` are union, intersection and difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VarSet(u128);

impl VarSet {
    /// The most variables that a spec can have.
    pub const CAPACITY: usize = u128::BITS as usize;
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u128::MAX);

    pub fn of(var: Var) -> Self {
        Self(1 << var)
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn contains(self, var: Var) -> bool {
        self.0 >> var & 1 == 1
    }

    pub fn overlaps(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn insert(&mut self, var: Var) {
        *self |= Self::of(var);
    }

    /// In ascending order.
    pub fn iter(self) -> impl Iterator<Item = Var> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| left.trailing_zeros() as Var);
            left &= left.wrapping_sub(1);
            lowest
        })
    }
}

impl FromIterator<Var> for VarSet {
    fn from_iter<I: IntoIterator<Item = Var>>(vars: I) -> Self {
        vars.into_iter().map(Self::of).collect()
    }
}

/// The union of the sets.
impl FromIterator<Self> for VarSet {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::EMPTY, Self::bitor)
    }
}

impl BitOr for VarSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for VarSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for VarSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for VarSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
