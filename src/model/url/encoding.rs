//! Percent-encoding: which characters the URL standard escapes in each part of a URL, and in a form.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC};
use percent_encoding::{percent_decode_str, utf8_percent_encode};

const EVERYWHERE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');
pub const FRAGMENT: &AsciiSet = &EVERYWHERE.add(b'`');
pub const QUERY: &AsciiSet = &EVERYWHERE.add(b'#').add(b'\'');
pub const PATH: &AsciiSet = &FRAGMENT.add(b'#').add(b'?').add(b'^').add(b'{').add(b'}');
pub const SEGMENT: &AsciiSet = &PATH.add(b'/').add(b'\\').add(b'%');
const FORM: &AsciiSet = &NON_ALPHANUMERIC.remove(b'*').remove(b'-').remove(b'.').remove(b'_');

pub fn encode(text: &str, escaped: &'static AsciiSet) -> String {
    utf8_percent_encode(text, escaped).to_string()
}

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Names and values as `a=1&b=2`, for a query or for the body of a form.
pub fn encode_form(fields: &[(&str, &str)]) -> String {
    let field =
        |(name, value): &(&str, &str)| format!("{}={}", encode(name, FORM), encode(value, FORM));
    fields.iter().map(field).collect::<Vec<_>>().join("&").replace("%20", "+")
}
