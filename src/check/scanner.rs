//! Splits a stream into tokens and the whitespace that matters, through a fixed buffer.

use std::io::{self, Read};
use std::ops::Range;

use crate::model::Spacing;

/// A longer token comes in pieces of this size. No number is that long.
pub const PIECE: usize = 4096;
const BUFFER: usize = 16 * PIECE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Token,
    /// One byte of whitespace, under exact spacing.
    Space,
    LineEnd,
    End,
}

/// Its text is in the scanner's buffer until the scanner moves on.
#[derive(Clone)]
pub struct Item {
    pub kind: ItemKind,
    span: Range<usize>,
    /// A later piece of a long token.
    pub resumed: bool,
}

/// An item that has left the buffer.
#[derive(Debug)]
pub struct OwnedItem {
    pub kind: ItemKind,
    pub text: Vec<u8>,
    pub resumed: bool,
    pub offset: u64,
}

pub struct Scanner {
    reader: Box<dyn Read + Send>,
    spacing: Spacing,
    buffer: Vec<u8>,
    at: usize,
    /// The offset in the stream of the buffer's first byte.
    base: u64,
    exhausted: bool,
    inside_token: bool,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl Scanner {
    pub fn new(reader: Box<dyn Read + Send>, base: u64, spacing: Spacing) -> Self {
        Self {
            reader,
            spacing,
            buffer: Vec::new(),
            at: 0,
            base,
            exhausted: false,
            inside_token: false,
        }
    }

    #[inline]
    pub fn next(&mut self) -> io::Result<Item> {
        let resumed = std::mem::take(&mut self.inside_token);
        let mut spaced = false;
        loop {
            if self.buffer.len() - self.at <= PIECE && !self.exhausted {
                self.refill()?;
            }
            let start = self.at;
            let item = |kind, end| Item { kind, span: start..end, resumed: false };
            let Some(&byte) = self.buffer.get(start) else { return Ok(item(ItemKind::End, start)) };
            if !is_space(byte) {
                let room = &self.buffer[start..self.buffer.len().min(start + PIECE)];
                let length = room.iter().position(|&byte| is_space(byte)).unwrap_or(room.len());
                self.at += length;
                self.inside_token = length == PIECE;
                return Ok(Item { resumed: resumed && !spaced, ..item(ItemKind::Token, self.at) });
            }
            self.at += 1;
            match (self.spacing, byte) {
                (Spacing::Lines | Spacing::Exact, b'\n') => {
                    return Ok(item(ItemKind::LineEnd, start));
                }
                (Spacing::Exact, _) => return Ok(item(ItemKind::Space, self.at)),
                _ => spaced = true,
            }
        }
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.at);
        self.base += std::mem::take(&mut self.at) as u64;
        let room = BUFFER - self.buffer.len();
        self.exhausted = (&mut self.reader).take(room as u64).read_to_end(&mut self.buffer)? < room;
        Ok(())
    }

    pub fn text(&self, item: &Item) -> &[u8] {
        &self.buffer[item.span.clone()]
    }

    /// The text of a token that is all there, and so might be a number.
    pub fn whole_token(&self, item: &Item) -> Option<&[u8]> {
        (item.kind == ItemKind::Token && !item.resumed && item.span.len() < PIECE)
            .then(|| self.text(item))
    }

    pub fn owned(&self, item: &Item) -> OwnedItem {
        let offset = self.base + item.span.start as u64;
        OwnedItem { kind: item.kind, text: self.text(item).to_vec(), resumed: item.resumed, offset }
    }

    /// Moves both past the whole tokens that are byte for byte the same in their buffers.
    #[inline]
    pub fn skip_agreement(&mut self, other: &mut Self) {
        const STRIDE: usize = 32;
        let (ours, theirs) = (&self.buffer[self.at..], &other.buffer[other.at..]);
        let strides = ours.as_chunks::<STRIDE>().0.iter().zip(theirs.as_chunks::<STRIDE>().0);
        let same = strides.take_while(|(a, b)| a == b).count() * STRIDE;
        if let Some(space) = ours[..same].iter().rposition(|&byte| is_space(byte)) {
            self.at += space;
            other.at += space;
        }
    }
}
