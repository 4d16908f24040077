//! The `[judges.NAME]` tables of `judge.toml`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de};

use super::judges::JUDGES;
use super::{RemoteProblem, Result, SourceRules, failed, text};
use crate::model::{Bytes, did_you_mean, split_command};

const EDITIONS: [u16; 4] = [2015, 2018, 2021, 2024];

/// One judge's rules, with the workspace's overrides, and how the user submits to it.
#[derive(Debug)]
pub struct JudgeSettings {
    pub rules: SourceRules,
    /// The user's own submitter, as a program and its arguments.
    pub command: Option<Vec<String>>,
    /// The judge's name for a language, by our name for it or by file extension.
    pub languages: BTreeMap<String, String>,
    pub handle: Option<String>,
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
    /// The settings for a problem's host, or else for its judge. Every table is checked, so a misspelt
    /// name is not ignored.
    pub fn new(problem: &RemoteProblem, tables: &BTreeMap<String, toml::Table>) -> Result<Self> {
        let (mut of_judge, mut of_host) = (JudgeTable::default(), None);
        for (name, table) in tables {
            let table = parse(name, table).map_err(|reason| {
                failed!("{}", text::line(&format!("judge.toml: [judges.{name}]: {reason}")))
            })?;
            if name.trim_start_matches("www.") == problem.url().site_name() {
                of_host = Some(table);
            } else if name == problem.judge() {
                of_judge = table;
            }
        }
        let handle = of_judge.handle.take();
        let chosen = of_host.unwrap_or(of_judge);
        let defaults = problem.default_rules();
        let crates = chosen.crates.unwrap_or(defaults.crates);
        Ok(Self {
            rules: SourceRules {
                edition: chosen.edition.or(defaults.edition),
                crates: crates.iter().map(|name| name.replace('-', "_")).collect(),
                size_limit: chosen.size_limit.or(defaults.size_limit),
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
    let judge = JUDGES.iter().find(|judge| judge.name == name);
    if judge.is_none() && !is_host {
        let mut names: Vec<_> = JUDGES.iter().map(|judge| judge.name).collect();
        names.sort_unstable();
        return Err(match did_you_mean(name, names.iter().copied()) {
            advice if advice.is_empty() => format!(
                "unknown judge; use one of {}, or a host in quotes, as in [judges.\"dmoj.ca\"]",
                names.join(", ")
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
    if table.contains_key("handle") && !judge.is_some_and(|judge| judge.takes_handle) {
        let judges = JUDGES.iter().filter(|judge| judge.takes_handle);
        let tables: Vec<_> = judges.map(|judge| format!("[judges.{}]", judge.name)).collect();
        return Err(format!("only {} takes a `handle`", tables.join(" or ")));
    }
    table.clone().try_into().map_err(|error| error.to_string())
}

fn command<'de, D: Deserializer<'de>>(
    value: D,
) -> std::result::Result<Option<Vec<String>>, D::Error> {
    let words = split_command(&String::deserialize(value)?).filter(|words| !words.is_empty());
    let reason = "expected a program and its arguments, with every quote closed";
    words.map(Some).ok_or_else(|| de::Error::custom(reason))
}

fn edition<'de, D: Deserializer<'de>>(value: D) -> std::result::Result<Option<u16>, D::Error> {
    let year = unquoted(value)?.parse().ok().filter(|year| EDITIONS.contains(year));
    year.map(Some).ok_or_else(|| de::Error::custom(format!("expected one of {EDITIONS:?}")))
}

fn size<'de, D: Deserializer<'de>>(value: D) -> std::result::Result<Option<Bytes>, D::Error> {
    unquoted(value)?.parse().map(Some).map_err(de::Error::custom)
}

/// A value's text, whether or not it was written in quotes.
fn unquoted<'de, D: Deserializer<'de>>(value: D) -> std::result::Result<String, D::Error> {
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
            edition: Some(2024),
            size_limit: Some(Bytes(128 << 10)),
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
