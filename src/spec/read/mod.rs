//! Reads an input by the layout, checking each rule as soon as its values are known.
//!
//! Nothing is stored but the latest value of each variable and what a rule needs to remember.

mod cursor;
mod flaws;
mod structures;

pub use structures::{Components, key};

use super::error::{Flaw, Span};
use super::expr::{Var, members};
use super::model::{Loop, LoopId, LoopKind, Measure, Model, Node, Role, RuleKind};
use cursor::Cursor;
use structures::Tracker;

/// Lines with nothing on them may be left out, but a huge count must not keep the reader spinning.
const MAX_ABSENT_LINES: usize = 1 << 16;

type Checked = Result<(), Box<Flaw>>;

pub fn validate(model: &Model, input: &[u8]) -> Result<(), Flaw> {
    Reader::new(model, input, None)
        .whole()
        .map_err(|flaw| *flaw)
}

/// Every value of a valid input in order, with unprinted sizes and the forms that lines take.
pub fn cells(model: &Model, input: &[u8]) -> Option<Vec<i128>> {
    let mut reader = Reader::new(model, input, Some(Vec::new()));
    reader.whole().ok().and(reader.cells)
}

#[derive(Clone)]
struct Reader<'a> {
    model: &'a Model,
    cursor: Cursor<'a>,
    values: Vec<i128>,
    /// Where each of `values` was read.
    offsets: Vec<usize>,
    /// All values of the variables that are kept, from the latest run of their loops.
    kept: Vec<Vec<i128>>,
    cells: Option<Vec<i128>>,
    absent_lines: usize,
    /// Set while looking ahead for an unprinted size, without which rules cannot be checked.
    skimming: bool,
}

impl<'a> Reader<'a> {
    fn new(model: &'a Model, input: &'a [u8], cells: Option<Vec<i128>>) -> Self {
        let count = model.variables.len();
        let (values, offsets, kept) = (vec![0; count], vec![0; count], vec![Vec::new(); count]);
        Self {
            model,
            cursor: Cursor::new(input),
            values,
            offsets,
            kept,
            cells,
            absent_lines: 0,
            skimming: false,
        }
    }

    fn whole(&mut self) -> Checked {
        self.nodes(&self.model.layout)?;
        if self.cursor.lines_left() > 0 {
            return Err(self.trailing_lines());
        }
        Ok(())
    }

    #[inline]
    fn nodes(&mut self, nodes: &'a [Node]) -> Checked {
        for node in nodes {
            match node {
                Node::Value(var) => self.value(*var)?,
                Node::Literal(word, span) if self.cursor.peek() != word.as_bytes() => {
                    return Err(self.expected(&format!("`{word}`"), *span));
                }
                Node::Literal(..) => _ = self.cursor.token(),
                Node::Loop(id) => self.list(*id)?,
                Node::Line {
                    choice,
                    forms,
                    span,
                } => self.line(*choice, forms, *span)?,
            }
        }
        Ok(())
    }

    fn line(&mut self, choice: Option<Var>, forms: &'a [Vec<Node>], span: Span) -> Checked {
        let start = self.cursor.offset;
        match choice {
            None => self.nodes(&forms[0])?,
            Some(choice) => {
                let number = self.form(forms).ok_or_else(|| self.no_form(forms, span))?;
                self.store(choice, number as i128, start);
                self.nodes(&forms[number])?;
                self.check(choice)?;
            }
        }
        self.end_line(start, span)
    }

    #[inline]
    fn end_line(&mut self, start: usize, span: Span) -> Checked {
        let was_empty = self.cursor.offset == start;
        if !self.cursor.end_line() && !was_empty {
            return Err(self.expected("the end of the line", span));
        }
        if self.cursor.offset == start {
            self.absent_lines += 1;
            if self.absent_lines > MAX_ABSENT_LINES {
                return Err(self.expected("an empty line", span));
            }
        }
        Ok(())
    }

