//! Carries bytes that are not UTF-8 through code that works on text, and restores them after.
//!
//! Each such byte becomes one of the last 256 characters of Unicode, which are for private use.

const FIRST: u32 = 0x10_ff00;

pub fn to_text(bytes: &[u8]) -> String {
    let stand_in = |byte: u8| char::from_u32(FIRST + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match u32::from(character) {
                ..FIRST => text.push(character),
                _ => text.extend(character.to_string().bytes().filter_map(stand_in)),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(stand_in));
    }
    text
}

pub fn from_text(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match u32::from(character).checked_sub(FIRST) {
            Some(byte) => bytes.push(byte as u8),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

/// The text, or the number of the first line that is not UTF-8.
pub fn as_utf8(bytes: &[u8]) -> Result<&str, usize> {
    str::from_utf8(bytes)
        .map_err(|error| memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_bytes_come_back(start: Vec<u8>, end in "[a\u{10ff00}-\u{10ffff}]{0,3}") {
            let bytes = [start, end.into()].concat();
            prop_assert_eq!(from_text(&to_text(&bytes)), bytes);
        }
    }
}
