//! Reads what follows `is` or `are`: `p is prime`, `a_i are distinct`, `n is a multiple of k`.

use super::formulas::{between, list_name, negated, one_of, ordered};
use super::lexer::TokenKind;
use super::line::Line;
use super::terms;
use super::tree::{TUPLE, Term, TermKind};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;

const PROPERTIES: &str = "after `is` or `are`, write prime, even, odd, positive, distinct, coprime, \
    increasing, a permutation, a multiple of something, or between two bounds; or else use a \
    formula, such as `connected(u, v)`";

/// Each word, the comparison that it stands for, and whether the sides of that are swapped.
type Comparisons = [(&'static str, (Op, bool))];

/// How 0 compares with the value.
#[rustfmt::skip]
const SIGNS: [(&str, (Op, bool)); 5] = [
    ("positive", (Op::Less, false)), ("negative", (Op::Less, true)),
    ("nonnegative", (Op::AtMost, false)), ("nonpositive", (Op::AtMost, true)),
    ("nonzero", (Op::Unequal, false)),
];
/// How an element compares with the next.
#[rustfmt::skip]
const ORDERS: [(&str, (Op, bool)); 4] = [
    ("increasing", (Op::Less, false)), ("decreasing", (Op::Less, true)),
    ("nondecreasing", (Op::AtMost, false)), ("nonincreasing", (Op::AtMost, true)),
];

/// Reads the `is prime` after some subjects, if it is there.
pub fn read(line: &mut Line, subjects: &[Term]) -> Result<Option<Term>, Diagnostic> {
    if !line.eat_word(&["is", "are"]) {
        return Ok(None);
    }
    let (mut stated, error) = (Vec::new(), line.error(PROPERTIES));
    let mut is_clear = false;
    loop {
        while line.eat_word(&["a", "an", "all", "pairwise", "either", "strictly"]) {}
        if line.eat_word(&["number", "numbers", "integer", "integers"]) {
            is_clear = true;
        } else if line.eat_word(&["not"]) {
            line.eat_word(&["a", "an"]);
            // The opposite of "a and b are different" has several meanings.
            let conditions = property(line, subjects)?.filter(|_| subjects.len() == 1);
            let Some(conditions) = conditions else { return Err(error) };
            stated.push(negated(Term { kind: TermKind::All(conditions), span: subjects[0].span }));
        } else if let Some(conditions) = property(line, subjects)? {
            stated.extend(conditions);
        } else if stated.is_empty() && !is_clear {
            return Err(error);
        } else {
            let span = subjects[0].span;
            let always = Term::binary(Op::Equal, Term::integer(0, span), Term::integer(0, span));
            stated.extend(stated.is_empty().then_some(always));
            return Ok(Some(Term { kind: TermKind::All(stated), span }));
        }
    }
}

/// The conditions that one property stands for. `None` if there is none here.
fn property(line: &mut Line, subjects: &[Term]) -> Result<Option<Vec<Term>>, Diagnostic> {
    let span = subjects[0].span;
    let each = |condition: &dyn Fn(Term) -> Term| subjects.iter().cloned().map(condition).collect();
    let call = |function| each(&|subject| Term::call(function, vec![subject], span));
    let remainder = |divisor: Term, remainder| {
        each(&|subject| {
            let rest = Term::binary(Op::Rem, subject, divisor.clone());
            Term::binary(Op::Equal, rest, Term::integer(remainder, span))
        })
    };
    let within =
        |(low, high): (Term, Term)| each(&|subject| between(&low, &subject, (Op::AtMost, &high)));
    let stated: Vec<Term> = if is_value(line) {
        let mut values = vec![terms::sum(line)?];
        while eat_before_value(line, ",") || eat_before_value(line, "or") {
            values.push(terms::sum(line)?);
        }
        subjects.iter().map(|subject| one_of(subject, &values)).collect::<Result<_, _>>()?
    } else if line.eat_word(&["prime", "primes"]) {
        call("prime")
    } else if let Some((op, is_reversed)) = eat_one_of(line, &SIGNS) {
        each(&|subject| match is_reversed {
            true => Term::binary(op, subject, Term::integer(0, span)),
            false => Term::binary(op, Term::integer(0, span), subject),
        })
    } else if let Some((op, is_reversed)) = eat_order(line) {
        subjects.iter().map(|list| ordered(list, op, is_reversed)).collect::<Result<_, _>>()?
    } else if line.eat_word(&["palindrome"]) {
        let mirrored = |word: &Term| {
            let name = list_name(word)?;
            let letter = |subscript: &str| Term::name(format!("{name}_{subscript}"), span);
            Ok(Term::binary(Op::Equal, letter("i"), letter(&format!("len({name})+1-i"))))
        };
        subjects.iter().map(mirrored).collect::<Result<_, Diagnostic>>()?
    } else if line.eat_word(&["even"]) {
        remainder(Term::integer(2, span), 0)
    } else if line.eat_word(&["odd"]) {
        remainder(Term::integer(2, span), 1)
    } else if line.eat_word(&["divisible", "multiple", "multiples"]) && line.eat_word(&["by", "of"])
    {
        remainder(terms::sum(line)?, 0)
    } else if line.eat_word(&["between"]) {
        let low = terms::sum(line)?;
        line.expect("and")?;
        let bounds = within((low, terms::sum(line)?));
        skip_inclusive(line);
        bounds
    } else if line.eat_word(&["distinct", "different", "unique"]) {
        match subjects {
            [only] => {
                let parts = only.arguments_of(TUPLE).unwrap_or(subjects);
                vec![Term::call("distinct", parts.to_vec(), span)]
            }
            _ => all_different(subjects)?,
        }
    } else if let [a, b] = subjects
        && line.eat_word(&["coprime"])
    {
        let divisor = Term::call("gcd", vec![a.clone(), b.clone()], span);
        vec![Term::binary(Op::Equal, divisor, Term::integer(1, span))]
    } else if line.eat_word(&["permutation", "permutations"]) {
        match line.eat_word(&["of"]).then(|| counted(line)).transpose()? {
            None => call("permutation"),
            Some(bounds) => {
                [call(if bounds.0.is_one() { "permutation" } else { "distinct" }), within(bounds)]
                    .concat()
            }
        }
    } else {
        return Ok(None);
    };
    Ok(Some(stated))
}

/// Takes one of the words, which may have a dash after its `non`.
fn eat_one_of(line: &mut Line, words: &Comparisons) -> Option<(Op, bool)> {
    let length = if line.at_word(&["non"]) { 3 } else { 1 };
    let tokens = line.tokens.get(line.next..line.next + length)?;
    let written: String = tokens.iter().map(|token| token.text).collect();
    let written = written.replace('-', "").to_lowercase();
    let &(_, meaning) = words.iter().find(|(word, _)| *word == written)?;
    line.next += length;
    Some(meaning)
}

/// `sorted`, `non-decreasing`, or `sorted in strictly increasing order`.
fn eat_order(line: &mut Line) -> Option<(Op, bool)> {
    let is_sorted = line.eat_word(&["sorted"]);
    let start = line.next;
    line.eat("in");
    line.eat_word(&["strictly"]);
    let order = eat_one_of(line, &ORDERS);
    match order {
        Some(_) => _ = line.eat_word(&["order"]),
        None => line.next = start,
    }
    order.or(is_sorted.then_some((Op::AtMost, false)))
}

fn is_value(line: &Line) -> bool {
    line.at("-")
        || line
            .peek(0)
            .is_some_and(|it| matches!(it.kind, TokenKind::Number(_) | TokenKind::Quoted(_)))
}

/// Takes the sign in `1, 2 or 3`, unless the value after it starts another comparison.
fn eat_before_value(line: &mut Line, sign: &str) -> bool {
    let start = line.next;
    if line.eat(sign) {
        line.eat("or");
        let value = line.next;
        if is_value(line)
            && terms::sum(line).is_ok()
            && !line.peek(0).is_some_and(|it| it.is_comparison())
        {
            line.next = value;
            return true;
        }
    }
    line.next = start;
    false
}

fn skip_inclusive(line: &mut Line) {
    if let Some(at) = (0..2).find(|&at| line.peek(at).is_some_and(|it| it.is_word(&["inclusive"])))
    {
        let is_bracketed = line.at("(");
        line.next += at + 1;
        _ = is_bracketed && line.eat(")");
    }
}

/// The bounds of `(1, 2, ..., n)`, `1..n` or `the integers from 1 to n`.
fn counted(line: &mut Line) -> Result<(Term, Term), Diagnostic> {
    while line.eat_word(&["the", "integers", "numbers", "from"]) {}
    let close = [("(", ")"), ("{", "}")].into_iter().find(|(open, _)| line.eat(open));
    let low = terms::sum(line)?;
    if !(line.eat("..=") || line.eat("..") || line.eat_word(&["to", "through"])) {
        return Err(line.error("expected the numbers of the permutation, as in `1, 2, ..., n`"));
    }
    let high = terms::sum(line)?;
    close.map_or(Ok(()), |(_, close)| line.expect(close))?;
    Ok((low, high))
}

/// `a, b, c are distinct`.
fn all_different(subjects: &[Term]) -> Result<Vec<Term>, Diagnostic> {
    let span = subjects[0].span;
    let is_element = |name: &str| name.ends_with("_i") || name.ends_with("_j");
    if subjects.len() > 20 || subjects.iter().filter_map(Term::as_name).any(is_element) {
        return Err(span.error(
            "this has several meanings; write `distinct(x, y)` for pairs, `distinct(x); \
             distinct(y)` for each list, or `x != y`",
        ));
    }
    let pairs = (0..subjects.len()).flat_map(|later| (0..later).map(move |at| (at, later)));
    let differ = |(at, later): (usize, usize)| {
        Term::binary(Op::Unequal, subjects[at].clone(), subjects[later].clone())
    };
    Ok(pairs.map(differ).collect())
}
