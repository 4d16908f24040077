//! The order of an input's values: lines, loops, and the constraints on a loop as a whole.

use super::elements::{PairRule, Recall, RunningSum, SortedWords, Summary};
use super::format::Literal;
use crate::spec::error::{Origin, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::range::Range;
use crate::spec::var_set::{Var, VarSet};

/// An index into the model's loops.
pub type LoopId = usize;

#[derive(Clone, Debug)]
pub enum Node {
    Value(Var),
    Literal(Literal, Span),
    Loop(LoopId),
    /// One line of the input. With several forms, `choice` holds the number of the one taken.
    Line {
        choice: Option<Var>,
        forms: Vec<Vec<Node>>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    Repeat,
    /// An array, or the values that repeat along a line in `(l r)[m]`.
    Numbers,
    Word,
}

/// A `repeat`, an array, a word or a grid.
#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub span: Span,
    /// For a grid, the number of lines, each of `count` elements.
    pub rows: Option<Expr>,
    pub count: Expr,
    pub index: Option<Index>,
    pub body: Vec<Node>,
    /// Every variable inside, at any depth.
    pub inside: VarSet,
    pub totals: Vec<Total>,
    pub structures: Vec<Structure>,
    /// Earlier lists of the same length, which rules pair with this one element by element.
    pub paired: VarSet,
    /// Later values that every element is compared with.
    pub later_bounds: VarSet,
    /// They get their values at the start of each repetition.
    pub recalls: Vec<Recall>,
    pub summaries: Vec<Summary>,
    pub pairs: Vec<PairRule>,
    /// One that uses another comes after it.
    pub running_sums: Vec<RunningSum>,
    pub sorted_words: Vec<SortedWords>,
    /// The variables whose values later ones must be among.
    pub collected: VarSet,
}

impl Loop {
    /// The number of repetitions or elements.
    pub fn length(&self) -> Expr {
        let rows = self.rows.clone().unwrap_or(Expr::Const(1));
        rows.with(Op::Mul, self.count.clone())
    }

    /// The expressions for its rows, if it has any, and for its count.
    pub fn sizes(&self) -> impl Iterator<Item = &Expr> {
        self.rows.iter().chain([&self.count])
    }

    /// Its rows, and the elements in each. Only a grid has more than one row.
    pub fn dimensions(&self, value: impl Fn(&Expr) -> i128) -> Dimensions {
        let size = |expr| usize::try_from(value(expr).max(0)).unwrap_or(usize::MAX);
        Dimensions { rows: self.rows.as_ref().map_or(1, size), count: size(&self.count) }
    }

    /// Whether a rule needs other elements than the current one, apart from totals and structures.
    pub fn relates_elements(&self) -> bool {
        !(self.recalls.is_empty()
            && self.summaries.is_empty()
            && self.pairs.is_empty()
            && self.running_sums.is_empty()
            && self.sorted_words.is_empty()
            && self.collected.is_empty())
    }

    pub fn is_sorted(&self, var: Var) -> bool {
        self.structures.iter().any(|structure| structure.is_ascending() && structure.vars == [var])
    }

    /// Whether no two values of this variable may be equal.
    pub fn is_distinct(&self, var: Var) -> bool {
        let differ = |kind: &StructureKind| {
            matches!(
                kind,
                StructureKind::Distinct | StructureKind::Permutation | StructureKind::Ascending(1)
            )
        };
        self.structures.iter().any(|structure| structure.vars == [var] && differ(&structure.kind))
    }

    /// Whether it has a `distinct` of exactly these variables, in this order.
    pub fn has_distinct(&self, vars: &[Var]) -> bool {
        self.structures
            .iter()
            .any(|it| matches!(it.kind, StructureKind::Distinct) && it.vars == vars)
    }

    /// One for each `tree`, `simple`, `connected` and the like. They all have the same ends.
    pub fn graphs(&self) -> impl Iterator<Item = &Graph> {
        self.structures.iter().filter_map(Structure::as_graph)
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.graphs().next()
    }
}

/// The size of one run of a loop: `rows` times `count` elements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dimensions {
    pub rows: usize,
    pub count: usize,
}

/// The `i` of `repeat i in 2..=n`.
#[derive(Debug)]
pub struct Index {
    pub var: Var,
    pub first: Expr,
}

/// A `sum` or a `count`.
#[derive(Debug)]
pub struct Total {
    pub var: Var,
    pub term: Expr,
    /// The variable that equals `term` in each repetition.
    pub part: Var,
    pub is_count: bool,
}

/// A constraint on a list as a whole.
#[derive(Debug)]
pub struct Structure {
    pub kind: StructureKind,
    pub vars: Vec<Var>,
    pub origin: Origin,
}

#[derive(Debug)]
pub enum StructureKind {
    Distinct,
    Permutation,
    /// Each value exceeds the last by at least this much.
    Ascending(i128),
    /// Each value that appears does so from `least` to `most` times.
    Frequency {
        least: Expr,
        most: Expr,
    },
    Graph(Graph),
    Polygon(PolygonKind),
}

/// Every kind is simple: its edges meet only at the vertices that they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolygonKind {
    Simple,
    Convex,
    Clockwise,
    Counterclockwise,
}

impl Structure {
    pub fn as_graph(&self) -> Option<&Graph> {
        match &self.kind {
            StructureKind::Graph(graph) => Some(graph),
            _ => None,
        }
    }

    pub fn is_ascending(&self) -> bool {
        matches!(self.kind, StructureKind::Ascending(_))
    }

    pub fn is_permutation(&self) -> bool {
        matches!(self.kind, StructureKind::Permutation)
    }
}

#[derive(Debug)]
pub struct Graph {
    /// The two ends of an edge.
    pub u: Var,
    pub v: Var,
    pub first_vertex: Expr,
    pub last_vertex: Expr,
    pub simple: bool,
    pub connected: bool,
    pub acyclic: bool,
    /// What must hold when each edge leads from `u` to `v`.
    pub direction: Option<Direction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Every vertex can be reached from the first.
    Reachable,
    StronglyConnected,
    Acyclic,
}

impl Graph {
    pub fn vertices(&self, value: impl Fn(&Expr) -> i128) -> Range {
        Range::new(value(&self.first_vertex), value(&self.last_vertex))
    }
}
