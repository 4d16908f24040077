//! Splits a line of a spec into tokens, in plain, Unicode or LaTeX spelling.

use super::char_class::{self, prefix};
use super::latex;
use super::numbers::{Decimal, SUPERSCRIPTS, decimal, digits, superscript};
use crate::spec::error::{Diagnostic, Span};

const MAX_TOKENS: usize = 200;

/// Each spelling and the symbol it stands for. A spelling comes before its prefixes.
#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("...", "..."), ("…", "..."), ("⋯", "..."), ("⋮", "..."),
    ("\\ldots", "..."), ("\\cdots", "..."), ("\\dotsc", "..."), ("\\dotsb", "..."), ("\\dots", "..."), ("\\vdots", "..."),
    ("..=", "..="), ("..", ".."),
    ("=>", "=>"), ("⇒", "=>"), ("⟹", "=>"), ("\\implies", "=>"), ("\\Rightarrow", "=>"),
    ("<=", "<="), ("≤", "<="), ("⩽", "<="), ("≦", "<="), ("\\leqq", "<="), ("\\leqslant", "<="), ("\\leq", "<="), ("\\le", "<="),
    (">=", ">="), ("≥", ">="), ("⩾", ">="), ("≧", ">="), ("\\geqq", ">="), ("\\geqslant", ">="), ("\\geq", ">="), ("\\ge", ">="),
    ("¬", "!"), ("\\lnot", "!"), ("\\neg", "!"), ("∉", "∉"), ("\\notin", "∉"), ("\\not\\in", "∉"),
    ("!=", "!="), ("≠", "!="), ("=\u{338}", "!="), ("\\neq", "!="), ("\\ne", "!="),
    ("\\not=", "!="), ("\\not =", "!="), ("\\not{=}", "!="), ("!", "!"),
    ("==", "=="), ("=", "=="), ("<", "<"), ("\\lt", "<"), (">", ">"), ("\\gt", ">"),
    ("**", "^"), ("^", "^"), ("*", "*"), ("×", "*"), ("·", "*"), ("⋅", "*"), ("∗", "*"),
    ("\\cdot", "*"), ("\\times", "*"), ("∑", "∑"), ("Σ", "∑"), ("\\sum", "∑"),
    ("+", "+"), ("-", "-"), ("−", "-"), ("–", "-"), ("/", "/"), ("%", "%"),
    ("\\bmod", "%"), ("&&", "and"), ("∧", "and"), ("\\land", "and"), ("\\wedge", "and"),
    ("∨", "or"), ("\\lor", "or"), ("\\vee", "or"), ("∀", "∀"), ("\\forall", "∀"),
    ("|", "|"), ("∣", "|"), ("\\mid", "|"), ("\\lvert", "|"), ("\\rvert", "|"), ("\\vert", "|"), ("∈", "in"), ("\\in", "in"),
    ("⌊", "⌊"), ("\\lfloor", "⌊"), ("⌋", "⌋"), ("\\rfloor", "⌋"), ("⌈", "⌈"), ("\\lceil", "⌈"), ("⌉", "⌉"), ("\\rceil", "⌉"),
    ("≡", "≡"), ("\\equiv", "≡"), ("\\lbrace", "{"), ("\\rbrace", "}"),
    ("(", "("), (")", ")"), ("[", "["), ("]", "]"), ("\\{", "{"), ("\\}", "}"), ("{", "{"), ("}", "}"),
    (",", ","), (";", ";"), (":", ":"), ("，", ","), ("（", "("), ("）", ")"), ("＜", "<"), ("＞", ">"),
];
const KEYWORDS: [&str; 5] = ["repeat", "where", "in", "and", "or"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Number(Decimal),
    Name(String),
    Quoted(String),
    /// The characters of `[a-z]`, in the order written.
    Class(Vec<u8>),
    Symbol(&'static str),
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub span: Span,
    pub text: &'a str,
    /// Its byte offset in the line.
    pub start: usize,
}

impl Token<'_> {
    pub fn is(&self, symbol: &str) -> bool {
        matches!(self.kind, TokenKind::Symbol(own) if own == symbol)
    }

    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            TokenKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Whether it is one of these English words, which can also be names.
    pub fn is_word(&self, words: &[&str]) -> bool {
        self.name().is_some_and(|name| words.iter().any(|word| word.eq_ignore_ascii_case(name)))
    }

    pub fn is_comparison(&self) -> bool {
        ["<", "<=", ">", ">=", "==", "!="].iter().any(|symbol| self.is(symbol))
    }
}

/// The part of a spec that a line is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Layout,
    Constraints,
}

