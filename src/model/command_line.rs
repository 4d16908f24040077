//! Command lines: splitting those that users write, and quoting those that a report offers.

use std::collections::BTreeMap;
use std::fmt;

use super::escaped;

/// The words that make the system's shell run the next one.
pub const SHELL: &[&str] = if cfg!(windows) { &["cmd", "/d", "/s", "/c"] } else { &["sh", "-c"] };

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

/// On Windows it suits PowerShell, and also cmd unless the word has a `$`, a `` ` `` or a `"`.
pub fn shell_quoted(word: &str) -> String {
    if !cfg!(windows) {
        return escaped(shlex::try_quote(word).unwrap_or_default().as_bytes());
    }
    // PowerShell also takes typographic quotes for quotes.
    let is_single_quote = |it: char| "'‘’‚‛".contains(it);
    let is_plain = |it: char| it.is_alphanumeric() || r"-+_./\:".contains(it);
    escaped(if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if !word.contains(['$', '`', '"', '“', '”', '„']) {
        format!("\"{word}\"")
    } else {
        let doubled = word.chars().flat_map(|it| vec![it; if is_single_quote(it) { 2 } else { 1 }]);
        format!("'{}'", String::from_iter(doubled))
    })
}

/// Splits a line as a POSIX shell would, except that a backslash is a part of a path on Windows.
/// None if a quote is never closed.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(line);
    }
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// `g++` for `/usr/bin/g++`, and for `C:\mingw\bin\g++.exe` on Windows.
pub fn program_name(word: &str) -> &str {
    let name = word.rsplit(std::path::is_separator).next().unwrap_or(word);
    let is_hidden = |end: &str| ["exe", "bat", "cmd"].iter().any(|it| end.eq_ignore_ascii_case(it));
    name.rsplit_once('.').filter(|(_, end)| is_hidden(end)).map_or(name, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_the_same_words() {
        let command = CommandLine::new("test", "my a.cpp", &["--sandbox=false".into()]);
        let command = command.flag("case", "-1 $x").flag("set", "n=3").switch("debug");
        let text = match cfg!(windows) {
            true => r#"judge test "my a.cpp" --sandbox=false --case='-1 $x' --set "n=3" --debug"#,
            false => "judge test 'my a.cpp' --sandbox=false --case='-1 $x' --set 'n=3' --debug",
        };
        assert_eq!(command.to_string(), text);
        assert_eq!(split_command(text), Some(command.0));
    }

    #[test]
    #[cfg(windows)]
    fn a_backslash_is_a_part_of_a_path() {
        let words = split_command(r#""C:\Program Files\G++.EXE" -I..\lib 'D:\my lib\'"#).unwrap();
        assert_eq!(words, [r"C:\Program Files\G++.EXE", r"-I..\lib", r"D:\my lib\"]);
        assert_eq!(program_name(&words[0]), "G++");
    }
}
