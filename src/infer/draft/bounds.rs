//! Guessing the bounds of one value, or its alphabet, from the tokens that the cases have.

use std::collections::BTreeSet;

use super::values::{Form, Value};
use crate::infer::input::Frame;

/// With fewer tokens than this, a pattern in them is as likely to be chance.
pub const ENOUGH_FOR_PATTERN: usize = 4;
/// Enough for an order between two numbers of a line, which so many statements promise.
pub const ENOUGH_FOR_ORDER: usize = 3;

pub fn of_tests(frame: Frame, most: usize) -> Option<String> {
    (frame != Frame::OneTest).then(|| format!("1 <= t <= {}", rounded_up(most as i128)))
}

pub fn of_unstated_size(value: &Value) -> Option<String> {
    let most = value.runs.iter().map(Vec::len).max()?;
    let bounds = format!("1 <= {} <= {}", value.unstated_size(), rounded_up(most as i128));
    matches!(value.form, Form::OpenList).then_some(bounds)
}

/// The smallest and the largest value to allow, as a spec writes them. `sizes` come before it.
pub fn of_integer(value: &Value, seen: &[i128], sizes: &[&Value]) -> [String; 2] {
    let (least, most) =
        (seen.iter().min().map_or(1, |&it| it), seen.iter().max().map_or(1, |&it| it));
    if least < 0 {
        let is_small = least == -1 && most <= 1 && seen.len() >= ENOUGH_FOR_PATTERN;
        let reach =
            if is_small { "1".into() } else { rounded_up(most.max(least.saturating_neg())) };
        // -1 often stands for a value that is missing.
        let is_marker = least == -1 && seen.len() >= 2 * ENOUGH_FOR_PATTERN;
        return [if is_marker { "-1".into() } else { format!("-{reach}") }, reach];
    }
    let low = least.min(1);
    let is_single = matches!(value.form, Form::Single);
    // A few kinds, such as bits or the types of a query.
    if most <= 2 && !is_single && seen.len() >= ENOUGH_FOR_PATTERN * most.max(1) as usize {
        return [low.to_string(), most.max(1).to_string()];
    }
    let is_bound = |size: &&Value| {
        let is_likely = match is_single {
            true => {
                size.is_size || size.field.row == value.field.row && seen.len() >= ENOUGH_FOR_ORDER
            }
            false => {
                let is_reached = !value.compares_with(size, |own, size| own < size + low - 1);
                seen.len() >= 2 && (size.is_size || is_reached)
            }
        };
        is_likely && value.compares_with(size, |own, size| own <= size)
    };
    let size = tightest(sizes.iter().copied().filter(is_bound));
    let high = match size.filter(|_| !value.is_size) {
        Some(size) if low == 0 && value.compares_with(size, |own, size| own < size) => {
            format!("{} - 1", size.name)
        }
        Some(size) => size.name.clone(),
        None if low == 0 && most <= 9 && !is_single => "9".into(),
        None => rounded_up(most),
    };
    [low.to_string(), high]
}

/// Of several that are all upper bounds, the one that is smallest over all the cases.
fn tightest<'a, 'b>(sizes: impl Iterator<Item = &'a Value<'b>>) -> Option<&'a Value<'b>> {
    sizes.min_by_key(|size| {
        size.integers().unwrap_or_default().concat().into_iter().fold(0, i128::saturating_add)
    })
}

/// For a value whose tokens are not all integers.
pub fn of_other(value: &Value) -> Vec<String> {
    let name = &value.name;
    let texts: Vec<String> =
        value.tokens().map(|token| String::from_utf8_lossy(token.text).into()).collect();
    if let Some(bounds) = of_real(&texts).filter(|_| !value.has_length) {
        return vec![bounds.join(&format!(" <= {name} <= "))];
    }
    let mut rules = vec![format!("{name} in [{}]", alphabet(&texts))];
    if !value.has_length {
        let lengths = || texts.iter().map(String::len);
        let (least, most) = (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1));
        rules.push(match least == most && (texts.len() > 2 || most == 1) {
            true => format!("len({name}) == {most}"),
            false => format!("1 <= len({name}) <= {}", rounded_up(most as i128)),
        });
    }
    rules
}

fn of_real(texts: &[String]) -> Option<[String; 2]> {
    let is_plain =
        |text: &String| text.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
    let parse = |text: &String| text.parse::<f64>().ok().filter(|_| is_plain(text));
    let reals: Vec<f64> = texts.iter().map(parse).collect::<Option<_>>()?;
    let places = texts.iter().filter_map(|text| Some(text.split_once('.')?.1.len())).max()?;
    let largest = reals.iter().fold(1.0, |largest: f64, real| largest.max(real.abs()));
    let high = 10_f64.powf(largest.log10().ceil());
    let low = if reals.iter().any(|&real| real < 0.0) { -high } else { 0.0 };
    Some([low, high].map(|bound| format!("{bound:.places$}")))
}

/// A few characters are kept as they are, because `[LRUD]` and `[01]` are whole alphabets.
fn alphabet(words: &[String]) -> String {
    let mut seen: BTreeSet<char> = words.iter().flat_map(|word| word.chars()).collect();
    let mut ranges = String::new();
    for (range, enough) in [('a'..='z', 4), ('A'..='Z', 6), ('0'..='9', 4)] {
        let has_both_ends = seen.contains(range.start()) && seen.contains(range.end());
        if has_both_ends || seen.iter().filter(|&it| range.contains(it)).count() >= enough {
            ranges += &format!("{}-{}", range.start(), range.end());
            seen.retain(|character| !range.contains(character));
        }
    }
    // These have a plain meaning only at the start, and `^` only at the end.
    let mut seen = Vec::from_iter(seen);
    seen.sort_by_key(|&character| {
        (character == '^', !",-|/".contains(character), character != ',')
    });
    let written = |character: &char| match character {
        '\\' | '[' | ']' | '-' => format!("\\{character}"),
        _ => character.to_string(),
    };
    seen.iter().map(written).collect::<String>() + &ranges
}

/// The next power of ten, from 10 on.
fn rounded_up(value: i128) -> String {
    match (value.max(10) - 1).ilog10() + 1 {
        exponent @ ..=3 => 10_u32.pow(exponent).to_string(),
        exponent => format!("10^{exponent}"),
    }
}
