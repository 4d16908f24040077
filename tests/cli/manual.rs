//! The README, the pages under `docs/` and the help say only what is true, and leave nothing out.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::fixture::{Fixture, REPOSITORY};

fn files_in(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = WalkDir::new(Path::new(REPOSITORY).join(folder))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|own| own == extension));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    [files_in("README.md", "md"), files_in("docs", "md")].concat()
}

pub fn manual() -> String {
    pages().into_iter().map(|(_, text)| text).collect()
}

/// The fenced blocks of one language.
pub fn blocks<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// The path and contents of each file that `text` shows. Such a block comes after its path, which
/// is in backticks and followed by a colon.
pub fn example_files(text: &str) -> Vec<(&str, &str)> {
    let parts: Vec<&str> = text.split("```").collect();
    let mut files = Vec::new();
    for [prose, block] in parts.as_chunks().0 {
        if let Some(sentence) = prose.strip_suffix("`:\n\n") {
            files.push((sentence.rsplit_once('`').unwrap().1, block.split_once('\n').unwrap().1));
        }
    }
    files
}

fn flags_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|character: char| !character.is_alphanumeric() && character != '-');
    words
        .filter(|word| {
            word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
        })
        .collect()
}

/// Each command's name and help.
fn helps() -> Vec<(String, String)> {
    let fixture = Fixture::new();
    let overview = fixture.judge("--help").exits(0).stdout;
    let listed = overview.split_once("Commands:\n").unwrap().1.split_once("\n  help ").unwrap().0;
    let names = listed
        .lines()
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !name.is_empty());
    names
        .map(|name| (name.into(), fixture.judge(&format!("{name} --help")).exits(0).stdout))
        .collect()
}

#[test]
fn every_example_is_a_command_that_parses() {
    let manual = manual();
    let mut lines: Vec<String> =
        blocks(&manual, "sh").iter().flat_map(|block| block.lines()).map(String::from).collect();
    for (name, help) in helps() {
        let examples =
            help.split_once("Examples:\n").unwrap_or_else(|| panic!("{name} has no examples")).1;
        lines.extend(examples.lines().map(|line| line.trim().to_owned()));
    }
    let fixture = Fixture::new();
    let commands: Vec<&str> = lines.iter().filter_map(|line| line.strip_prefix("judge ")).collect();
    assert!(commands.len() > 50);
    for command in commands {
        let end = ["  ", " #", " <", " >", " |", " &&"]
            .iter()
            .filter_map(|mark| command.find(mark))
            .min();
        // Arguments are checked from left to right, so the help comes only if all of them pass.
        fixture.judge(&format!("{} --help", &command[..end.unwrap_or(command.len())])).exits(0);
    }
}

#[test]
fn the_manual_has_every_command_and_flag_and_no_others() {
    let (manual, helps) = (manual(), helps());
    let all_help: String = helps.iter().map(|(_, help)| help.as_str()).collect();
    let of_other_programs = ["--release", "--locked", "--path", "--git", "--edition", "--open"];
    let documented = &flags_in(&manual) - &BTreeSet::from(of_other_programs);
    assert_eq!(documented, flags_in(&all_help));
    for (name, _) in &helps {
        assert!(manual.contains(&format!("judge {name}")), "{name}");
    }
}

#[test]
fn every_settings_example_loads() {
    let manual = manual();
    let mut files = example_files(&manual);
    files.retain(|(path, _)| path.ends_with(".toml"));
    assert_eq!(files.len(), blocks(&manual, "toml").len(), "a TOML example has no path");
    for (path, contents) in files {
        let fixture = Fixture::new();
        for solution in ["main.py", "wrong.py", "slow.py"] {
            fixture.write(&format!("problems/a/{solution}"), "");
        }
        fixture.write("problems/sum/grader.cpp", "");
        fixture.write(path, contents).judge("list").exits(0);
    }
}

#[test]
fn the_settings_page_has_every_key_and_no_others() {
    let fixture = Fixture::new();
    let mut known = BTreeSet::new();
    let files = [
        ("problems/a/problem.toml", "zzz = 1"),
        ("judge.toml", "zzz = 1"),
        ("judge.toml", "[languages.c]\nzzz = 1"),
    ];
    for (file, text) in files {
        let message = fixture.write(file, text).judge("list").stderr;
        let listed = message.split_once("the keys are ").unwrap().1.lines().next().unwrap();
        known.extend(listed.split(", ").map(String::from));
    }
    let page = &files_in("docs/settings.md", "md")[0].1;
    let tables = page.split("\n\n").filter(|paragraph| paragraph.starts_with("| Key |"));
    let first_cells = tables.flat_map(str::lines).filter_map(|row| row.split('|').nth(1));
    let documented = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    assert_eq!(documented.map(String::from).collect::<BTreeSet<_>>(), known);
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let readme = &pages()[0].1;
    for (page, text) in pages() {
        let name = page.strip_prefix(REPOSITORY).unwrap().to_str().unwrap().replace('\\', "/");
        assert!(
            name == "README.md" || readme.contains(&format!("({name})")),
            "{name} is not listed"
        );
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{name} links to {link}");
            let has_heading = |text: String| {
                let slug = |line: &str| {
                    line.to_lowercase().replace(' ', "-").replace(['`', ',', '\''], "")
                };
                text.lines().any(|line| {
                    line.starts_with('#') && slug(line).ends_with(&format!("#-{heading}"))
                })
            };
            assert!(
                heading.is_empty() || has_heading(fs::read_to_string(target).unwrap()),
                "{name}: {link}"
            );
        }
    }
}
