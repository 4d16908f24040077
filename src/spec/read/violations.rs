//! Words what is wrong with an input.

use super::Reader;
use super::cursor::NumberError;
use crate::spec::error::{RawViolation, Span, excerpt};
use crate::spec::expr::{Var, members};
use crate::spec::model::{Node, Origin, Rule};
use crate::spec::write::show;

#[cold]
pub fn breaks(origin: &Origin, what: &str, offset: usize) -> Box<RawViolation> {
    Box::new(RawViolation {
        offset,
        message: format!("{what}, which breaks `{}`", origin.text),
        span: origin.span,
    })
}

impl Reader<'_> {
    /// A flaw at the next token.
    #[cold]
    pub(super) fn violation(&self, message: String, span: Span) -> Box<RawViolation> {
        Box::new(RawViolation { offset: self.cursor.offset, message, span })
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str, span: Span) -> Box<RawViolation> {
        let found = match self.cursor.peek() {
            [] if self.cursor.lines_left() == 0 => "the end of the input".to_owned(),
            [] => "the end of the line".to_owned(),
            token => excerpt(token),
        };
        self.violation(format!("expected {what}, found {found}"), span)
    }

    pub(super) fn trailing_lines(&mut self) -> Box<RawViolation> {
        self.cursor.offset +=
            self.cursor.rest().len() - self.cursor.rest().trim_ascii_start().len();
        let span = match self.model.layout.last() {
            Some(Node::Loop(id)) => self.model.loops[*id].span,
            Some(Node::Line { span, .. }) => *span,
            _ => Span { line: 1, column: 1 },
        };
        self.expected("the end of the input", span)
    }

    pub(super) fn unknown_form(&mut self, forms: &[Vec<Node>], span: Span) -> Box<RawViolation> {
        let mut starts = Vec::new();
        for form in forms {
            if let Node::Literal(word, _) = &form[0] {
                starts.push(format!("`{word}`"));
            }
        }
        starts.dedup();
        self.expected(&starts.join(" or "), span)
    }

    #[cold]
    pub(super) fn malformed(
        &mut self,
        var: Var,
        malformed: NumberError,
        start: usize,
    ) -> Box<RawViolation> {
        let variable = &self.model.variables[var];
        let what = match malformed {
            NumberError::NotANumber if variable.places == 0 => "an integer".to_owned(),
            NumberError::NotANumber => "a number".to_owned(),
            NumberError::LeadingZero => "a number with no leading zero".to_owned(),
            NumberError::TooManyPlaces => format!("at most {} decimal places", variable.places),
            NumberError::TooLarge => "a number of at most 128 bits".to_owned(),
        };
        self.cursor.offset = start;
        self.expected(&format!("{what} for `{}`", variable.name), variable.span)
    }

    #[cold]
    pub(super) fn out_of_bounds(&mut self, var: Var) -> Box<RawViolation> {
        let variable = &self.model.variables[var];
        let is_broken =
            |rule: &&Rule| rule.holds.vars() == 1 << var && rule.holds.value(&self.values) == 0;
        match (self.model.stated_rules().find(is_broken), &variable.set) {
            (Some(rule), _) => self.broken(rule, var),
            (None, Some(set)) => breaks(&set.origin, &self.described(var), self.offsets[var]),
            (None, None) => self.malformed(var, NumberError::TooLarge, self.offsets[var]),
        }
    }

    #[cold]
    pub(super) fn broken(&self, rule: &Rule, at: Var) -> Box<RawViolation> {
        let values: Vec<_> = members(rule.holds.vars()).map(|var| self.described(var)).collect();
        breaks(&rule.origin, &values.join(" and "), self.offsets[at])
    }

    fn described(&self, var: Var) -> String {
        let variable = &self.model.variables[var];
        format!("{} = {}", variable.name, show(variable, self.values[var]))
    }
}
