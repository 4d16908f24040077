//! Which parts of its code an instrumented program reached in one run.

/// The same input gives the same coverage, unless the program has several threads at once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Each edge's id with its number of hits, which stops at `u32::MAX`. They are sorted by id.
    pub edges: Vec<(u32, u32)>,
    /// All hits together: a cost that does not depend on the machine.
    pub steps: u64,
    /// One for each place that compares with a constant, and for each case of a `switch`.
    pub comparisons: Vec<ComparedConstant>,
}

/// Both numbers are sign-extended. A compiler may turn `x < 10` into `x <= 9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComparedConstant {
    pub constant: i64,
    /// The other operand that came nearest to it.
    pub closest: i64,
}
