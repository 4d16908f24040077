//! Compiles comparisons of whole words: text, the words of a set, and numbers past 128 bits.

use super::builder::ModelBuilder;
use super::values::Compiler;
use super::{copies, long_numbers, mentions, rules};
use crate::spec::error::{Diagnostic, Origin, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Model, Role, SummaryKind, Variable, Word};
use crate::spec::range::Range;
use crate::spec::syntax::{Term, TermKind};
use crate::spec::var_set::Var;

/// `None` if the comparison is one of numbers or of single letters.
pub fn comparison(
    terms: Compiler,
    builder: &mut ModelBuilder,
    op: Op,
    left: &Term,
    right: &Term,
) -> Result<Option<Expr>, Diagnostic> {
    let mut vars = [None, None];
    for (var, side) in vars.iter_mut().zip([left, right]) {
        if let Some(name) =
            side.as_name().filter(|name| !builder.context.letters.contains_key(*name))
        {
            *var = Some(builder.variable(name, side.span)?);
        }
    }
    // The later word is compared with the earlier one.
    let position = |var: Option<Var>| var.map(|var| builder.model.variables[var].position);
    let is_turned = position(vars[1]) > position(vars[0]);
    let ((Some(var), own), (other_var, other)) = (match is_turned {
        true => ((vars[1], right), (vars[0], left)),
        false => ((vars[0], left), (vars[1], right)),
    }) else {
        return Ok(None);
    };
    let compared = |op, own: Expr, other: Expr| {
        if is_turned { other.with(op, own) } else { own.with(op, other) }
    };
    let model = &builder.model;
    if let Some(words) = &model.original(var).words {
        let other = match (&other.kind, other_var) {
            (TermKind::Quoted(word), _) => {
                Expr::Const(words.code(word.as_bytes()).ok_or_else(|| {
                    other.span.error(format!(
                        "`{}` can only be {}",
                        builder.name(var),
                        words.list.join(", ")
                    ))
                })?)
            }
            (_, Some(other))
                if !words.has_numbers && model.original(other).words.as_ref() == Some(words) =>
            {
                Expr::Var(other)
            }
            _ => return Ok(None),
        };
        return Ok(Some(compared(op, Expr::Var(var), other)));
    }
    let is_whole = |var: Var, term: &Term| {
        let mention = mentions::mention(builder, term.as_name().unwrap_or_default(), term.span);
        model.variables[var].role == Role::Letter
            && mention.is_ok_and(|it| mentions::is_whole_word(model, &it))
    };
    let is_numeric = model.variables[var].is_long_number;
    let (op, word) = match (&other.kind, other_var) {
        _ if !is_whole(var, own) => return Ok(None),
        (_, Some(earlier))
            if is_whole(earlier, other)
                && model.variables[earlier].is_long_number == is_numeric =>
        {
            let [own, its] = [var, earlier].map(|var| &model.variables[var]);
            let is_absent = its.forms.is_some_and(|forms| {
                forms.count() > 1 || !own.forms.is_some_and(|it| it.overlaps(forms))
            });
            if !own.scope.starts_with(&its.scope[..its.scope.len() - 1]) || is_absent {
                return Err(left.span.error(
                    "these words are not in the same repetition; compare them in a `validator.*`",
                ));
            }
            builder.model.variables[earlier].kept = true;
            (op, Word::Earlier(earlier))
        }
        (TermKind::Quoted(word), _) if word.len() > 1 && !is_numeric => {
            (op, Word::Fixed(word.bytes().map(i128::from).collect()))
        }
        _ if is_numeric => {
            // Below `10^k` there is one digit fewer, which the solver can only see from `<=`.
            let change = if op != Op::Less {
                0
            } else if is_turned {
                1
            } else {
                -1
            };
            let letters = long_numbers::letters(terms, other, change);
            let letters = letters.ok_or_else(|| long_arithmetic(builder.name(var), other.span))?;
            (if op == Op::Less { Op::AtMost } else { op }, Word::Fixed(letters))
        }
        _ => return Ok(None),
    };
    let name = format!("the order of {}", builder.name(var));
    let order = copies::summary(
        builder,
        var,
        SummaryKind::Order { other: word, is_numeric },
        &name,
        own.span,
    )?;
    let variable = &mut builder.model.variables[order];
    (variable.copy_of, variable.range) = (None, Range::new(-1, 1));
    Ok(Some(compared(op, Expr::Var(order), Expr::Const(0))))
}

pub fn long_arithmetic(name: &str, span: Span) -> Diagnostic {
    span.error(format!(
        "`{name}` can pass 128 bits, so it can only be compared with another such number, or with a \
         constant that is not negative; check the rest in a `validator.*`"
    ))
}

/// Where a value can be a number or a word, the word is not equal to, above or below any number.
pub fn only_for_numbers(model: &Model, op: Op, comparison: Expr) -> Expr {
    comparison.vars().iter().fold(comparison, |holds, var| {
        let Some(words) = &model.original(var).words else { return holds };
        let is_number = Expr::Const(words.codes().high).with(Op::Less, Expr::Var(var));
        if op == Op::Unequal { holds.given(&[is_number]) } else { is_number.with(Op::And, holds) }
    })
}

/// A long number does not start with a zero, and a text does not start or end with a space.
pub fn state_rules_of_ends(builder: &mut ModelBuilder) -> Result<(), Diagnostic> {
    let has_rule =
        |it: &Variable| it.role == Role::Letter && (it.is_long_number || it.format.has_spaces);
    for var in builder.model.select(has_rule).iter() {
        let variable = &builder.model.variables[var];
        let (span, is_number) = (variable.span, variable.is_long_number);
        let Some(id) = variable.innermost() else { continue };
        let position = copies::current_position(builder, id)?;
        let last = builder.model.loops[id].length().with(Op::Sub, 1);
        let is_first = position.clone().with(Op::Equal, 0);
        let is_not = |letter: u8| Expr::Var(var).with(Op::Unequal, i128::from(letter));
        let (holds, text) = if is_number {
            let has_more = Expr::Const(0).with(Op::Less, last);
            (is_not(b'0').given(&[has_more, is_first]), "a number has no leading zero")
        } else {
            let is_at_end = is_first.with(Op::Or, position.with(Op::Equal, last));
            (is_not(b' ').given(&[is_at_end]), "a text has no space at its ends")
        };
        rules::state(builder, holds, &Origin { span, text: text.into() })?;
    }
    Ok(())
}

/// The conditions under which each `(` of a word has its own `)` after it.
pub fn balanced(builder: &ModelBuilder, word: &Term) -> Result<[Term; 2], Diagnostic> {
    let span = word.span;
    let var = word.as_name().map(|name| builder.variable(name, span)).transpose()?;
    let letters = var.and_then(|var| builder.model.variables[var].set.as_ref());
    if letters.is_none_or(|set| set.values != [b'('.into(), b')'.into()]) {
        return Err(span.error("`balanced` takes a word of round brackets; add `s in [()]`"));
    }
    let is = |bracket: &str| {
        Term::binary(Op::Equal, word.clone(), Term { kind: TermKind::Quoted(bracket.into()), span })
    };
    let call = |function, argument| Term::call(function, vec![argument], span);
    let before = |bracket| call("count_before", is(bracket));
    let can_close = Term::binary(Op::Less, before(")"), before("("));
    let twice_opened = Term::binary(Op::Mul, Term::integer(2, span), call("count", is("(")));
    Ok([
        Term::binary(Op::Or, is("("), can_close),
        Term::binary(Op::Equal, twice_opened, call("len", word.clone())),
    ])
}
