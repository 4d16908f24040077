//! Walks the layout over an input: its lines, values and loops.

mod lists;

use super::cursor::Cursor;
use super::forms::form_of_line;
use super::test_loop::{TestLoop, test_loop};
use super::values::Values;
use super::violations::{self, ReadResult};
use crate::model::DividedInput;
use crate::spec::error::{RawViolation, Span};
use crate::spec::model::{Format, LoopId, LoopKind, Measure, Model, Node, Recall, Role};
use crate::spec::var_set::Var;

/// An input may omit its empty lines, but a huge count of them must not keep the reader busy.
const MAX_ABSENT_LINES: usize = 1 << 16;

pub fn validate(model: &Model, input: &[u8]) -> Result<(), RawViolation> {
    Reader::new(model, input, None).whole().map_err(|violation| *violation)
}

/// Every value of a valid input in order, with unprinted sizes and the forms that lines take.
pub fn cells(model: &Model, input: &[u8]) -> Option<Vec<i128>> {
    let mut reader = Reader::new(model, input, Some(Vec::new()));
    reader.whole().ok().and(reader.cells)
}

/// Where the tests of an input are. It must have the layout, but may break the constraints.
pub fn divide(model: &Model, input: &[u8]) -> Option<DividedInput> {
    let TestLoop { id, count } = test_loop(model)?;
    let mut reader = Reader { ignores_rules: true, ..Reader::new(model, input, None) };
    reader.repetitions = Some((id, Vec::new()));
    reader.whole().ok()?;
    let (_, bounds) = reader.repetitions?;
    Some(DividedInput { count_at: count.map(|count| reader.values.offsets[count]), bounds })
}

#[derive(Clone)]
struct Reader<'a> {
    model: &'a Model,
    cursor: Cursor<'a>,
    values: Values<'a>,
    cells: Option<Vec<i128>>,
    absent_lines: usize,
    /// Set while dividing an input, and while counting an unprinted size, which the rules may need.
    ignores_rules: bool,
    /// A loop, with the offset at which each repetition starts, and then the last one ends.
    repetitions: Option<(LoopId, Vec<usize>)>,
}

impl<'a> Reader<'a> {
    fn new(model: &'a Model, input: &'a [u8], cells: Option<Vec<i128>>) -> Self {
        let (cursor, values) = (Cursor::new(input), Values::new(model));
        Self {
            model,
            cursor,
            values,
            cells,
            absent_lines: 0,
            ignores_rules: false,
            repetitions: None,
        }
    }

    fn whole(&mut self) -> ReadResult {
        self.nodes(&self.model.layout)?;
        if self.cursor.lines_left() > 0 {
            return Err(violations::trailing_lines(self.cursor, self.model));
        }
        Ok(())
    }

    fn nodes(&mut self, nodes: &'a [Node]) -> ReadResult {
        for node in nodes {
            match node {
                Node::Value(var) => self.value(*var)?,
                Node::Literal(literal, span) => {
                    if !self.cursor.literal(literal) {
                        return Err(violations::missing_literal(self.cursor, literal, *span));
                    }
                }
                Node::Loop(id) => self.list(*id)?,
                Node::Line { choice, forms, span } => self.line(*choice, forms, *span)?,
            }
        }
        Ok(())
    }

    /// The same as `nodes`, with no call for a plain value.
    #[inline(always)]
    fn form_nodes(&mut self, nodes: &'a [Node]) -> ReadResult {
        for node in nodes {
            match node {
                Node::Value(var) => self.value(*var)?,
                other => self.nodes(std::slice::from_ref(other))?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn line(&mut self, choice: Option<Var>, forms: &'a [Vec<Node>], span: Span) -> ReadResult {
        let start = self.cursor.offset;
        let mut form = 0;
        if let Some(choice) = choice {
            form = form_of_line(self.model, self.cursor, forms)
                .ok_or_else(|| violations::unknown_form(self.cursor, forms, span))?;
            self.store(choice, form as i128, start);
        }
        self.form_nodes(&forms[form])?;
        if let Some(choice) = choice {
            self.check(choice)?;
        }
        self.end_line(start, span)
    }

    #[inline(always)]
    fn end_line(&mut self, start: usize, span: Span) -> ReadResult {
        let was_empty = self.cursor.offset == start;
        if !self.cursor.end_line() && !was_empty {
            return Err(violations::expected(self.cursor, "the end of the line", span));
        }
        if self.cursor.offset == start {
            self.absent_lines += 1;
            if self.absent_lines > MAX_ABSENT_LINES {
                return Err(violations::expected(self.cursor, "an empty line", span));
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
            Role::Unprinted(measure) => self.measure(measure, variable.format)? as i128,
            _ => self
                .cursor
                .value(variable)
                .map_err(|error| violations::bad_number(self.cursor.at(start), variable, error))?,
        };
        self.store(var, value, start);
        if variable.bounds.contains(value)
            && variable.set_allows(value)
            && self.values.surely_meet(&variable.checks)
            && variable.selects.is_empty()
            && variable.among.is_none()
        {
            return Ok(());
        }
        self.check(var)?;
        if variable.role == Role::Number && !self.ignores_rules {
            self.values.check_among(var, start)?;
        }
        self.recall(&variable.selects, start)
    }

    fn recall(&mut self, recalls: &[Recall], offset: usize) -> ReadResult {
        for recall in recalls {
            self.values.recall(recall, offset);
        }
        recalls.iter().try_for_each(|recall| self.check(recall.var))
    }

    #[inline(always)]
    fn store(&mut self, var: Var, value: i128, offset: usize) {
        self.values.set(var, value, offset);
        if let Some(cells) = &mut self.cells {
            cells.push(value);
        }
    }

    fn check(&mut self, var: Var) -> ReadResult {
        if self.ignores_rules { Ok(()) } else { self.values.check(var, self.cursor) }
    }

    fn measure(&self, measure: Measure, format: Format) -> ReadResult<usize> {
        let (list, spare) = match measure {
            Measure::Letters => return Ok({ self.cursor }.field(format).len()),
            Measure::Tokens { spare } => {
                return Ok(self.cursor.tokens().count().saturating_sub(spare));
            }
            Measure::Repetitions { of, spare } => (&self.model.loops[of], spare),
        };
        let mut lines = self.cursor.lines_left();
        if list.kind != LoopKind::Repeat || matches!(list.body[..], [Node::Line { .. }]) {
            return Ok(lines.saturating_sub(spare));
        }
        let mut ahead =
            Self { ignores_rules: true, cells: None, repetitions: None, ..self.clone() };
        let mut repetitions = 0;
        while lines > spare {
            let before = ahead.cursor;
            repetitions += 1;
            if let Some(index) = &list.index {
                ahead.values.latest[index.var] = repetitions as i128;
            }
            ahead.nodes(&list.body)?;
            let taken = &before.rest()[..ahead.cursor.offset - before.offset];
            lines = lines.saturating_sub(memchr::memchr_iter(b'\n', taken).count().max(1));
        }
        Ok(repetitions)
    }
}
