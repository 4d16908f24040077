//! Licence notices: those in comments, which stay when other comments are removed, and those of
//! the published packages that a bundle takes code from.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::model::escaped;

/// A longer licence, such as Apache's, is only named. Its text would take a sixth of 64 KiB.
const MAX_TEXT_BYTES: usize = 3000;

/// How the names of licence files start, in capitals.
const FILE_NAMES: [&str; 6] = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];

/// A crate or a Python package that someone has published.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// Such as `MIT OR Apache-2.0`.
    pub licence: Option<String>,
    pub url: Option<String>,
    pub authors: Vec<String>,
    /// The folders that may hold its licence files.
    pub folders: Vec<PathBuf>,
    /// One that its metadata names, whatever it is called.
    pub licence_file: Option<PathBuf>,
}

pub fn is_notice(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    ["copyright", "license", "licence", "©"].iter().any(|word| comment.contains(word))
}

/// Lines that start with `comment`. Terms that several packages share are written only once.
pub fn notices<'a>(packages: impl IntoIterator<Item = &'a Package>, comment: &str) -> String {
    let mut lines = Vec::new();
    let mut first_with: HashMap<String, &str> = HashMap::new();
    for package in packages {
        let paragraphs = package.paragraphs();
        lines.push(package.heading());
        if !package.authors.is_empty() && !paragraphs.iter().any(|it| is_copyright(it)) {
            lines.push(format!("By {}.", package.authors.join(", ")));
        }
        let mut shared_with = Vec::new();
        for paragraph in paragraphs {
            let words = Vec::from_iter(paragraph.split_whitespace()).join(" ");
            match first_with.get(&words).filter(|_| !is_copyright(&paragraph)) {
                Some(other) if shared_with.contains(other) || *other == package.name => {}
                Some(other) => shared_with.push(*other),
                None => {
                    lines.extend(paragraph.lines().map(String::from));
                    first_with.insert(words, &package.name);
                }
            }
        }
        if !shared_with.is_empty() {
            lines.push(format!("The terms above for {} apply too.", shared_with.join(" and ")));
        }
        lines.push(String::new());
    }
    lines.pop();
    let line = |text: &String| format!("{comment} {}", escaped(text)).trim_end().to_owned() + "\n";
    lines.iter().map(line).collect()
}

impl Package {
    fn heading(&self) -> String {
        let licence = self.licence.iter().map(|it| format!("licence {it}"));
        let parts = [format!("{} {}", self.name, self.version)].into_iter();
        Vec::from_iter(parts.chain(licence).chain(self.url.clone())).join(", ")
    }

    /// Of its licence files, without indentation.
    fn paragraphs(&self) -> Vec<String> {
        let is_licence = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            FILE_NAMES.iter().any(|start| name.starts_with(start))
        };
        let beside = self.folders.iter().flat_map(|folder| disk::children(folder));
        let mut files = Vec::from_iter(beside.filter(is_licence).chain(self.licence_file.clone()));
        files.sort();
        files.dedup();
        let mut paragraphs = Vec::new();
        for text in files.iter().flat_map(|file| disk::read_text(file)) {
            let lines = Vec::from_iter(text.lines().map(str::trim));
            let all = lines.split(|line| line.is_empty()).filter(|it| !it.is_empty());
            // With no name to go by, the text is all that says what the licence is.
            let is_kept = text.len() <= MAX_TEXT_BYTES || self.licence.is_none();
            paragraphs.extend(all.map(|it| it.join("\n")).filter(|it| is_kept || is_copyright(it)));
        }
        paragraphs
    }
}

/// Such as `Copyright (c) 2015`, but not the form that Apache's licence ends with.
fn is_copyright(paragraph: &str) -> bool {
    paragraph.starts_with("Copyright ")
        && !paragraph.contains("yyyy")
        && paragraph.lines().next().is_some_and(|line| line.contains(|it: char| it.is_numeric()))
}
