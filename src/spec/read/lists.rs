//! Reads a loop: its repetitions, and the totals and structures that range over them.

use super::structures::StructureCheck;
use super::{MAX_ABSENT_LINES, ReadResult, Reader, violations};
use crate::spec::error::RawViolation;
use crate::spec::expr::{Expr, Var, members};
use crate::spec::model::{Loop, LoopId, LoopKind, Node, Role, RuleKind};
use crate::spec::solve::Range;

impl Reader<'_> {
    pub(super) fn list(&mut self, id: LoopId) -> ReadResult {
        let model = self.model;
        let list = &model.loops[id];
        let (rows, count) = self.dimensions(list)?;
        let start = self.cursor.offset;
        let structures = if self.is_looking_ahead { &[] } else { &list.structures[..] };
        let mut trackers = Vec::new();
        for structure in structures {
            let tracker = StructureCheck::new(model, structure, rows * count, &self.values);
            trackers
                .push(tracker.map_err(|why| violations::breaks(&structure.origin, &why, start))?);
        }
        let kept: Vec<_> = model.directly_in(id).filter(|&var| model.variables[var].kept).collect();
        kept.iter().for_each(|&var| self.kept[var].clear());
        list.totals.iter().for_each(|total| self.values[total.var] = 0);
        let index = list.index.as_ref().map(|(index, first)| (*index, first.value(&self.values)));
        let is_plain = self.cells.is_none()
            && index.is_none()
            && list.paired == 0
            && kept.is_empty()
            && (trackers.is_empty() || list.kind == LoopKind::Numbers);
        let plain = match list.body[..] {
            [Node::Value(var)] if is_plain => Some(var),
            _ => None,
        };
        for row in 0..rows {
            let line_start = self.cursor.offset;
            if list.kind == LoopKind::Word && count > 0 {
                self.begin_word(list, count)?;
            }
            let skipped =
                plain.map_or(Ok(0), |var| self.skip_plain(list, var, count, &mut trackers))?;
            for at in row * count + skipped..(row + 1) * count {
                for var in members(list.paired) {
                    self.values[var] = self.kept[var].get(at).copied().unwrap_or_default();
                }
                if let Some((index, first)) = index {
                    (self.values[index], self.offsets[index]) =
                        (first.saturating_add(at as i128), self.cursor.offset);
                    self.check(index)?;
                }
                match list.body[..] {
                    [Node::Value(var)] => self.value(var)?,
                    [Node::Line { choice, ref forms, span }] => self.line(choice, forms, span)?,
                    _ => self.nodes(&list.body)?,
                }
                self.add_to_totals(list);
                kept.iter().for_each(|&var| self.kept[var].push(self.values[var]));
                for (tracker, structure) in trackers.iter_mut().zip(structures) {
                    if structure
                        .vars
                        .iter()
                        .all(|&var| model.variables[var].is_present(|choice| self.values[choice]))
                    {
                        let added = tracker.add(model, structure, &self.values, &self.kept);
                        added.map_err(|why| {
                            violations::breaks(
                                &structure.origin,
                                &why,
                                self.offsets[structure.vars[0]],
                            )
                        })?;
                    }
                }
            }
            if list.rows.is_some() {
                self.end_line(line_start, list.span)?;
            }
        }
        for (tracker, structure) in trackers.into_iter().zip(structures) {
            tracker.finish().map_err(|why| violations::breaks(&structure.origin, &why, start))?;
        }
        list.totals.iter().try_for_each(|total| {
            self.offsets[total.var] = start;
            self.check(total.var)
        })
    }

    /// Takes up to `count` elements of an array or a word in a tight loop, and says how many. It
    /// stops at anything wrong or unusual, which the general loop then deals with.
    #[inline(never)]
    fn skip_plain(
        &mut self,
        list: &Loop,
        var: Var,
        count: usize,
        trackers: &mut [StructureCheck],
    ) -> Result<usize, Box<RawViolation>> {
        let variable = &self.model.variables[var];
        let (mut cursor, is_letter) = (self.cursor, variable.role == Role::Letter);
        // A rule such as `a <= n` is the same bound for the whole list.
        let (mut bounds, mut checks) = (variable.bounds, variable.checks.clone());
        checks.retain(|&rule| {
            let bound = self.as_bound(rule, var);
            bound.inspect(|&bound| bounds = bounds.intersect(bound)).is_none()
        });
        let is_simple = list.totals.is_empty() && checks.is_empty();
        let is_allowed = |value| bounds.contains(value) && variable.set_allows(value);
        if is_letter && is_simple && count > 256 {
            let allowed: [bool; 256] = std::array::from_fn(|code| is_allowed(code as i128));
            let word = cursor.rest()[..count].iter();
            let taken = word.take_while(|&&letter| allowed[usize::from(letter)]).count();
            self.cursor.offset += taken;
            return Ok(taken);
        }
        if variable.places > 0 {
            return Ok(0);
        }
        for taken in 0..count {
            let offset = cursor.offset;
            let value = if is_letter {
                Some(cursor.byte().into())
            } else {
                cursor.short_integer().map(i128::from)
            };
            let is_legal = value.is_some_and(|value| {
                self.values[var] = value;
                is_allowed(value) && checks.iter().all(|&rule| self.holds_without_guards(rule))
            });
            if !is_legal {
                self.cursor.offset = offset;
                return Ok(taken);
            }
            self.add_to_totals(list);
            for (tracker, structure) in trackers.iter_mut().zip(&list.structures) {
                let added = tracker.add(self.model, structure, &self.values, &self.kept);
                added.map_err(|why| violations::breaks(&structure.origin, &why, offset))?;
            }
        }
        self.cursor = cursor;
        Ok(count)
    }

    /// What a rule allows `var` to be, if it only orders it against earlier values.
    fn as_bound(&self, rule: usize, var: Var) -> Option<Range> {
        let rule = Some(&self.model.rules[rule])
            .filter(|rule| rule.kind == RuleKind::Stated { each: 0 })?;
        let earlier = |side: &Expr| (side.vars() >> var & 1 == 0).then(|| side.value(&self.values));
        match rule.holds.as_order()? {
            (small, large, gap) if *small == Expr::Var(var) => {
                Some(Range::at_most(earlier(large)?.saturating_sub(gap)))
            }
            (small, large, gap) if *large == Expr::Var(var) => {
                Some(Range::at_least(earlier(small)?.saturating_add(gap)))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn add_to_totals(&mut self, list: &Loop) {
        for total in &list.totals {
            self.values[total.var] =
                self.values[total.var].saturating_add(total.term.value(&self.values));
        }
    }

    /// Refuses a size that the rest of the input cannot hold, before anything is allocated for it.
    fn dimensions(&mut self, list: &Loop) -> Result<(usize, usize), Box<RawViolation>> {
        if let Some(size) = list
            .rows
            .iter()
            .chain([&list.count])
            .map(|size| size.value(&self.values))
            .find(|&size| size < 0)
        {
            return Err(
                self.violation(format!("the size of what follows comes to {size}"), list.span)
            );
        }
        let (rows, count) = list.dimensions(|size| size.value(&self.values));
        let length = rows.saturating_mul(count);
        if length > self.cursor.rest().len() + MAX_ABSENT_LINES {
            return Err(self.violation(
                format!(
                    "the input is too short for the {length} values or lines that should follow"
                ),
                list.span,
            ));
        }
        Ok((rows, count))
    }

    fn begin_word(&mut self, list: &Loop, count: usize) -> ReadResult {
        self.cursor.skip_blanks();
        match self.cursor.peek().len() {
            length if length == count => Ok(()),
            0 => Err(self.expected(&format!("a word of {count} characters"), list.span)),
            length => Err(self.violation(
                format!("expected a word of {count} characters, found {length}"),
                list.span,
            )),
        }
    }
}
