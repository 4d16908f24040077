//! Finds out from the constraints which names are text, words of a set, reals and long numbers.
//! The rest are integers.

use std::collections::{HashMap, HashSet};

use super::names::{Names, bare_names};
use super::terms::TERMS;
use super::{long_numbers, reals};
use crate::spec::error::{Diagnostic, Origin};
use crate::spec::expr::Op;
use crate::spec::model::{Format, Words};
use crate::spec::syntax::{AMONG, Constraint, ConstraintKind, Decimal, Term, TermKind};

#[derive(Default)]
pub struct ValueTypes {
    pub alphabets: HashMap<String, Alphabet>,
    /// The decimal places of each real.
    pub places: HashMap<String, u32>,
    /// The numbers that can pass 128 bits. They have the digits as their alphabet.
    pub long_numbers: HashSet<String>,
    pub words: HashMap<String, Words>,
    pub formats: HashMap<String, Format>,
}

/// The characters of a text, in the order written.
#[derive(Clone)]
pub struct Alphabet {
    pub letters: Vec<u8>,
    pub origin: Origin,
    /// Whether a class has been given for all its positions, and not only for some.
    is_complete: bool,
}

impl ValueTypes {
    pub fn collect(names: &Names, constraints: &[Constraint]) -> Result<Self, Diagnostic> {
        let mut types = Self::default();
        for constraint @ Constraint { kind, origin, .. } in constraints {
            match kind {
                ConstraintKind::Holds(term) => {
                    reals::note(&mut types.places, names, term);
                    types.note_long_numbers(names, term, origin);
                }
                ConstraintKind::OneOf(..) => {}
                ConstraintKind::Letters(_, letters) => {
                    types.note_letters(names, constraint, letters)?
                }
            }
        }
        for constraint in constraints {
            match &constraint.kind {
                ConstraintKind::Holds(term) => {
                    for condition in term.joined_by(Op::And) {
                        types.note_alternatives(names, condition)?;
                        types.note_format(names, constraint, condition)?;
                    }
                }
                ConstraintKind::OneOf(listed, members) => {
                    for name in listed {
                        types.note_words(
                            names,
                            &Term::name(&name.text, name.span),
                            members.iter(),
                        )?;
                    }
                }
                ConstraintKind::Letters(..) => {}
            }
        }
        for constraint in constraints {
            if let ConstraintKind::Holds(term) = &constraint.kind {
                for condition in term.joined_by(Op::And) {
                    types.note_among(names, condition);
                }
            }
        }
        Ok(types)
    }

    /// A text has the characters of all the classes for its positions.
    fn note_letters(
        &mut self,
        names: &Names,
        constraint: &Constraint,
        letters: &[u8],
    ) -> Result<(), Diagnostic> {
        for text in constraint.names() {
            let reference = names.resolve(&text.text, text.span)?;
            let is_complete = constraint.when.is_empty() && names.is_generic(reference.subscript);
            for name in reference.names.into_iter().collect::<HashSet<_>>() {
                let origin = constraint.origin.clone();
                let empty = Alphabet { letters: Vec::new(), origin, is_complete: false };
                let alphabet = self.alphabets.entry(name).or_insert(empty);
                if alphabet.is_complete && is_complete {
                    return Err(text
                        .span
                        .error(format!("the characters of `{}` are already given", text.text)));
                }
                alphabet.letters.extend(letters);
                alphabet.is_complete |= is_complete;
            }
        }
        Ok(())
    }

    /// A name is a long number if a chain puts it below a bound of more than 128 bits.
    fn note_long_numbers(&mut self, names: &Names, term: &Term, origin: &Origin) {
        let comparisons = term.joined_by(Op::And);
        for comparison in comparisons.iter().rev().chain(&comparisons) {
            if let TermKind::Binary(Op::Less | Op::AtMost, sides) = &comparison.kind
                && sides.0.as_name().is_some()
                && (long_numbers::is_long(TERMS, &sides.1)
                    || bare_names(names, &sides.1)
                        .iter()
                        .any(|name| self.long_numbers.contains(name)))
            {
                for name in bare_names(names, &sides.0) {
                    let letters = b"0123456789".to_vec();
                    let digits = Alphabet { letters, origin: origin.clone(), is_complete: true };
                    self.alphabets.insert(name.clone(), digits);
                    self.long_numbers.insert(name);
                }
            }
        }
    }

