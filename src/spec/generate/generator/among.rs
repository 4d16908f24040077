//! Chooses a number or a word from those that a list has had, for a rule such as `b in a`.

use super::{Generator, Place};
use crate::spec::generate::picker::Abort;
use crate::spec::model::Among;
use crate::spec::range::Range;
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::Var;

/// How many values of the list are tried, to find one that keeps to the other rules.
const MAX_TRIES: usize = 16;

impl<'a> Generator<'a> {
    /// `var` is the number, or the length of the word. The word itself is left in `self.word`.
    pub(super) fn choose_among(
        &mut self,
        var: Var,
        among: &'a Among,
        place: Place,
        active: &ActiveRules<'a>,
    ) -> Result<i128, Abort<'a>> {
        let mut wanted = self.planned(var, among, place);
        for _ in 0..MAX_TRIES {
            let chosen = wanted.take().or_else(|| self.drawn(var, among, place));
            let chosen = chosen.ok_or(Abort::Unmet(&among.origin))?;
            let value = if among.letter.is_some() { chosen.len() as i128 } else { chosen[0] };
            if self.picker.solver.restrict(var, Range::point(value), active) {
                self.largest[var] = self.largest[var].max(value);
                self.word = among.letter.zip(Some(chosen));
                return Ok(value);
            }
        }
        Err(Abort::Unmet(&among.origin))
    }

    /// What a plan or a sketch has here, if the list has it too.
    fn planned(&self, var: Var, among: &Among, place: Place) -> Option<Vec<i128>> {
        let planned = match among.letter {
            Some(letter) => {
                let word = self.model.variables[letter].innermost()?;
                place.sketch?.list(word, place.position.at)?.column(letter)?.values.clone()
            }
            None => vec![*self.picker.sources[var].plan.get(place.position.at)?],
        };
        Some(planned).filter(|it| self.picker.retries == 0 && self.collected[among.of].contains(it))
    }

    /// `None` if the list has no value yet.
    fn drawn(&mut self, var: Var, among: &Among, place: Place) -> Option<Vec<i128>> {
        let (own, picker) = (among.letter.unwrap_or(var), &mut self.picker);
        let values = &mut self.collected[among.of].values;
        let last = values.len().checked_sub(1)?;
        let list = self.model.variables[var].innermost().map(|id| &self.model.loops[id]);
        let at = if list.is_some_and(|list| list.has_distinct(&[own])) {
            // The values that were used are moved to the front.
            let at = place.position.at.min(last);
            let unused = at + picker.rng.below(last + 1 - at);
            values.swap(at, unused);
            at
        } else {
            let all = Range::new(0, last as i128);
            all.nearest(picker.pattern(own).draw(all, place.position, &mut picker.rng)) as usize
        };
        Some(values[at].clone())
    }
}
