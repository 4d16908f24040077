//! A compiled spec: a layout of variables and loops, and the rules between them.

use super::error::Span;
use super::expr::{Expr, Op, Var, Vars, members, set_of};
use super::solve::Range;

/// An index into [`Model::loops`].
pub type LoopId = usize;

#[derive(Debug, Default)]
pub struct Model {
    pub layout: Vec<Node>,
    pub variables: Vec<Variable>,
    pub loops: Vec<Loop>,
    pub rules: Vec<Rule>,
    /// The variables that decide how large an input is: lengths, and counts of vertices.
    pub sizes: Vars,
}

#[derive(Clone, Debug)]
pub enum Node {
    Value(Var),
    Literal(String, Span),
    Loop(LoopId),
    /// One line of the input. With several forms, `choice` holds the number of the one taken.
    Line {
        choice: Option<Var>,
        forms: Vec<Vec<Node>>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Number,
    /// A character of a word, held as its code.
    Letter,
    /// A size that the input shows only by having that many of something.
    Unprinted(Measure),
    Choice,
    Index,
    /// A `sum` or `count`, or one repetition's part of it.
    Derived,
}

/// What to count, from where the reader stands, to learn an unprinted size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Letters,
    /// The tokens left on the line, but for the last few.
    Tokens {
        spare: usize,
    },
    /// The repetitions of a loop that fit in the input, but for its last few lines.
    Repetitions {
        of: LoopId,
        spare: usize,
    },
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// A real is held as an integer, times ten to this power.
    pub places: u32,
    /// The only values allowed, in order, for text and for `x in {...}`.
    pub set: Option<ValueSet>,
    /// The loops around it, outermost first.
    pub scope: Vec<LoopId>,
    /// Its line's choice, and the forms in which it appears, a bit each.
    pub forms: Option<(Var, i128)>,
    /// Variables get their values in the order of this number.
    pub position: usize,
    /// Every legal value lies in here.
    pub range: Range,
    /// What shrinking aims for.
    pub simplest: i128,
    /// What its constant bounds allow. The reader checks this, and then `checks`.
    pub bounds: Range,
    /// The other rules that can be checked once this variable has its value.
    pub checks: Vec<usize>,
    /// Whether a rule needs all its values after its loop has ended.
    pub kept: bool,
    /// Whether `distinct` compares the words that its letters make, and not the letters.
    pub is_whole_word: bool,
}

#[derive(Clone, Debug)]
pub struct ValueSet {
    pub values: Vec<i128>,
    pub origin: Origin,
}

/// The constraint that something came from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    Repeat,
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
    /// The index and its first value.
    pub index: Option<(Var, Expr)>,
    pub body: Vec<Node>,
    /// Every variable inside, at any depth.
    pub inside: Vars,
    pub totals: Vec<Total>,
    pub structures: Vec<Structure>,
    /// Earlier lists of the same length, which rules pair with this one element by element.
    pub paired: Vars,
    /// Later values that every element is compared with.
    pub later_bounds: Vars,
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
    Graph(Graph),
}

#[derive(Debug)]
pub struct Graph {
    pub first_vertex: Expr,
    pub last_vertex: Expr,
    pub simple: bool,
    pub connected: bool,
    pub acyclic: bool,
}

#[derive(Debug)]
pub struct Rule {
    pub holds: Expr,
    /// It applies only where all of these are true: its loops run, and its forms are taken.
    pub guards: Vec<Expr>,
    /// The variables of `holds` and `guards`.
    pub vars: Vars,
    pub kind: RuleKind,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    /// Written in the spec. It is checked for every value of `each`, whose loop has ended.
    Stated { each: Vars },
    /// Follows from the rest, and is spelled out for the solver.
    Implied,
    /// The same, but about a loop as a whole, and so of no use inside it.
    Overall(LoopId),
}

impl Model {
    pub fn named(&self, name: &str) -> Option<Var> {
        self.variables.iter().position(|variable| variable.name == name)
    }

