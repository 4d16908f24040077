//! Prints an input from its values.

use crate::spec::model::{Dimensions, Index, Loop, LoopKind, Model, Node};
use crate::spec::write::Writer;

/// The text of an input, or `None` if its values do not fill the layout.
pub fn print(model: &Model, cells: &[i128]) -> Option<Vec<u8>> {
    let mut printer = Printer {
        model,
        cells: cells.iter(),
        values: vec![0; model.variables.len()],
        writer: Writer::default(),
    };
    printer.nodes(&model.layout)?;
    printer.cells.next().is_none().then_some(printer.writer.text)
}

struct Printer<'a> {
    model: &'a Model,
    cells: std::slice::Iter<'a, i128>,
    values: Vec<i128>,
    writer: Writer,
}

impl Printer<'_> {
    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Value(var) => {
                    self.values[*var] = *self.cells.next()?;
                    self.writer.value(&self.model.variables[*var], self.values[*var]);
                }
                Node::Literal(word, _) => self.writer.literal(word),
                Node::Loop(id) => self.list(&self.model.loops[*id])?,
                Node::Line { choice, forms, .. } => {
                    let form = if choice.is_some() { *self.cells.next()? } else { 0 };
                    self.nodes(forms.get(form as usize)?)?;
                    self.writer.end_line();
                }
            }
        }
        Some(())
    }

    fn list(&mut self, list: &Loop) -> Option<()> {
        let Dimensions { rows, count } = list.dimensions(|size| size.value(&self.values));
        for _ in 0..rows {
            if list.kind == LoopKind::Word && count > 0 {
                self.writer.begin_token();
            }
            for at in 0..count {
                if let Some(Index { var: index, first }) = &list.index {
                    self.values[*index] = first.value(&self.values) + at as i128;
                }
                self.nodes(&list.body)?;
            }
            if list.rows.is_some() {
                self.writer.end_line();
            }
        }
        Some(())
    }
}
