//! What a judge accepts, and the `[judges.NAME]` tables of `judge.toml` that change it.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de};

use super::{RemoteProblem, Result, failed, text};
use crate::model::{Bytes, did_you_mean};

const JUDGES: [&str; 7] =
    ["aoc", "atcoder", "codeforces", "cses", "domjudge", "kattis", "library-checker"];
const EDITIONS: [u16; 4] = [2015, 2018, 2021, 2024];

/// What a judge accepts. `None` means that it is not known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceRules {
    /// The Rust edition that the judge compiles with, as a year.
    pub edition: Option<u16>,
    /// The crates that the judge provides, named as in a `use`.
    pub crates: Vec<String>,
    /// The largest source file.
    pub size_limit: Option<Bytes>,
}

impl SourceRules {
    /// The rules of a judge that provides no crates.
    pub(super) fn new(edition: u16, size_limit: Bytes) -> Self {
        Self { edition: Some(edition), crates: Vec::new(), size_limit: Some(size_limit) }
    }
}

/// One judge's rules, after the workspace has had its say, and how the user submits to it.
#[derive(Debug)]
pub struct JudgeSettings {
    pub rules: SourceRules,
    /// The user's own submitter, as a program and its arguments.
    pub command: Option<Vec<String>>,
    /// The judge's name for a language, by file extension.
    pub(super) languages: BTreeMap<String, String>,
    pub(super) handle: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct JudgeTable {
    #[serde(deserialize_with = "command")]
    command: Option<Vec<String>>,
    #[serde(deserialize_with = "edition")]
    edition: Option<u16>,
    crates: Option<Vec<String>>,
    #[serde(deserialize_with = "size")]
    size_limit: Option<Bytes>,
    languages: BTreeMap<String, String>,
    handle: Option<String>,
}

impl JudgeSettings {
    /// The settings for a page's host, or else for its judge. Every table is checked, so a misspelt
    /// name is not ignored.
    pub fn new(page: &RemoteProblem, tables: &BTreeMap<String, toml::Table>) -> Result<Self> {
        let (mut of_judge, mut of_host) = (JudgeTable::default(), None);
        for (name, table) in tables {
            let table = parse(name, table).map_err(|fault| {
                failed!("{}", text::line(&format!("judge.toml: [judges.{name}]: {fault}")))
            })?;
            if name.trim_start_matches("www.") == page.host() {
                of_host = Some(table);
            } else if name == page.judge() {
                of_judge = table;
            }
        }
        let handle = of_judge.handle.take();
        let chosen = of_host.unwrap_or(of_judge);
        let usual = page.rules();
        let crates = chosen.crates.unwrap_or(usual.crates);
        Ok(Self {
            rules: SourceRules {
                edition: chosen.edition.or(usual.edition),
                crates: crates.iter().map(|name| name.replace('-', "_")).collect(),
                size_limit: chosen.size_limit.or(usual.size_limit),
            },
            command: chosen.command,
            languages: (chosen.languages.into_iter())
                .map(|(extension, name)| (extension.trim_start_matches('.').to_owned(), name))
                .collect(),
            handle,
        })
    }
}

fn parse(name: &str, table: &toml::Table) -> std::result::Result<JudgeTable, String> {
    let is_host = name.contains('.') || name == "localhost";
    if !JUDGES.contains(&name) && !is_host {
        return Err(match did_you_mean(name, JUDGES) {
            advice if advice.is_empty() => format!(
                "unknown judge; use one of {}, or a host in quotes, as in [judges.\"dmoj.ca\"]",
                JUDGES.join(", ")
            ),
            advice => format!("unknown judge{advice}"),
        });
    }
    let private = ["token", "password", "username", "url"];
    if let Some(key) = private.iter().find(|key| table.contains_key(**key)) {
        return Err(format!(
            "`{key}` is never read from a workspace; move it to judge/credentials.toml in your \
             configuration folder"
        ));
    }
    if name != "codeforces" && table.contains_key("handle") {
        return Err("only [judges.codeforces] takes a `handle`".into());
    }
    table.clone().try_into().map_err(|error| error.to_string())
}

fn command<'de, D: Deserializer<'de>>(
    value: D,
) -> std::result::Result<Option<Vec<String>>, D::Error> {
    let words = shlex::split(&String::deserialize(value)?).filter(|words| !words.is_empty());
    let fault = "expected a program and its arguments, with every quote closed";
    words.map(Some).ok_or_else(|| de::Error::custom(fault))
}

fn edition<'de, D: Deserializer<'de>>(value: D) -> std::result::Result<Option<u16>, D::Error> {
    let year = plain(value)?.parse().ok().filter(|year| EDITIONS.contains(year));
    year.map(Some).ok_or_else(|| de::Error::custom(format!("expected one of {EDITIONS:?}")))
}

fn size<'de, D: Deserializer<'de>>(value: D) -> std::result::Result<Option<Bytes>, D::Error> {
    plain(value)?.parse().map(Some).map_err(de::Error::custom)
}

/// A value's text, whether or not it was written in quotes.
fn plain<'de, D: Deserializer<'de>>(value: D) -> std::result::Result<String, D::Error> {
    Ok(match toml::Value::deserialize(value)? {
        toml::Value::String(text) => text.trim().to_owned(),
        value => value.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(url: &str, tables: &str) -> Result<JudgeSettings> {
        JudgeSettings::new(&RemoteProblem::parse(url)?, &toml::from_str(tables).unwrap())
    }

    #[test]
    fn a_table_changes_its_own_judge() {
        let tables = r#"
            kattis = { edition = "2024", crates = ["rustc-hash"] }
            "dmoj.ca" = { size_limit = "64 KB", command = "send '{file}' 'a b'" }"#;
        let kattis = settings("https://open.kattis.com/problems/a", tables).unwrap();
        let expected = SourceRules {
            crates: vec!["rustc_hash".into()],
            ..SourceRules::new(2024, Bytes(128 << 10))
        };
        assert_eq!((kattis.rules, kattis.command), (expected, None));
        let dmoj = settings("https://dmoj.ca/problem/a", tables).unwrap();
        assert_eq!(dmoj.rules.size_limit, Some(Bytes(65536)));
        assert_eq!(dmoj.command.unwrap(), ["send", "{file}", "a b"]);
    }

    #[test]
    fn a_mirror_may_have_a_table_of_its_own() {
        let tables =
            "codeforces = { handle = 'ada', edition = 2024 }\n'codeforces.net'.edition = 2018";
        for (host, edition) in [("codeforces.net", 2018), ("codeforces.ml", 2024)] {
            let found = settings(&format!("https://{host}/contest/1/problem/A"), tables).unwrap();
            assert_eq!(
                (found.rules.edition, found.handle.as_deref()),
                (Some(edition), Some("ada"))
            );
        }
    }

    #[test]
    fn a_mistake_in_any_table_is_an_error() {
        for (tables, expected) in [
            ("katis = {}", "[judges.katis]: unknown judge; did you mean `kattis`?"),
            ("cses.comand = 'x'", "unknown field `comand`, expected one of `command`"),
            ("cses.edition = 2020", "expected one of [2015, 2018, 2021, 2024] in `edition`"),
            ("cses.size_limit = '1 mile'", "is not a size"),
            ("cses.command = '\"x'", "every quote closed"),
            ("cses.handle = 'me'", "only [judges.codeforces]"),
            ("cses.url = 'https://x.example'", "`url` is never read from a workspace"),
        ] {
            let error = settings("https://dmoj.ca/problem/a", tables).unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
