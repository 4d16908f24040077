//! The `judge` commands that a report offers for copying.

use std::collections::BTreeMap;
use std::fmt;

use super::escaped;

/// The flags that the user typed and that each offered command has to repeat, as words, by the
/// name of that command.
#[derive(Debug, Default)]
pub struct RepeatedFlags(pub BTreeMap<&'static str, Vec<String>>);

/// It is displayed as a shell needs it.
#[derive(Debug, Default)]
pub struct CommandLine(pub Vec<String>);

impl CommandLine {
    pub fn new(subcommand: &str, target: &str, flags: &[String]) -> Self {
        let mut words = vec!["judge".into(), subcommand.into()];
        if target != "." {
            words.push(target.into());
        }
        words.extend_from_slice(flags);
        Self(words)
    }

    pub fn switch(mut self, name: &str) -> Self {
        self.0.push(format!("--{name}"));
        self
    }

    pub fn flag(mut self, name: &str, value: impl ToString) -> Self {
        match value.to_string() {
            // As a word of its own, it would be taken for another flag.
            value if value.starts_with('-') => self.0.push(format!("--{name}={value}")),
            value => self.0.extend([format!("--{name}"), value]),
        }
        self
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let word = |word: &String| match word.split_once('=') {
            Some((flag, value)) if flag.starts_with("--") => {
                format!("{}={}", shell_quoted(flag), shell_quoted(value))
            }
            _ => shell_quoted(word),
        };
        f.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}

pub fn shell_quoted(word: &str) -> String {
    escaped(shlex::try_quote(word).unwrap_or_default().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_the_same_words() {
        let command = CommandLine::new("test", "my a.cpp", &["--sandbox=false".into()]);
        let command = command.flag("case", "-1 $x").flag("set", "n=3").switch("debug");
        let text = "judge test 'my a.cpp' --sandbox=false --case='-1 $x' --set 'n=3' --debug";
        assert_eq!(command.to_string(), text);
        assert_eq!(shlex::split(text), Some(command.0));
    }
}
