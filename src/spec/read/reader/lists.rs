//! Reads a list or a `repeat`, and checks the rules that are about more than one of its elements.

use super::{MAX_ABSENT_LINES, Reader};
use crate::spec::collected::Collected;
use crate::spec::model::{Dimensions, Loop, LoopId, LoopKind, Node};
use crate::spec::pair_tree::PairTree;
use crate::spec::read::fast_loop;
use crate::spec::read::structures::StructureCheck;
use crate::spec::read::violations::{self, ReadResult};
use crate::spec::var_set::Var;

impl<'a> Reader<'a> {
    pub(super) fn list(&mut self, id: LoopId) -> ReadResult {
        let model = self.model;
        let list = &model.loops[id];
        let Dimensions { rows, count } = self.dimensions(list)?;
        let start = self.cursor.offset;
        let structures = if self.ignores_rules { &[] } else { &list.structures[..] };
        let mut checks = Vec::new();
        for structure in structures {
            let check = StructureCheck::new(model, structure, rows * count, &self.values.latest);
            checks.push(check.map_err(|why| violations::breaks(&structure.origin, &why, start))?);
        }
        let kept: Vec<_> = model.directly_in(id).filter(|&var| model.variables[var].kept).collect();
        for &var in &kept {
            self.values.kept[var].clear();
        }
        for var in list.collected.iter() {
            self.values.collected[var] = Collected::default();
        }
        let pairs = if self.ignores_rules { &[] } else { &list.pairs[..] };
        let mut trees: Vec<_> =
            pairs.iter().map(|pairs| PairTree::new(pairs, &self.values.kept)).collect();
        for total in &list.totals {
            self.values.set(total.var, 0, start);
        }
        for running in &list.running_sums {
            self.values.latest[running.var] = 0;
        }
        let sorted_words = if self.ignores_rules { &[] } else { &list.sorted_words[..] };
        let mut last_words = vec![Vec::new(); sorted_words.len()];
        let index =
            list.index.as_ref().map(|index| (index.var, index.first.value(&self.values.latest)));
        let is_plain = self.cells.is_none()
            && index.is_none()
            && list.paired.is_empty()
            && kept.is_empty()
            && !list.relates_elements()
            && (checks.is_empty() || list.kind == LoopKind::Numbers);
        for row in 0..rows {
            let line_start = self.cursor.offset;
            if list.kind == LoopKind::Word && count > 0 {
                self.begin_word(list, count)?;
            }
            let done = match list.body[..] {
                [Node::Value(var)] if is_plain && model.variables[var].selects.is_empty() => {
                    fast_loop::read(
                        &mut self.cursor,
                        &mut self.values,
                        list,
                        var,
                        count,
                        &mut checks,
                    )?
                }
                _ => 0,
            };
            for at in row * count + done..(row + 1) * count {
                if let Some((var, first)) = index {
                    self.values.set(var, first.saturating_add(at as i128), self.cursor.offset);
                }
                self.note_bound(id);
                let offset = self.cursor.offset;
                self.repetition(list, at, &kept, &mut checks)?;
                for tree in &mut trees {
                    self.values.check_pairs(tree, at, offset)?;
                }
                for (sorted, last) in sorted_words.iter().zip(&mut last_words) {
                    self.values.check_order(sorted, last)?;
                }
            }
            self.note_bound(id);
            if list.rows.is_some() {
                self.end_line(line_start, list.span)?;
            }
        }
        for (check, structure) in checks.into_iter().zip(structures) {
            let finished = check.finish(model, structure);
            finished.map_err(|why| violations::breaks(&structure.origin, &why, start))?;
        }
        if let (LoopKind::Word, &[Node::Value(letter)], false) =
            (list.kind, &list.body[..], self.ignores_rules)
        {
            self.values.check_among(letter, self.cursor.offset.saturating_sub(count))?;
        }
        for summary in &list.summaries {
            let value = summary.value(|expr| expr.value(&self.values.latest), &self.values.kept);
            self.values.set_if_present(summary.var, value, start);
        }
        list.summaries.iter().try_for_each(|summary| self.check(summary.var))?;
        list.totals.iter().try_for_each(|total| self.check(total.var))
    }

    #[inline(always)]
    fn note_bound(&mut self, id: LoopId) {
        if let Some((_, bounds)) = self.repetitions.as_mut().filter(|(own, _)| *own == id) {
            bounds.push(self.cursor.offset);
        }
    }

    #[inline(always)]
    fn repetition(
        &mut self,
        list: &'a Loop,
        at: usize,
        kept: &[Var],
        checks: &mut [StructureCheck],
    ) -> ReadResult {
        for var in list.paired.iter() {
            self.values.latest[var] = self.values.kept[var].get(at).copied().unwrap_or_default();
        }
        if let Some(index) = &list.index {
            self.check(index.var)?;
            self.recall(&list.recalls, self.cursor.offset)?;
        }
        for running in &list.running_sums {
            self.values.offsets[running.var] = self.cursor.offset;
            self.check(running.var)?;
        }
        match list.body[..] {
            [Node::Value(var)] => self.value(var)?,
            [Node::Line { choice, ref forms, span }] => self.line(choice, forms, span)?,
            _ => self.nodes(&list.body)?,
        }
        let (model, values) = (self.model, &mut self.values);
        values.add_to_totals(list);
        for &var in kept {
            values.kept[var].push(values.latest[var]);
        }
        for var in list.collected.iter() {
            values.collected[var].add(model, var, |own| values.latest[own], &values.kept);
        }
        for running in list.running_sums.iter().rev() {
            let part = running.term.value(&values.latest);
            values.latest[running.var] = values.latest[running.var].saturating_add(part);
        }
        for (check, structure) in checks.iter_mut().zip(&list.structures) {
            if model.is_present(structure, |choice| values.latest[choice]) {
                let added = check.add(model, structure, &values.latest, &values.kept);
                added.map_err(|why| {
                    violations::breaks(&structure.origin, &why, values.offsets[structure.vars[0]])
                })?;
            }
        }
        Ok(())
    }

    /// Rejects a size that the rest of the input cannot hold, before anything is allocated for it.
    fn dimensions(&self, list: &Loop) -> ReadResult<Dimensions> {
        let values = &self.values.latest;
        if let Some(size) = list.sizes().map(|size| size.value(values)).find(|&size| size < 0) {
            let message = format!("the size of the next list is {size}, which is negative");
            return Err(violations::at(self.cursor, message, list.span));
        }
        let dimensions = list.dimensions(|size| size.value(values));
        let length = dimensions.rows.saturating_mul(dimensions.count);
        if length > self.cursor.rest().len() + MAX_ABSENT_LINES {
            let message = format!(
                "the input is too short for the {length} values or lines that should follow"
            );
            return Err(violations::at(self.cursor, message, list.span));
        }
        Ok(dimensions)
    }

    fn begin_word(&mut self, list: &Loop, count: usize) -> ReadResult {
        let format = self.model.format_of(list);
        let length = { self.cursor }.field(format).len();
        self.cursor.start_field(format);
        if length == count {
            return Ok(());
        }
        let word = format!("a word of {count} characters");
        Err(match length {
            0 => violations::expected(self.cursor, &word, list.span),
            _ => violations::at(self.cursor, format!("expected {word}, found {length}"), list.span),
        })
    }
}
