//! What belongs at the cursor of an unfinished command line, by clap's description of the commands.

use clap::{Arg, ArgAction, Command};

#[derive(Debug, PartialEq)]
pub enum Wanted {
    Target,
    Case,
    /// Some of these, with commas between them. clap's scripts complete only the first.
    List(Vec<String>),
}

pub struct Position<'a> {
    pub wanted: Wanted,
    /// What has been typed of the name, without a `--case=` before it.
    pub start: &'a str,
    /// The TARGETs elsewhere on the line.
    pub targets: Vec<&'a str>,
    /// The value of `--cases`.
    pub case_folder: Option<&'a str>,
}

impl<'a> Position<'a> {
    /// `words` start with the program's name. Nothing if clap's script can complete the one at `cursor`.
    pub fn find(judge: &Command, words: &'a [String], cursor: usize) -> Option<Self> {
        let command = judge.find_subcommand(words.get(1)?)?;
        let (mut found, mut targets, mut case_folder) = (None, Vec::new(), None);
        for Value { index, argument, text } in values(command, words) {
            let wanted = match argument.get_long() {
                Some("case") => Some(Wanted::Case),
                _ if argument.get_value_delimiter() == Some(',') => {
                    let choices = argument.get_possible_values();
                    Some(Wanted::List(choices.iter().map(|one| one.get_name().into()).collect()))
                }
                _ => is_target(argument).then_some(Wanted::Target),
            };
            if index == cursor {
                found = wanted.zip(Some(text));
            } else if wanted == Some(Wanted::Target) {
                targets.push(text);
            } else if argument.get_long() == Some("cases") {
                case_folder = Some(text);
            }
        }
        found.map(|(wanted, start)| Self { wanted, start, targets, case_folder })
    }
}

fn is_target(argument: &Arg) -> bool {
    let mut names = argument.get_value_names().unwrap_or_default().iter();
    argument.is_positional()
        && names.any(|name| ["TARGET", "TARGETS", "ID|URL"].contains(&name.as_str()))
}

/// A word, or the end of one, that is given to a flag or is a positional argument.
struct Value<'a, 'c> {
    index: usize,
    argument: &'c Arg,
    text: &'a str,
}

/// clap's own parser stops at the first mistake, and does not say which word a value came from.
fn values<'a, 'c>(command: &'c Command, words: &'a [String]) -> Vec<Value<'a, 'c>> {
    let mut positionals = command.get_positionals().peekable();
    let mut words = words.iter().map(String::as_str).enumerate().skip(2);
    let (mut values, mut has_flags) = (Vec::new(), true);
    while let Some((index, word)) = words.next() {
        if ["<", ">", ">>", "2>", "&>"].contains(&word) {
            words.next();
        } else if has_flags && word.starts_with('-') {
            has_flags = word != "--";
            let Some((argument, attached)) = flag_with_value(command, word) else { continue };
            let next = || if argument.is_require_equals_set() { None } else { words.next() };
            let value = attached.map(|text| (index, text)).or_else(next);
            values.extend(value.map(|(index, text)| Value { index, argument, text }));
        } else if let Some(&argument) = positionals.peek() {
            values.push(Value { index, argument, text: word });
            positionals.next_if(|one| !matches!(one.get_action(), ArgAction::Append));
        }
    }
    values
}

/// The flag in `word` that takes a value, and that value if it is in the word too.
fn flag_with_value<'a, 'c>(
    command: &'c Command,
    word: &'a str,
) -> Option<(&'c Arg, Option<&'a str>)> {
    let flags = || command.get_opts();
    if let Some(long) = word.strip_prefix("--") {
        let (name, value) =
            long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
        return flags().find(|flag| flag.get_long() == Some(name)).zip(Some(value));
    }
    word.char_indices().find_map(|(at, letter)| {
        let rest = Some(&word[at + letter.len_utf8()..]).filter(|rest| !rest.is_empty());
        flags().find(|flag| flag.get_short() == Some(letter)).zip(Some(rest))
    })
}

#[cfg(test)]
mod tests {
    use clap::arg;
    use proptest::prelude::*;

    use super::*;

    fn judge() -> Command {
        let flags = [
            arg!(--case <NAME>),
            arg!(--cases <DIR>),
            arg!(-j --jobs <N>),
            arg!(-v - -verbose),
            arg!(--explain[BOOL]).require_equals(true),
        ];
        let many = Command::new("test").arg(arg!([TARGETS]).action(ArgAction::Append)).args(flags);
        let one = Command::new("add").args([arg!([TARGET]), arg!([PATH])]);
        let mut judge = Command::new("judge").subcommands([many, one]);
        judge.build();
        judge
    }

    #[test]
    fn the_word_at_the_cursor_is_read_as_the_parser_would() {
        for (line, expected) in [
            ("test a|", "Target a [] None"),
            ("test a -v --explain |", r#"Target  ["a"] None"#),
            ("test -j2 -vj 3 b|", "Target b [] None"),
            ("test a --case s| b", r#"Case s ["a", "b"] None"#),
            ("test --cases d --case=s|", r#"Case s [] Some("d")"#),
            ("test -- -x|", "Target -x [] None"),
            ("test --cases |", ""),
            ("test --ca|", ""),
            ("test a < |", ""),
            ("add a |", ""),
            ("test|", ""),
        ] {
            let cursor = line.split(' ').position(|word| word.contains('|')).unwrap() + 1;
            let words = format!("judge {}", line.replace('|', ""));
            let words: Vec<String> = words.split(' ').map(String::from).collect();
            let found = Position::find(&judge(), &words, cursor).map(|it| {
                format!("{:?} {} {:?} {:?}", it.wanted, it.start, it.targets, it.case_folder)
            });
            assert_eq!(found.unwrap_or_default(), expected, "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_start_is_the_end_of_the_cursors_word(
            arguments in prop::collection::vec("(-|--|case|cases|=|j|v|é|<){0,3}", 0..5),
            cursor in 0..8_usize,
        ) {
            let words = [vec!["judge".into(), "test".into()], arguments].concat();
            if let Some(position) = Position::find(&judge(), &words, cursor) {
                prop_assert!(words[cursor].ends_with(position.start));
            }
        }
    }
}
