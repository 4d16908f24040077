//! Spells out a constraint on `m_i`, where the layout has the single values `m_1 m_2 m_3`.

use super::names::Names;
use super::terms::TERMS;
use crate::spec::error::Diagnostic;
use crate::spec::syntax::{
    BRACKETED, Constraint, ConstraintKind, Name, Term, TermKind, parse_term,
};

const MAX_CONSTRAINTS: usize = 4000;

/// A letter and the number that replaces it.
type Assignment<'a> = [(&'a str, i128)];

pub fn expand(names: &Names, constraints: &[Constraint]) -> Result<Vec<Constraint>, Diagnostic> {
    let mut expanded = Vec::new();
    for constraint in constraints {
        let (mut letters, mut numbers) = (Vec::new(), Vec::new());
        for name in constraint.names() {
            if let Some((stem, subscript)) = family(names, &name) {
                letters.extend(subscript.names().into_iter().map(|letter| letter.text));
                numbers.extend(members(names, stem).map(|(number, _)| number));
            }
        }
        letters.sort();
        letters.dedup();
        numbers.sort_unstable();
        numbers.dedup();
        let before = expanded.len();
        match &letters[..] {
            _ if !letters.is_empty() && has_whole_list(constraint) => {}
            [] => expanded.push(constraint.clone()),
            [i] => expanded
                .extend(numbers.iter().filter_map(|&at| replaced(names, constraint, &[(i, at)]))),
            [i, j] if numbers.len().pow(2) <= MAX_CONSTRAINTS => {
                let pairs = numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| (a, b)));
                let different = pairs.filter(|(a, b)| a != b);
                expanded.extend(
                    different.filter_map(|(a, b)| replaced(names, constraint, &[(i, a), (j, b)])),
                );
            }
            _ => {}
        }
        if expanded.len() == before || !letters.is_empty() && expanded.len() > MAX_CONSTRAINTS {
            return Err(constraint.origin.span.error(
                "this needs a list, and the layout has single values; write it as in `m[3]`",
            ));
        }
    }
    Ok(expanded)
}

fn has_whole_list(constraint: &Constraint) -> bool {
    let mut found = false;
    if let ConstraintKind::Holds(term) = &constraint.kind {
        term.walk(&mut |term| found |= term.is_structure() || term.is_about_list());
    }
    found
}

/// The `m` and the `i` of an `m_i` that can only mean `m_1`, `m_2` and so on.
fn family<'a>(names: &Names, name: &'a Name) -> Option<(&'a str, Term)> {
    if names.resolve(&name.text, name.span).is_ok() {
        return None;
    }
    let text = &name.text;
    let (stem, subscript) =
        text.split_once('_').or(text.strip_suffix('i').map(|stem| (stem, "i")))?;
    let subscript = parse_term(subscript).ok()?;
    let has_letters = subscript.names().iter().all(|letter| names.is_letter(&letter.text));
    (has_letters && members(names, stem).count() > 1).then_some((stem, subscript))
}

fn members<'a>(names: &'a Names, stem: &'a str) -> impl Iterator<Item = (i128, &'a String)> {
    names.printed.iter().filter_map(move |name| {
        Some((name.strip_prefix(stem)?.trim_start_matches('_').parse().ok()?, name))
    })
}

/// `None` if the layout does not have one of the values.
fn replaced(names: &Names, constraint: &Constraint, letters: &Assignment) -> Option<Constraint> {
    let mut is_complete = true;
    let mut member = |name: &Name| {
        let Some((stem, mut subscript)) = family(names, name) else { return name.text.clone() };
        subscript.edit(&mut |term| replace_letter(term, letters));
        let number = TERMS.constant(&subscript).ok().map(|number| number.digits);
        let found = members(names, stem).find(|&(own, _)| Some(own) == number);
        is_complete &= found.is_some();
        found.map_or(String::new(), |(_, name)| name.clone())
    };
    let mut constraint = constraint.clone();
    let mut terms: Vec<_> = constraint.when.iter_mut().collect();
    match &mut constraint.kind {
        ConstraintKind::Holds(term) => terms.push(term),
        ConstraintKind::Letters(listed, _) | ConstraintKind::OneOf(listed, _) => {
            listed.iter_mut().for_each(|name| name.text = member(name));
        }
    }
    for term in terms {
        term.edit(&mut |term| {
            replace_letter(term, letters);
            if let Some(inside) = term.arguments_of(BRACKETED) {
                term.kind = TermKind::All(inside.to_vec());
            } else if let TermKind::Name(text) = &mut term.kind {
                *text = member(&Name { text: text.clone(), span: term.span });
            }
        });
    }
    is_complete.then_some(constraint)
}

fn replace_letter(term: &mut Term, letters: &Assignment) {
    if let Some(&(_, number)) = letters.iter().find(|(letter, _)| term.as_name() == Some(letter)) {
        *term = Term::integer(number, term.span);
    }
}
