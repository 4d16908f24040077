//! Copies an input's values along the layout, cutting lists to fit a size that has been lowered.

use super::cut::Cut;
use super::flat_input::FlatInput;
use super::row_filter::RowFilter;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Index, LoopId, Model, Node};
use crate::spec::var_set::{Var, VarSet};

struct Rewriter<'a> {
    model: &'a Model,
    source: &'a [i128],
    next: usize,
    cut: Option<Cut>,
    /// The variable of the size that is cut, until it gets its next value.
    is_cutting: Option<Var>,
    formulas: Vec<(Var, &'a Expr)>,
    before: Vec<i128>,
    after: Vec<i128>,
    /// Where in `out` each variable's latest value is.
    latest: Vec<usize>,
    out: FlatInput,
}

/// With no cut, this only pairs each value with its variable.
pub fn rewrite(model: &Model, source: &[i128], cut: Option<Cut>) -> Option<FlatInput> {
    let zeros = vec![0; model.variables.len()];
    let latest = vec![0; zeros.len()];
    let mut rewriter = Rewriter {
        model,
        source,
        next: 0,
        cut,
        is_cutting: None,
        formulas: formulas(model).collect(),
        before: zeros.clone(),
        after: zeros,
        latest,
        out: FlatInput::default(),
    };
    rewriter.nodes(&model.layout, true)?;
    Some(rewriter.out)
}

/// The sizes that a rule fixes from earlier values, as `len(s) == n` does. A cut computes them
/// again.
pub fn formulas(model: &Model) -> impl Iterator<Item = (Var, &Expr)> {
    let position = |var: Var| model.variables[var].position;
    let equations = model.stated_rules().filter_map(|rule| match &rule.holds {
        Expr::Binary(Op::Equal, sides) => Some([(&sides.0, &sides.1), (&sides.1, &sides.0)]),
        _ => None,
    });
    equations.flatten().filter_map(move |(size, formula)| {
        let &Expr::Var(size) = size else { return None };
        let is_known = formula.vars().iter().all(|var| position(var) < position(size));
        (model.is_size(size) && is_known).then_some((size, formula))
    })
}

impl Rewriter<'_> {
    fn nodes(&mut self, nodes: &[Node], keep: bool) -> Option<()> {
        for node in nodes {
            match node {
                Node::Value(var) => self.value(*var, keep)?,
                Node::Literal(..) => {}
                Node::Loop(id) => self.list(*id, keep)?,
                Node::Line { choice: None, forms, .. } => self.nodes(&forms[0], keep)?,
                Node::Line { choice: Some(choice), forms, .. } => {
                    self.value(*choice, keep)?;
                    self.nodes(&forms[self.before[*choice] as usize], keep)?;
                }
            }
        }
        Some(())
    }

    fn value(&mut self, var: Var, keep: bool) -> Option<()> {
        let old = *self.source.get(self.next)?;
        self.is_cutting.take_if(|size| *size == var);
        let new = match self.cut {
            Some(cut) if cut.cell == self.next => {
                self.is_cutting = Some(var);
                old - cut.by
            }
            Some(cut @ Cut { labels: Some(labels), .. })
                if self.is_cutting.is_some() && labels.vars.contains(var) =>
            {
                cut.renumbered(labels, old).max(self.model.variables[var].range.low)
            }
            _ => self.formula_on_cut(var).map_or(old, |formula| formula.value(&self.after)),
        };
        self.next += 1;
        (self.before[var], self.after[var]) = (old, new);
        if keep {
            self.latest[var] = self.out.values.len();
            self.out.values.push(new);
            self.out.vars.push(var);
        }
        Some(())
    }

    fn formula_on_cut(&self, var: Var) -> Option<&Expr> {
        let cut = self.is_cutting?;
        let mut own = self.formulas.iter().filter(|(size, _)| *size == var);
        own.find(|(_, formula)| formula.vars().contains(cut)).map(|(_, formula)| *formula)
    }

    fn list(&mut self, id: LoopId, keep: bool) -> Option<()> {
        let list = &self.model.loops[id];
        let old = list.dimensions(|size| size.value(&self.before));
        let new = if keep { list.dimensions(|size| size.value(&self.after)) } else { old };
        let cut = self.cut.filter(|_| keep && self.is_cutting.is_some());
        let mut filter = cut.and_then(|cut| RowFilter::new(list, cut, old != new, &self.before));
        // With `repeat i in 2..=n`, the first repetition belongs to the second element.
        let index_offset = list
            .index
            .as_ref()
            .zip(self.cut.and_then(|cut| cut.labels))
            .map_or(0, |(index, labels)| index.first.value(&self.before) - labels.first);
        let after =
            usize::try_from(self.cut.map_or(0, |cut| cut.after - index_offset)).unwrap_or(0);
        let removed =
            |old: usize, new: usize| Some(after.min(new)..after.min(new) + old.checked_sub(new)?);
        let lost_rows = removed(old.rows, new.rows)?;
        let lost = if filter.is_some() { 0..0 } else { removed(old.count, new.count)? };
        let (start, mut kept) = (self.out.values.len(), 0);
        for row in 0..old.rows {
            for column in 0..old.count {
                if let Some(Index { var: index, first }) = &list.index {
                    self.before[*index] = first.value(&self.before) + column as i128;
                    self.after[*index] = first.value(&self.after) + kept;
                }
                let mut keep = keep && !lost_rows.contains(&row) && !lost.contains(&column);
                let row_start = self.out.values.len();
                self.nodes(&list.body, keep)?;
                if filter.as_mut().is_some_and(|filter| !filter.keeps(&self.before, &self.after)) {
                    self.out.values.truncate(row_start);
                    self.out.vars.truncate(row_start);
                    keep = false;
                }
                kept += i128::from(keep);
            }
        }
        if filter.is_some() && kept != new.count as i128 {
            let Expr::Var(size) = list.count else {
                return None;
            };
            self.after[size] = kept;
            self.out.values[self.latest[size]] = kept;
        }
        if old != new {
            for permutation in list.structures.iter().filter(|structure| structure.is_permutation())
            {
                self.out.rank(start, VarSet::of(permutation.vars[0]), 1);
            }
        }
        Some(())
    }
}
