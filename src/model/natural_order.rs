//! The order in which people count names.

use std::cmp::Ordering;

/// `2` before `10`, folder by folder.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    /// Runs of digits compare as numbers of any length; everything else as text.
    fn runs(name: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| match run {
            [b'0'..=b'9', ..] => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (true, digits.len(), digits)
            }
            [b'/'] => (false, 0, run),
            _ => (true, usize::MAX, run),
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_any_length_count_and_a_folder_stays_together() {
        let sorted =
            ["01", "1", "2", "10", "99999999999999999999999", "a/2", "a/10", "a1", "a-b", "b"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, sorted);
    }
}
