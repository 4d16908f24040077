//! Reads an input by the layout, checking each rule as soon as its values are known.
//!
//! Nothing is stored but the latest value of each variable and what a rule needs to remember.

mod cursor;
mod forms;
mod lists;
mod structures;
mod violations;

pub use structures::{DisjointSets, key};

use super::error::{RawViolation, Span};
use super::expr::{Var, members};
use super::model::{LoopKind, Measure, Model, Node, Role, RuleKind};
use cursor::Cursor;

/// Lines with nothing on them may be left out, but a huge count must not keep the reader spinning.
const MAX_ABSENT_LINES: usize = 1 << 16;

type ReadResult = Result<(), Box<RawViolation>>;

pub fn validate(model: &Model, input: &[u8]) -> Result<(), RawViolation> {
    Reader::new(model, input, None).whole().map_err(|violation| *violation)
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
    is_looking_ahead: bool,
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
            is_looking_ahead: false,
        }
    }

    fn whole(&mut self) -> ReadResult {
        self.nodes(&self.model.layout)?;
        if self.cursor.lines_left() > 0 {
            return Err(self.trailing_lines());
        }
        Ok(())
    }

    fn nodes(&mut self, nodes: &'a [Node]) -> ReadResult {
        for node in nodes {
            match node {
                Node::Value(var) => self.value(*var)?,
                Node::Literal(word, span) if self.cursor.peek() != word.as_bytes() => {
                    return Err(self.expected(&format!("`{word}`"), *span));
                }
                Node::Literal(..) => _ = self.cursor.token(),
                Node::Loop(id) => self.list(*id)?,
                Node::Line { choice, forms, span } => self.line(*choice, forms, *span)?,
            }
        }
        Ok(())
    }

    /// The same as `nodes`, with no call for a plain value.
    #[inline(always)]
    fn form_nodes(&mut self, nodes: &'a [Node]) -> ReadResult {
        nodes.iter().try_for_each(|node| match node {
            Node::Value(var) => self.value(*var),
            other => self.nodes(std::slice::from_ref(other)),
        })
    }

    #[inline(always)]
    fn line(&mut self, choice: Option<Var>, forms: &'a [Vec<Node>], span: Span) -> ReadResult {
        let start = self.cursor.offset;
        match choice {
            None => self.form_nodes(&forms[0])?,
            Some(choice) => {
                let number = self.form(forms).ok_or_else(|| self.unknown_form(forms, span))?;
                self.store(choice, number as i128, start);
                self.form_nodes(&forms[number])?;
                self.check(choice)?;
            }
        }
        self.end_line(start, span)
    }

    #[inline(always)]
    fn end_line(&mut self, start: usize, span: Span) -> ReadResult {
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

    #[inline(always)]
    fn value(&mut self, var: Var) -> ReadResult {
        let variable = &self.model.variables[var];
        let start = self.cursor.offset;
        let value = match variable.role {
            Role::Letter => self.cursor.byte().into(),
            Role::Unprinted(measure) => self.measure(measure)? as i128,
            _ => self
                .cursor
                .number(variable.places)
                .map_err(|malformed| self.malformed(var, malformed, start))?,
        };
        self.store(var, value, start);
        if variable.bounds.contains(value)
            && variable.set_allows(value)
            && variable.checks.iter().all(|&rule| self.holds_without_guards(rule))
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

    #[inline(always)]
    fn holds_without_guards(&self, rule: usize) -> bool {
        let rule = &self.model.rules[rule];
        rule.kind == RuleKind::Stated { each: 0 } && rule.holds.value(&self.values) != 0
    }

    #[inline(never)]
    fn check(&mut self, var: Var) -> ReadResult {
        let (model, value) = (self.model, self.values[var]);
        let variable = &model.variables[var];
        if self.is_looking_ahead {
            return Ok(());
        }
        if !variable.bounds.contains(value) || !variable.set_allows(value) {
            return Err(self.out_of_bounds(var));
        }
        for rule in variable.checks.iter().map(|&rule| &model.rules[rule]) {
            let RuleKind::Stated { each: each @ 1.. } = rule.kind else {
                if !rule.is_met(&self.values) {
                    return Err(self.broken(rule, var));
                }
                continue;
            };
            for at in 0..members(each).map(|list| self.kept[list].len()).min().unwrap_or(0) {
                members(each).for_each(|list| self.values[list] = self.kept[list][at]);
                if !rule.is_met(&self.values) {
                    return Err(self.broken(rule, var));
                }
            }
        }
        Ok(())
    }

    fn measure(&self, measure: Measure) -> Result<usize, Box<RawViolation>> {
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
        let mut ahead = Self { is_looking_ahead: true, cells: None, ..self.clone() };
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
}
