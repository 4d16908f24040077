//! Reads a number: `200 000`, `0.5`, `2e5`, or the superscript of `10⁵`.

use super::char_class::prefix;

pub const MAX_PLACES: u32 = 30;
pub const OVERFLOW: &str =
    "this does not fit in 128 bits; a longer number can only be a bound, as in `1 <= x <= 10^100`";
pub const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// `digits / 10^places`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub digits: i128,
    pub places: u32,
}

impl Decimal {
    /// `self * 10^exponent`, with as few places as that leaves: `1.5e5` is an integer.
    pub fn shifted(self, exponent: i128) -> Option<Self> {
        let places = i128::from(self.places).checked_sub(exponent)?;
        let factor = 10i128.checked_pow(u32::try_from(places.min(0).checked_neg()?).ok()?)?;
        let places = u32::try_from(places.max(0)).ok().filter(|&places| places <= MAX_PLACES)?;
        Some(Self { digits: self.digits.checked_mul(factor)?, places })
    }
}

pub fn digits(text: &str) -> &str {
    prefix(text, |c| c.is_ascii_digit())
}

/// The number at the start, and its length in bytes.
pub fn decimal(text: &str, separators: &[&str]) -> Result<(Decimal, usize), String> {
    let mut written = String::new();
    let mut rest = text;
    loop {
        let run = prefix(rest, |c| c.is_ascii_digit() || c == '_');
        written.extend(run.chars().filter(char::is_ascii_digit));
        rest = &rest[run.len()..];
        let mut groups = separators.iter().filter_map(|separator| rest.strip_prefix(separator));
        match groups.find(|group| digits(group).len() == 3) {
            Some(group) => rest = group,
            None => break,
        }
    }
    let fraction = rest.strip_prefix('.').map_or("", digits);
    if !fraction.is_empty() {
        written.push_str(fraction);
        rest = &rest[1 + fraction.len()..];
    }
    let mut exponent = 0;
    if let Some(signed) = rest.strip_prefix(['e', 'E']) {
        let sign = usize::from(signed.starts_with(['-', '+']));
        let length = sign + digits(&signed[sign..]).len();
        if length > sign {
            exponent = signed[..length].parse().map_err(|_| OVERFLOW)?;
            rest = &signed[length..];
        }
    }
    if fraction.len() > MAX_PLACES as usize {
        return Err(format!("a number may have at most {MAX_PLACES} decimal places"));
    }
    let plain =
        Decimal { digits: written.parse().map_err(|_| OVERFLOW)?, places: fraction.len() as u32 };
    Ok((plain.shifted(exponent).ok_or(OVERFLOW)?, text.len() - rest.len()))
}

pub fn superscript(text: &str) -> (Decimal, usize) {
    let raised = prefix(text, |c| SUPERSCRIPTS.contains(c));
    let values = raised.chars().filter_map(|c| SUPERSCRIPTS.chars().position(|digit| digit == c));
    let digits =
        values.fold(0i128, |sum, digit| sum.saturating_mul(10).saturating_add(digit as i128));
    (Decimal { digits, places: 0 }, raised.len())
}
