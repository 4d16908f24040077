//! The position of an element in its list.

#[derive(Clone, Copy)]
pub struct ListPosition {
    pub at: usize,
    pub length: usize,
}

impl ListPosition {
    pub const ALONE: Self = Self { at: 0, length: 1 };
}