/// In a constraint, though not in the layout, `200 000` and `200,000` are one number.
pub fn tokens(line: &str, number: usize, section: Section) -> Result<Vec<Token<'_>>, Diagnostic> {
    let is_constraint = section == Section::Constraints;
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = line;
    let mut open_lists = 0;
    let mut markup = latex::Markup::default();
    loop {
        rest = markup.skip(rest);
        let is_full_stop = is_constraint && rest.strip_prefix('.').is_some_and(latex::is_blank);
        if rest.is_empty() || rest.starts_with('#') || is_full_stop {
            return Ok(tokens);
        }
        let start = line.len() - rest.len();
        let span = Span { line: number, column: line[..start].chars().count() + 1 };
        if tokens.len() >= MAX_TOKENS {
            return Err(
                span.error(format!("a line may have at most {MAX_TOKENS} tokens; split it"))
            );
        }
        let previous = tokens.last();
        let is_after_in = previous.is_some_and(|token| token.is("in") || token.is("∉"));
        let is_interval = is_after_in && char_class::starts_interval(rest);
        let scanned = if rest.starts_with('[') && is_constraint && is_after_in && !is_interval {
            char_class::scan(rest).map(|(letters, length)| (TokenKind::Class(letters), length))
        } else if rest.starts_with(|c: char| c.is_ascii_digit()) {
            let separators: &[&str] = match (is_constraint, open_lists) {
                (false, _) => &[],
                (true, 0) => &["\\,", "{,}", " ", "\u{a0}", "\u{2009}", "\u{202f}", ","],
                (true, _) => &["\\,", "{,}", " ", "\u{a0}", "\u{2009}", "\u{202f}"],
            };
            decimal(rest, separators).and_then(|(number, length)| {
                let ambiguity = ambiguous_comma(previous, rest.split_at(length), open_lists > 0);
                ambiguity
                    .map_or(Ok((TokenKind::Number(number), length)), |message| Err(message.into()))
            })
        } else if rest.starts_with(|c| SUPERSCRIPTS.contains(c)) {
            tokens.push(Token { kind: TokenKind::Symbol("^"), span, text: "", start });
            let (exponent, length) = superscript(rest);
            Ok((TokenKind::Number(exponent), length))
        } else {
            word_or_symbol(rest)
        };
        let (kind, length) = scanned.map_err(|message| span.error(message))?;
        let is_call =
            || tokens.last().is_some_and(|token| matches!(token.kind, TokenKind::Name(_)));
        match kind {
            TokenKind::Symbol("(") if open_lists > 0 || is_call() => open_lists += 1,
            TokenKind::Symbol("{") => open_lists += 1,
            TokenKind::Symbol("[") if is_interval || open_lists > 0 => open_lists += 1,
            TokenKind::Symbol(")" | "}" | "]") if open_lists > 0 => open_lists -= 1,
            _ => {}
        }
        tokens.push(Token { kind, span, text: &rest[..length], start });
        rest = &rest[length..];
    }
}

/// A token and its length in bytes.
type Scanned = Result<(TokenKind, usize), String>;

/// A comma may stand between thousands, between constraints, between members or before decimals.
fn ambiguous_comma(
    previous: Option<&Token>,
    (number, after): (&str, &str),
    is_in_list: bool,
) -> Option<&'static str> {
    let is_comparison = matches!(
        word_or_symbol(after.trim_start()),
        Ok((TokenKind::Symbol("<" | "<=" | ">" | ">="), _))
    );
    let starts_constraint =
        |token: &Token| [",", ";", "(", "-", "and", "or"].iter().any(|symbol| token.is(symbol));
    let could_be_two = !number.contains(['\\', '{'])
        && number.split(',').skip(1).any(|group| !group.starts_with('0'));
    if number.starts_with("0,") {
        Some("write decimals with a point, as in `0.001`, and a space after a comma")
    } else if is_in_list && number.starts_with('0') && digits(number).len() > 1 {
        Some("a number here has no leading zero, and no commas between its thousands")
    } else if could_be_two && is_comparison && !previous.is_none_or(starts_constraint) {
        Some("this could be one number or two; remove the comma, or put a space after it")
    } else {
        None
    }
}

fn word_or_symbol(text: &str) -> Scanned {
    if let Some((spelling, symbol)) =
        SYMBOLS.iter().find(|(spelling, _)| text.starts_with(spelling))
    {
        return Ok((TokenKind::Symbol(symbol), spelling.len()));
    }
    if let Some((word, length)) = latex::typewriter_word(text) {
        return Ok((TokenKind::Quoted(word.to_owned()), length));
    }
    let first = text.chars().next().unwrap_or_default();
    if matches!(first, '"' | '\'' | '`') {
        let (word, _) = text[1..].split_once(first).ok_or("this quote is never closed")?;
        return Ok((TokenKind::Quoted(word.to_owned()), word.len() + 2));
    }
    // `\min` and `\ell` are names, as `min` and `ell` are.
    let (styled, rest) =
        latex::styled_word(text).unwrap_or(("", &text[usize::from(first == '\\')..]));
    let length =
        if styled.is_empty() || rest.starts_with(['_', '\'']) { name_length(rest) } else { 0 };
    let name = styled.to_owned() + &rest[..length];
    if name.is_empty() {
        return Err(format!(
            "unexpected `{first}`; if the input has it as a word, write \"{first}\""
        ));
    }
    let kind = match KEYWORDS.iter().find(|keyword| **keyword == name) {
        Some(keyword) => TokenKind::Symbol(keyword),
        None => TokenKind::Name(plain_name(&name)),
    };
    Ok((kind, text.len() - rest.len() + length))
}

/// With its subscript and its primes, as in `x'_{i+1}`.
fn name_length(text: &str) -> usize {
    let is_inside = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
    let mut length = prefix(text, is_inside).len();
    if KEYWORDS.contains(&&text[..length]) {
        return length;
    }
    let primes = |at: usize| prefix(&text[at..], |c| c == '\'' || c == '′').len();
    if primes(length) > 0 {
        length += primes(length);
        if text[length..].starts_with('_') {
            length += prefix(&text[length..], is_inside).len();
        }
    }
    if text[..length].ends_with('_') {
        length += latex::group_length(&text[length..]);
    }
    length + primes(length)
}

/// `x_{i}'` and `x'_i` are the same name.
fn plain_name(written: &str) -> String {
    let name = written.replace(['{', '}', ' '], "").replace('′', "'");
    let unprimed = name.trim_end_matches('\'');
    match unprimed.split_once('_') {
        Some((stem, subscript)) => format!("{stem}{}_{subscript}", &name[unprimed.len()..]),
        None => name,
    }
}
