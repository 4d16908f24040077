//! Token trees that know their place in the text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Lifetime,
    /// One character, or `::`.
    Punct,
    Literal,
    /// A doc comment.
    Doc,
    /// Brackets of any sort, with their contents.
    Group,
}

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
    pub children: Vec<Token<'a>>,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// The text, or only the opening bracket of a group.
    pub fn head(&self) -> &'a str {
        match self.kind {
            TokenKind::Group => &self.text[..1],
            _ => self.text,
        }
    }

    /// The value, if this is a string literal.
    pub fn string(&self) -> Option<String> {
        Some(syn::parse_str::<syn::LitStr>(self.text).ok()?.value())
    }
}

/// One token among its siblings.
#[derive(Clone, Copy)]
pub struct Cursor<'t, 'a> {
    pub siblings: &'t [Token<'a>],
    pub index: usize,
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn token(self) -> &'t Token<'a> {
        &self.siblings[self.index]
    }

    pub fn get(self, offset: isize) -> Option<&'t Token<'a>> {
        self.siblings.get(self.index.checked_add_signed(offset)?)
    }

    /// The [head](Token::head) of a neighbour; empty past either end.
    pub fn peek(self, offset: isize) -> &'a str {
        self.get(offset).map_or("", Token::head)
    }

    /// The tokens after this one, up to the next `;`.
    pub fn statement(self) -> &'t [Token<'a>] {
        let rest = &self.siblings[self.index + 1..];
        rest.split(|it| it.text == ";").next().unwrap_or(rest)
    }

    /// The arguments, if this is the name in a macro call.
    pub fn macro_arguments(self) -> Option<&'t Token<'a>> {
        let keyword = matches!(self.peek(0), "if" | "while" | "match" | "return" | "in" | "break");
        let call = self.token().kind == TokenKind::Word && !keyword && self.peek(1) == "!";
        self.get(2).filter(|it| call && it.kind == TokenKind::Group)
    }

    pub fn is_macro_arguments(self) -> bool {
        let name = self.index.checked_sub(2).map(|index| Self { index, ..self });
        name.and_then(Self::macro_arguments).is_some()
    }

    pub fn is_module_body(self) -> bool {
        self.peek(0) == "{" && self.peek(-2) == "mod"
    }

    pub fn is_macro_body(self) -> bool {
        self.token().kind == TokenKind::Group && self.peek(-3) == "macro_rules"
    }

    /// The offset at which an item starts, with its `pub`, if its keyword is `offset` tokens away.
    pub fn item_start(self, offset: isize) -> isize {
        match (self.peek(offset - 2), self.peek(offset - 1)) {
            (_, "pub") => offset - 1,
            ("pub", "(") => offset - 2,
            _ => offset,
        }
    }

    /// The `[...]` of each attribute of the item whose keyword is `offset` tokens away.
    pub fn attributes(self, offset: isize) -> Vec<&'t Token<'a>> {
        let mut at = self.item_start(offset) - 1;
        let mut attributes = Vec::new();
        while let Some(token) = self.get(at) {
            match (self.peek(at - 1), token.head()) {
                _ if token.kind == TokenKind::Doc => at -= 1,
                ("#", "[") => {
                    attributes.push(token);
                    at -= 2;
                }
                _ => break,
            }
        }
        attributes
    }

    /// The attribute called `name` among [those of an item](Self::attributes).
    pub fn attribute(self, offset: isize, name: &str) -> Option<&'t Token<'a>> {
        let mut attributes = self.attributes(offset).into_iter();
        attributes.find(|it| it.children.first().is_some_and(|it| it.text == name))
    }
}

pub fn cursors<'t, 'a>(siblings: &'t [Token<'a>]) -> impl Iterator<Item = Cursor<'t, 'a>> {
    (0..siblings.len()).map(move |index| Cursor { siblings, index })
}

/// How many of the tokens belong to the item that they start with: up to its braces or its `;`.
pub fn item_length(tokens: &[Token]) -> usize {
    tokens.iter().position(|it| matches!(it.head(), ";" | "{")).map_or(tokens.len(), |it| it + 1)
}

/// Visits every token at every depth, in the order of the text.
pub fn walk<'t, 'a>(tokens: &'t [Token<'a>], visit: &mut impl FnMut(Cursor<'t, 'a>)) {
    for cursor in cursors(tokens) {
        visit(cursor);
        walk(&cursor.token().children, visit);
    }
}
