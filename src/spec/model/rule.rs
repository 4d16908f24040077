//! A condition that every valid input meets.

use super::layout::LoopId;
use crate::spec::error::Origin;
use crate::spec::expr::Expr;
use crate::spec::var_set::VarSet;

#[derive(Debug)]
pub struct Rule {
    pub holds: Expr,
    /// It applies only where all of these are true: its loops run, and its forms are taken.
    pub guards: Vec<Expr>,
    /// The variables of `holds` and `guards`.
    pub vars: VarSet,
    /// The variables that a violation shows.
    pub shown: VarSet,
    pub kind: RuleKind,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    /// Written in the spec. It is checked for every value of `each`, whose loop has ended.
    Stated { each: VarSet },
    /// Follows from the other rules. Only the solver uses it.
    Implied,
    /// Like `Implied`, but about a loop as a whole, so it is not used inside that loop.
    Overall(LoopId),
}

impl RuleKind {
    /// A stated rule that is checked once, on the latest values.
    pub const SIMPLE: Self = Self::Stated { each: VarSet::EMPTY };
}

impl Rule {
    pub fn new(holds: Expr, guards: Vec<Expr>, kind: RuleKind, origin: &Origin) -> Self {
        let vars = guards.iter().chain([&holds]).map(Expr::vars).collect();
        Self { shown: holds.vars(), holds, guards, vars, kind, origin: origin.clone() }
    }

    /// Whether it holds for these values, or does not apply to them.
    #[inline]
    pub fn is_met(&self, values: &[i128]) -> bool {
        self.holds.value(values) != 0 || self.guards.iter().any(|guard| guard.value(values) == 0)
    }
}