    /// The variables that pass `test`.
    pub fn select(&self, test: impl Fn(&Variable) -> bool) -> Vars {
        set_of((0..self.variables.len()).filter(|&var| test(&self.variables[var])))
    }

    pub fn is_size(&self, var: Var) -> bool {
        self.sizes >> var & 1 == 1
    }

    /// The variables that have one value in each repetition of a loop.
    pub fn directly_in(&self, id: LoopId) -> impl Iterator<Item = Var> {
        members(self.loops[id].inside)
            .filter(move |&var| self.variables[var].innermost() == Some(id))
    }

    pub fn stated_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| matches!(rule.kind, RuleKind::Stated { .. }))
    }

    /// The conditions under which all of `vars` appear on their lines.
    pub fn form_guards(&self, vars: Vars) -> Vec<Expr> {
        let mut lines: Vec<(Var, i128)> = Vec::new();
        for (choice, forms) in members(vars).filter_map(|var| self.variables[var].forms) {
            match lines.iter_mut().find(|line| line.0 == choice) {
                Some(line) => line.1 &= forms,
                None => lines.push((choice, forms)),
            }
        }
        let guard = |(choice, forms): (Var, i128)| match forms {
            0 => Expr::Const(0),
            _ => Expr::Var(choice).with(Op::Among, forms),
        };
        lines.into_iter().map(guard).collect()
    }

    /// The conditions under which all of `vars` appear in an input.
    pub fn guards(&self, vars: Vars) -> Vec<Expr> {
        let mut guards = self.form_guards(vars);
        for &id in members(vars).flat_map(|var| &self.variables[var].scope) {
            let list = &self.loops[id];
            for length in list.rows.iter().chain([&list.count]) {
                let runs = Expr::Const(1).with(Op::AtMost, length.clone());
                if runs != Expr::Const(1) && !guards.contains(&runs) {
                    guards.push(runs);
                }
            }
        }
        guards
    }
}

impl Rule {
    /// Whether it holds for these values, or does not apply to them.
    #[inline]
    pub fn is_met(&self, values: &[i128]) -> bool {
        self.holds.value(values) != 0 || self.guards.iter().any(|guard| guard.value(values) == 0)
    }
}

impl Variable {
    pub fn innermost(&self) -> Option<LoopId> {
        self.scope.last().copied()
    }

    /// Whether it appears in the form that its line took.
    pub fn is_present(&self, value: impl Fn(Var) -> i128) -> bool {
        self.forms.is_none_or(|(choice, forms)| Op::Among.apply(value(choice), forms) == 1)
    }

    /// Allows only these values, of which there is at least one.
    pub fn limit_to(&mut self, mut set: ValueSet) {
        set.values.sort_unstable();
        set.values.dedup();
        self.range = Range::new(set.values[0], set.values[set.values.len() - 1]);
        self.set = Some(set);
    }

    #[inline]
    pub fn set_allows(&self, value: i128) -> bool {
        self.set.as_ref().is_none_or(|set| set.values.binary_search(&value).is_ok())
    }
}

impl Loop {
    /// The number of repetitions or elements.
    pub fn length(&self) -> Expr {
        let rows = self.rows.clone().unwrap_or(Expr::Const(1));
        rows.with(Op::Mul, self.count.clone())
    }

    /// Its rows, and the elements in each. All but a grid have one row.
    pub fn dimensions(&self, value: impl Fn(&Expr) -> i128) -> (usize, usize) {
        let size = |expr| usize::try_from(value(expr).max(0)).unwrap_or(usize::MAX);
        (self.rows.as_ref().map_or(1, size), size(&self.count))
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

    pub fn graph(&self) -> Option<(&Graph, Var, Var)> {
        self.structures.iter().find_map(|structure| match &structure.kind {
            StructureKind::Graph(graph) => Some((graph, structure.vars[0], structure.vars[1])),
            _ => None,
        })
    }
}

impl Graph {
    pub fn vertices(&self, value: impl Fn(&Expr) -> i128) -> Range {
        Range::new(value(&self.first_vertex), value(&self.last_vertex))
    }
}
