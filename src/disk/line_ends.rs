//! Turning other systems' line ends into LF. In cases, outputs and specs, CRLF, LF and a lone CR
//! each end a line.

/// For text that a compiler reads. A lone CR stays, because it may be inside a string literal.
pub fn crlf_to_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// What [`LineEnds`] does, for a whole text.
pub fn plain_line_ends(text: &str) -> String {
    crlf_to_lf(text).replace('\r', "\n")
}

/// Makes the line ends of a stream plain, wherever its blocks are cut.
#[derive(Default)]
pub struct LineEnds {
    after_return: bool,
    plain: Vec<u8>,
}

impl LineEnds {
    pub fn plain<'a>(&'a mut self, block: &'a [u8]) -> &'a [u8] {
        if !self.after_return && memchr::memchr(b'\r', block).is_none() {
            return block;
        }
        self.plain.clear();
        for &byte in block {
            if !(self.after_return && byte == b'\n') {
                self.plain.push(if byte == b'\r' { b'\n' } else { byte });
            }
            self.after_return = byte == b'\r';
        }
        &self.plain
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_cuts_between_blocks_make_no_difference(text in "[a\r\n]{0,12}", block in 1..5usize) {
            let mut line_ends = LineEnds::default();
            let blocks = text.as_bytes().chunks(block);
            let plain: Vec<u8> = blocks.flat_map(|block| line_ends.plain(block).to_vec()).collect();
            prop_assert_eq!(plain, plain_line_ends(&text).into_bytes());
        }
    }
}
