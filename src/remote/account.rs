//! The user's own settings for a judge: credentials, and the address that they may go to.
//!
//! They come from `JUDGE_<JUDGE>_<KEY>` in the environment, or else from `credentials.toml` in the
//! user's configuration folder. Nothing here looks at a workspace.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{Result, failed};
use crate::disk::{self, CredentialFiles, shown};
use crate::model::{Url, account_variable};

type Tables = BTreeMap<String, BTreeMap<String, String>>;

/// The judges that can have a table in `credentials.toml`, and the keys that each table takes.
pub(super) struct Accounts(pub BTreeMap<&'static str, &'static [&'static str]>);

impl Accounts {
    /// The whole file is checked, so a misspelt name is not ignored.
    pub(super) fn open(&self, judge: &'static str) -> Result<Account> {
        let path = files()?.own;
        let mut tables = self
            .parse(&read(&path)?.unwrap_or_default())
            .map_err(|reason| failed!("{}: {reason}", shown(&path)))?;
        let stored = tables.remove(judge).unwrap_or_default();
        Ok(Account { judge, path, stored })
    }

    /// The parser's own messages quote the file, including its secrets, so only a line number is kept.
    fn parse(&self, text: &str) -> std::result::Result<Tables, String> {
        let tables: Tables = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start));
            let line = before.unwrap_or_default().matches('\n').count() + 1;
            format!("line {line} should be a [judge], or a key = \"value\" under one, given once")
        })?;
        for (judge, table) in &tables {
            let Some(keys) = self.0.get(judge.as_str()) else {
                let known = Vec::from_iter(self.0.keys().copied()).join(", ");
                return Err(format!("unknown judge {judge:?}; this file is for {known}"));
            };
            if let Some(key) = table.keys().find(|key| !keys.contains(&key.as_str())) {
                return Err(format!(
                    "unknown key {key:?} under [{judge}], which takes {}",
                    keys.join(", ")
                ));
            }
        }
        Ok(tables)
    }
}

pub(super) struct Account {
    judge: &'static str,
    path: PathBuf,
    stored: BTreeMap<String, String>,
}

impl Account {
    pub(super) fn get(&self, key: &str) -> Option<String> {
        let stored = || self.stored.get(key).map(|value| value.trim().to_owned());
        variable(&account_variable(self.judge, key))
            .or_else(stored)
            .filter(|value| !value.is_empty())
    }

    /// The address that the user has given for this judge.
    pub(super) fn url(&self) -> Result<Option<Url>> {
        self.get("url").map(|url| address(&url, &self.places("url"))).transpose()
    }

    pub(super) fn url_or(&self, default: &str) -> Result<Url> {
        self.url()?.map_or_else(|| address(default, self.judge), Ok)
    }

    /// Where `key` can be set, for a message.
    pub(super) fn places(&self, key: &str) -> String {
        let (variable, path) = (account_variable(self.judge, key), shown(&self.path));
        format!("{variable}, or `{key}` under [{}] in {path}", self.judge)
    }

    /// Stores a value, keeping the rest of the file. Only the user can read the new file.
    pub(super) fn save(&self, key: &str, value: &str) -> Result<()> {
        let text = read(&self.path)?.unwrap_or_default();
        let write = || {
            let mut document: toml_edit::DocumentMut = text.parse()?;
            document.entry(self.judge).or_insert(toml_edit::table())[key] = toml_edit::value(value);
            // The file may be a link to a file that the user keeps elsewhere.
            let path = disk::real_path(&self.path).unwrap_or(self.path.clone());
            let folder = path.parent().unwrap_or(&path);
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(document.to_string().as_bytes())?;
            file.persist(&path)?;
            anyhow::Ok(())
        };
        write().map_err(|error| failed!("cannot write {}: {error}", shown(&self.path)))
    }
}

/// An environment variable that is set to something.
pub(super) fn variable(name: &str) -> Option<String> {
    let value = env::var(name).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub(super) fn files() -> Result<CredentialFiles> {
    CredentialFiles::locate().map_err(|error| failed!("{error}"))
}

/// A file's text, or `None` if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<String>> {
    path.exists()
        .then(|| disk::read_piped_text(path))
        .transpose()
        .map_err(|error| failed!("{error:#}"))
}

/// Parses an address that the user gave in `place`.
pub(super) fn address(text: &str, place: &str) -> Result<Url> {
    Url::parse(text).filter(|url| !url.had_password()).ok_or_else(|| {
        failed!("expected an address that starts with https:// and has no password in {place}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::is_credential;
    use crate::remote::judges::ACCOUNTS;

    #[test]
    fn every_key_but_an_address_is_kept_from_programs() {
        for (judge, &keys) in &ACCOUNTS.0 {
            for &key in keys {
                let name = account_variable(judge, key);
                assert_eq!(is_credential(name.as_ref()), key != "url", "{name}");
            }
        }
    }

    #[test]
    fn a_mistake_is_located_without_being_quoted() {
        for text in ["[aoc]\ntoken = s3cret", "[aoc]\ntoken = 123456", "\ntoken = 's3cret'"] {
            let expected = "line 2 should be a [judge], or a key = \"value\" under one, given once";
            assert_eq!(ACCOUNTS.parse(text).unwrap_err(), expected);
        }
        assert!(ACCOUNTS.parse("[cses]\ntokn = ''").unwrap_err().ends_with("takes token, url"));
        assert!(ACCOUNTS.parse("[css]").unwrap_err().starts_with("unknown judge \"css\""));
    }
}