    /// The form that the line ahead takes: by its literals, and if need be by its number of tokens.
    fn form(&self, forms: &[Vec<Node>]) -> Option<usize> {
        let first = self.cursor.peek();
        let starts_right =
            |form: &[Node]| !matches!(&form[0], Node::Literal(word, _) if word.as_bytes() != first);
        let mut candidates = (0..forms.len()).filter(|&number| starts_right(&forms[number]));
        let fallback = candidates.next()?;
        if candidates.clone().next().is_none() {
            return Some(fallback);
        }
        let fitting = [fallback]
            .into_iter()
            .chain(candidates)
            .filter_map(|number| Some((self.misfit(&forms[number])?, number)));
        Some(fitting.min().map_or(fallback, |(_, number)| number))
    }

    /// How many of the line's tokens a form matches with a value and not a literal, if it fits at all.
    fn misfit(&self, form: &[Node]) -> Option<usize> {
        let (mut cursor, mut values) = (self.cursor, 0);
        for node in form {
            match node {
                Node::Literal(word, _) if cursor.token() == word.as_bytes() => continue,
                Node::Value(var) if self.model.variables[*var].role != Role::Number => continue,
                Node::Loop(id) if self.model.loops[*id].kind == LoopKind::Numbers => {
                    return Some(usize::MAX);
                }
                Node::Loop(_) if !cursor.token().is_empty() => {}
                Node::Value(var) => {
                    cursor.skip_blanks();
                    cursor.number(self.model.variables[*var].places).ok()?;
                }
                _ => return None,
            }
            values += 1;
        }
        cursor.end_line().then_some(values)
    }

    #[inline(always)]
    fn value(&mut self, var: Var) -> Checked {
        let variable = &self.model.variables[var];
        let mut start = self.cursor.offset;
        let value = match variable.role {
            Role::Letter => self.cursor.byte().into(),
            Role::Unprinted(measure) => self.measure(measure)? as i128,
            _ => {
                self.cursor.skip_blanks();
                start = self.cursor.offset;
                self.cursor
                    .number(variable.places)
                    .map_err(|malformed| self.malformed(var, malformed, start))?
            }
        };
        self.store(var, value, start);
        if variable.bounds.contains(value)
            && variable.set_allows(value)
            && variable.checks.is_empty()
        {
            return Ok(());
        }
        self.check(var)
    }

    #[inline(always)]
    fn store(&mut self, var: Var, value: i128, offset: usize) {
        (self.values[var], self.offsets[var]) = (value, offset);
        if let Some(cells) = &mut self.cells {
            cells.push(value);
        }
    }

    fn check(&mut self, var: Var) -> Checked {
        let (model, value) = (self.model, self.values[var]);
        let variable = &model.variables[var];
        if self.skimming {
            return Ok(());
        }
        if !variable.bounds.contains(value) || !variable.set_allows(value) {
            return Err(self.out_of_bounds(var));
        }
        for rule in variable.checks.iter().map(|&rule| &model.rules[rule]) {
            let is_broken = |values: &[i128]| {
                rule.holds.value(values) == 0
                    && rule.guards.iter().all(|guard| guard.value(values) != 0)
            };
            let RuleKind::Stated { each: each @ 1.. } = rule.kind else {
                if is_broken(&self.values) {
                    return Err(self.broken(rule, var));
                }
                continue;
            };
            for at in 0..members(each)
                .map(|list| self.kept[list].len())
                .min()
                .unwrap_or(0)
            {
                members(each).for_each(|list| self.values[list] = self.kept[list][at]);
                if is_broken(&self.values) {
                    return Err(self.broken(rule, var));
                }
            }
        }
        Ok(())
    }

    fn measure(&self, measure: Measure) -> Result<usize, Box<Flaw>> {
        let (list, spare) = match measure {
            Measure::Letters => return Ok(self.cursor.peek().len()),
            Measure::Tokens { spare } => {
                return Ok(self.cursor.tokens().count().saturating_sub(spare));
            }
            Measure::Repetitions { of, spare } => (&self.model.loops[of], spare),
        };
        let mut lines = self.cursor.lines_left();
        if list.kind != LoopKind::Repeat || matches!(list.body[..], [Node::Line { .. }]) {
            return Ok(lines.saturating_sub(spare));
        }
        let mut ahead = Self {
            skimming: true,
            cells: None,
            ..self.clone()
        };
        let mut repetitions = 0;
        while lines > spare {
            let before = ahead.cursor;
            repetitions += 1;
            if let Some((index, _)) = list.index {
                ahead.values[index] = repetitions as i128;
            }
            ahead.nodes(&list.body)?;
            let taken = &before.rest()[..ahead.cursor.offset - before.offset];
            lines = lines.saturating_sub(memchr::memchr_iter(b'\n', taken).count().max(1));
        }
        Ok(repetitions)
    }