    /// `0 <= a <= 9 or a == "none"`: alternatives that are all about one name.
    fn note_alternatives(&mut self, names: &Names, condition: &Term) -> Result<(), Diagnostic> {
        let alternatives = condition.joined_by(Op::Or);
        let sides = |alternative: &Term| -> Vec<[Term; 2]> {
            let comparisons = alternative.joined_by(Op::And).into_iter();
            let sides = comparisons.filter_map(|comparison| match &comparison.kind {
                TermKind::Binary(Op::Equal | Op::Less | Op::AtMost, sides) => {
                    Some((**sides).clone())
                }
                _ => None,
            });
            sides.flat_map(|(a, b)| [[a.clone(), b.clone()], [b, a]]).collect()
        };
        let all: Vec<_> = alternatives.iter().map(|alternative| sides(alternative)).collect();
        let quoted =
            all.iter().flatten().find(|[_, other]| matches!(other.kind, TermKind::Quoted(_)));
        let Some([name, _]) = quoted.filter(|_| all.len() > 1) else { return Ok(()) };
        let is_own = |[own, _]: &&[Term; 2]| own.as_name() == name.as_name();
        if all.iter().all(|sides| sides.iter().any(|sides| is_own(&sides))) {
            self.note_words(
                names,
                name,
                all.iter().flatten().filter(is_own).map(|[_, other]| other),
            )?;
        }
        Ok(())
    }

    /// `values` are the words that a name can be, and the numbers that bound it otherwise.
    fn note_words<'a>(
        &mut self,
        names: &Names,
        name: &Term,
        values: impl Iterator<Item = &'a Term>,
    ) -> Result<(), Diagnostic> {
        let (mut list, mut numbers) = (Vec::new(), Vec::new());
        for value in values {
            match &value.kind {
                TermKind::Quoted(word) if word.is_empty() || word.contains(char::is_whitespace) => {
                    return Err(value.span.error("quotes hold one word, with no spaces"));
                }
                TermKind::Quoted(word) => list.push(word.clone()),
                _ => numbers.push(value),
            }
        }
        list.sort();
        list.dedup();
        for own in bare_names(names, name) {
            if list.is_empty() || self.is_text(&own) || self.words.contains_key(&own) {
                continue;
            }
            let places = self.places.get(&own).copied().unwrap_or(0);
            let scaled = |term: &&Term| TERMS.constant(term).ok()?.shifted(places.into());
            let least = numbers.iter().filter_map(scaled).map(|number| number.digits).min();
            if least.is_none() && !numbers.is_empty() {
                return Err(name.span.error(
                    "a value that is a number or a word needs a constant lower bound, as in \
                     `0 <= a <= n or a == \"none\"`",
                ));
            }
            let first = least.map_or(0, |least| least.saturating_sub(list.len() as i128));
            self.words
                .insert(own, Words { list: list.clone(), first, has_numbers: least.is_some() });
        }
        Ok(())
    }

    /// In `b in a`, `b` is of the same kind as `a`, unless it has a kind of its own.
    fn note_among(&mut self, names: &Names, condition: &Term) {
        let Some([value, list]) = condition.arguments_of(AMONG) else { return };
        let Some(list) = bare_names(names, list).pop() else { return };
        for name in bare_names(names, value) {
            if let Some(alphabet) = self.alphabets.get(&list).cloned() {
                self.alphabets.entry(name.clone()).or_insert(alphabet);
            }
            if let Some(&places) = self.places.get(&list) {
                self.places.entry(name.clone()).or_insert(places);
            }
            if self.long_numbers.contains(&list) {
                self.long_numbers.insert(name);
            }
        }
    }

    /// `padded(h, m, 2)` or `signed(x)`.
    fn note_format(
        &mut self,
        names: &Names,
        constraint: &Constraint,
        term: &Term,
    ) -> Result<(), Diagnostic> {
        let error = || {
            term.span.error(
                "write `padded(h, 2)` for at least two digits, or `signed(x)` for a `+`, with \
                 numbers of the layout, and with no condition",
            )
        };
        let (numbers, digits) = match (term.arguments_of("signed"), term.arguments_of("padded")) {
            (Some(numbers), _) => (numbers, None),
            (_, Some([numbers @ .., digits])) => match TERMS.constant(digits) {
                Ok(Decimal { digits: digits @ 1..=38, places: 0 }) => (numbers, Some(digits as u8)),
                _ => return Err(error()),
            },
            _ => return Ok(()),
        };
        if numbers.is_empty() || !constraint.when.is_empty() {
            return Err(error());
        }
        for number in numbers {
            let reference = names.resolve(number.as_name().ok_or_else(error)?, number.span)?;
            for name in reference.names {
                if self.is_text(&name) || !names.is_generic(reference.subscript) {
                    return Err(error());
                }
                let format = self.formats.entry(name).or_default();
                format.has_sign |= digits.is_none();
                format.digits = digits.unwrap_or(format.digits);
            }
        }
        Ok(())
    }

    pub fn has_spaces(&self, name: &str) -> bool {
        self.alphabets.get(name).is_some_and(|alphabet| alphabet.letters.contains(&b' '))
    }

    pub fn is_text(&self, name: &str) -> bool {
        self.alphabets.contains_key(name)
    }

    pub fn is_word(&self, name: &str) -> bool {
        self.is_text(name) && !self.long_numbers.contains(name)
    }
}
