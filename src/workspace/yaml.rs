//! Reading YAML in time and memory that grow only with its length.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use libyaml_safer::{EventData, Parser};
use serde::de::DeserializeOwned;

/// The parser's time grows with the square of the depth, and it checks its own limit too late.
const MAX_DEPTH: usize = 128;
/// How many values and bytes the aliases may add.
const MAX_REPEATED: usize = 1 << 20;

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    measure(text)?;
    Ok(serde_norway::from_str(text)?)
}

/// Stops at the first event past a limit. A syntax error is left for the real reading to report.
fn measure(text: &str) -> Result<()> {
    // This parser expects the last line to be ended.
    let text = format!("{text}\n");
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    let (mut size, mut repeated) = (0, 0);
    let mut open = Vec::new();
    let mut sizes = HashMap::new();
    for event in parser.map_while(Result::ok) {
        let line = event.start_mark.line + 1;
        size += 1;
        match event.data {
            EventData::SequenceStart { anchor, .. } | EventData::MappingStart { anchor, .. } => {
                // An alias inside what it names would repeat forever.
                sizes.extend(anchor.clone().map(|name| (name, MAX_REPEATED + 1)));
                open.push((anchor, size));
                ensure!(
                    open.len() <= MAX_DEPTH,
                    "line {line} is nested over {MAX_DEPTH} deep; close its brackets"
                );
            }
            EventData::SequenceEnd | EventData::MappingEnd => {
                if let Some((Some(name), start)) = open.pop() {
                    sizes.insert(name, size - start);
                }
            }
            EventData::Scalar { anchor, value, .. } => {
                size += value.len();
                sizes.extend(anchor.map(|name| (name, value.len())));
            }
            EventData::Alias { anchor } => {
                let added = sizes.get(&anchor).copied().unwrap_or(0);
                (size, repeated) = (size + added, repeated + added);
                ensure!(
                    repeated <= MAX_REPEATED,
                    "by line {line}, its aliases (*name) repeat over 1 MiB of data; use fewer"
                );
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::Config;
    use serde_norway::Value;

    #[test]
    fn brackets_in_text_and_a_few_aliases_are_no_trouble() {
        let text = format!("a: &x |\n  {}\nb: [*x, *x]", "[".repeat(5000));
        assert_eq!(parse::<Value>(&text).unwrap()["b"][1].as_str().unwrap().len(), 5001);
    }

    proptest! {
        #![proptest_config(Config { cases: 3000, ..crate::seeded() })]

        #[test]
        fn measuring_refuses_no_short_text_without_aliases(text in r#"([\[\]{}:,'"|>#!%&?\\<@ \t\r\n\x00aé1+-]|---|\\u|%TAG |%YAML ){0,24}"#) {
            prop_assert!(measure(&text).is_ok());
        }
    }
}