    fn list(&mut self, id: LoopId) -> Checked {
        let model = self.model;
        let list = &model.loops[id];
        let (rows, count) = self.dimensions(list)?;
        let start = self.cursor.offset;
        let structures = if self.skimming {
            &[]
        } else {
            &list.structures[..]
        };
        let mut trackers = Vec::new();
        for structure in structures {
            let tracker = Tracker::new(model, structure, rows * count, &self.values);
            trackers.push(tracker.map_err(|why| flaws::against(&structure.origin, &why, start))?);
        }
        let kept: Vec<_> = model
            .directly_in(id)
            .filter(|&var| model.variables[var].kept)
            .collect();
        kept.iter().for_each(|&var| self.kept[var].clear());
        list.totals
            .iter()
            .for_each(|total| self.values[total.var] = 0);
        let index = list
            .index
            .as_ref()
            .map(|(index, first)| (*index, first.value(&self.values)));
        for row in 0..rows {
            let line_start = self.cursor.offset;
            if list.kind == LoopKind::Word && count > 0 {
                self.begin_word(list, count)?;
            }
            for at in row * count..(row + 1) * count {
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
                    _ => self.nodes(&list.body)?,
                }
                for total in &list.totals {
                    self.values[total.var] =
                        self.values[total.var].saturating_add(total.term.value(&self.values));
                }
                kept.iter()
                    .for_each(|&var| self.kept[var].push(self.values[var]));
                for (tracker, structure) in trackers.iter_mut().zip(structures) {
                    if structure
                        .vars
                        .iter()
                        .all(|&var| model.variables[var].is_present(|choice| self.values[choice]))
                    {
                        let added = tracker.add(model, structure, &self.values, &self.kept);
                        added.map_err(|why| {
                            flaws::against(&structure.origin, &why, self.offsets[structure.vars[0]])
                        })?;
                    }
                }
            }
            if list.rows.is_some() {
                self.end_line(line_start, list.span)?;
            }
        }
        for (tracker, structure) in trackers.into_iter().zip(structures) {
            tracker
                .finish()
                .map_err(|why| flaws::against(&structure.origin, &why, start))?;
        }
        list.totals.iter().try_for_each(|total| {
            self.offsets[total.var] = start;
            self.check(total.var)
        })
    }

    /// Refuses a size that the rest of the input cannot hold, before anything is allocated for it.
    fn dimensions(&mut self, list: &Loop) -> Result<(usize, usize), Box<Flaw>> {
        if let Some(size) = list
            .rows
            .iter()
            .chain([&list.count])
            .map(|size| size.value(&self.values))
            .find(|&size| size < 0)
        {
            return Err(self.flaw(
                format!("the size of what follows comes to {size}"),
                list.span,
            ));
        }
        let (rows, count) = list.dimensions(|size| size.value(&self.values));
        let length = rows.saturating_mul(count);
        if length > self.cursor.rest().len() + MAX_ABSENT_LINES {
            return Err(self.flaw(
                format!(
                    "the input is too short for the {length} values or lines that should follow"
                ),
                list.span,
            ));
        }
        Ok((rows, count))
    }

    fn begin_word(&mut self, list: &Loop, count: usize) -> Checked {
        self.cursor.skip_blanks();
        match self.cursor.peek().len() {
            length if length == count => Ok(()),
            0 => Err(self.expected(&format!("a word of {count} characters"), list.span)),
            length => Err(self.flaw(
                format!("expected a word of {count} characters, found {length}"),
                list.span,
            )),
        }
    }
}
