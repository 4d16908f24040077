//! What a file's path says about its role in a case.
//!
//! The paths of an input and its answer differ only in a word: `1.in` and `1.ans`, `in_1.txt` and
//! `out_1.txt`, `in/1` and `out/1`. What is left without that word is the case's name.

use std::path::Path;

/// In order of preference: beside `.ans`, some tools keep the last actual output in `.out`.
const ANSWER_WORDS: [&str; 22] = [
    "ans", "answer", "answers", "expected", "expect", "exp", "correct", "corr", "cor", "ok", "a",
    "out", "sol", "output", "outputs", "outp", "oup", "ou", "stdout", "o", "res", "result",
];
const INPUT_WORDS: [&str; 6] = ["in", "input", "inputs", "inp", "stdin", "i"];
/// These rarely mean anything else, so they count even in a file that has no partner.
const CLEAR_WORDS: [&str; 11] = [
    "in", "input", "inputs", "inp", "ans", "answer", "answers", "expected", "out", "output",
    "outputs",
];
/// Extensions that say only that a file holds data.
const NEUTRAL_EXTENSIONS: [&str; 4] = ["txt", "dat", "data", "tst"];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];
/// Only the last words of a name are tried, so that a name has few interpretations.
const MAX_WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum FileRole {
    Input,
    Answer,
}

impl FileRole {
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Input => &INPUT_WORDS,
            Self::Answer => &ANSWER_WORDS,
        }
    }

    /// Whether this is the name of a folder such as `in/` or `out/`.
    pub fn is_folder(self, name: &str) -> bool {
        self.words()
            .iter()
            .any(|word| word.eq_ignore_ascii_case(name) && CLEAR_WORDS.contains(word))
    }
}

/// Whether a folder holds the inputs or the answers of a group, rather than being one.
pub fn is_layout_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    FileRole::Input.is_folder(&name) || FileRole::Answer.is_folder(&name)
}

/// Where in the path the word is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WordPlace {
    /// `in/1.txt`, `in/1.in`.
    Folder,
    /// `input/input1.txt`.
    FolderAndName,
    /// `1.in`, `in_1.txt`.
    Name,
    /// `input1.in`, `test_in/1.in`.
    NameAndExtension,
    /// `1.txt`, `01`: nowhere, so only an answer can show that it is an input.
    Bare,
    /// `input1.txt` for the answer `out/input1.txt`: only where it does not count.
    Unsplit,
}

/// One way to read a path as an input or an answer.
pub struct Interpretation<'a> {
    pub place: WordPlace,
    /// The name of the case.
    pub name: String,
    /// The path with a NUL for each word, which its partner shares.
    pub pattern: String,
    /// The word in the file's own name, or else in its folder's, or nothing.
    pub word: &'static str,
    /// Its neutral extension, or nothing.
    pub extension: &'a str,
    /// Among the answers to one input, the lowest rank is the best.
    pub rank: (usize, bool, usize),
    /// Whether it looks like a case's file, even with no partner.
    pub is_clear: bool,
    /// Whether it is an input in one of the commonest layouts, which no other file is mistaken for:
    /// `x.in`, `x.in1`, `in1.txt`, `input1.txt`, `I.1`, `in/x.txt` or `input/input1.txt`.
    pub is_plain: bool,
}

/// A name, split around a word.
#[derive(Clone, Copy)]
struct SplitName<'a> {
    before: &'a str,
    word: &'static str,
    rank: usize,
    after: &'a str,
}

impl<'a> SplitName<'a> {
    /// Last first. A word ends where the letters do, and may be joined to the letters before it.
    fn all(name: &'a str, role: FileRole) -> Vec<Self> {
        let is_letter = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
        let ends = (1..=name.len()).rev().filter(|&end| is_letter(end - 1) && !is_letter(end));
        let mut splits = Vec::new();
        for end in ends {
            let (head, after) = name.split_at(end);
            let fitting = role.words().iter().enumerate().filter_map(|(rank, &word)| {
                let split = Self { before: without_suffix(head, word)?, word, rank, after };
                let fits = match word {
                    "a" => split.is_extension(),
                    "i" | "o" | "ok" | "ou" => split.is_whole(),
                    _ => true,
                };
                fits.then_some(split)
            });
            let Some(split) = fitting.max_by_key(|split| split.word.len()) else { continue };
            splits.push(split);
            // In `expected_output`, the two words are one.
            let head = split.before.strip_suffix(SEPARATORS).unwrap_or(split.before);
            if let Some(before) = without_suffix(head, "expected")
                && split.word.starts_with("out")
            {
                splits.push(Self { before, rank: 0, ..split });
            }
        }
        splits.truncate(MAX_WORDS);
        splits
    }

    fn is_whole(&self) -> bool {
        !self.before.ends_with(char::is_alphabetic)
    }

    fn is_extension(&self) -> bool {
        self.before.ends_with('.') && self.after.is_empty()
    }

    /// `extension` is the neutral one.
    fn is_plain(&self, extension: &str) -> bool {
        let Self { before, word, after, .. } = *self;
        match (word, extension) {
            ("in", "") => before.ends_with('.') && is_number(after),
            ("in" | "input", _) => {
                before.is_empty() && is_number(after) && extension.eq_ignore_ascii_case("txt")
            }
            ("i", "") => before.is_empty() && after.starts_with('.'),
            _ => false,
        }
    }

    fn is_clear(&self) -> bool {
        let is_numbered = self.before.bytes().chain(self.after.bytes()).any(|b| b.is_ascii_digit());
        match self.word.len() {
            _ if CLEAR_WORDS.contains(&self.word) => {
                self.is_extension() || (self.is_whole() && is_numbered)
            }
            3.. => self.is_extension(),
            // `I.1` and `01.a`, but not `i1` or `libm.a`.
            _ => match (self.before.strip_suffix('.'), self.after.strip_prefix('.')) {
                (Some(number), None) => is_number(number) && self.after.is_empty(),
                (None, Some(number)) => is_number(number) && self.before.is_empty(),
                _ => false,
            },
        }
    }

    /// The name without the word and one separator.
    fn rest(&self) -> String {
        let Self { before, after, .. } = *self;
        let trimmed = before.strip_suffix(SEPARATORS).unwrap_or(before);
        match after.strip_prefix(SEPARATORS) {
            rest if trimmed.is_empty() => rest.unwrap_or(after).into(),
            None if !after.is_empty() => format!("{trimmed}_{after}"),
            _ => format!("{trimmed}{after}"),
        }
    }
}

/// Every way to read the relative `path` as a file of this role. The most likely ones are first.
pub fn interpretations(path: &str, role: FileRole) -> Vec<Interpretation<'_>> {
    let (folders, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = match file.rsplit_once('.') {
        Some((stem, last)) if is_among(last, &NEUTRAL_EXTENSIONS) => (stem, last),
        _ => (file, ""),
    };
    // `gen_input.py` and `1.in.gz` are of the kind that their extensions say.
    let own_extension = stem.rsplit_once('.').map(|(_, last)| last).filter(|last| {
        extension.is_empty() && last.starts_with(|first: char| first.is_alphabetic())
    });
    let mut splits = SplitName::all(stem, role);
    splits.retain(|split| own_extension.is_none_or(|last| split.after.len() < last.len()));
    let extension_split =
        splits.first().filter(|split| split.is_extension() && extension.is_empty());
    let is_marked = splits.iter().any(SplitName::is_clear);
    let interpretation = |place, name: String| Interpretation {
        place,
        pattern: name.clone(),
        name,
        word: "",
        extension,
        rank: (0, false, 0),
        is_clear: false,
        is_plain: false,
    };

    let mut interpretations = Vec::new();
    if let Some((above, folder, below)) = marked_folder(folders, role) {
        let rest = folder.rest();
        let group = format!("{above}{rest}{}{below}", if rest.is_empty() { "" } else { "/" });
        let is_clear = below.is_empty() && rest.is_empty() && CLEAR_WORDS.contains(&folder.word);
        // Without an answer to compare with, `input/input1.txt` is the case `1`, but `in/in1.txt` is `in1`.
        let keeps_stem = folder.word == "in" && (!extension.is_empty() || !stem.contains('.'));
        for split in &splits {
            let place = match split.is_extension() && extension.is_empty() {
                true if rest.is_empty() => WordPlace::Folder,
                // `zoom_in/` and `zoom_out/` may be two groups, each with its own answers.
                true => WordPlace::NameAndExtension,
                false => WordPlace::FolderAndName,
            };
            let is_clear = is_clear && split.is_clear() && split.word == folder.word && !keeps_stem;
            interpretations.push(Interpretation {
                word: split.word,
                rank: (folder.rank, split.word != folder.word, split.rank),
                is_clear,
                is_plain: is_clear && split.is_plain(extension),
                ..interpretation(place, format!("{group}{}", split.rest()))
            });
        }
        match own_extension {
            None => {
                let is_clear = is_clear && (keeps_stem || !is_marked);
                interpretations.push(Interpretation {
                    word: folder.word,
                    rank: (folder.rank, false, 0),
                    is_clear,
                    is_plain: is_clear && keeps_stem && is_among(extension, &["", "txt"]),
                    ..interpretation(WordPlace::Folder, format!("{group}{stem}"))
                });
            }
            // Some archives name the answer exactly as the input, `.in` and all.
            Some(last) if role == FileRole::Answer && last.eq_ignore_ascii_case("in") => {
                let name = format!("{group}{}", &stem[..stem.len() - ".in".len()]);
                interpretations.push(Interpretation {
                    rank: (usize::MAX, false, 0),
                    ..interpretation(WordPlace::Folder, name)
                });
            }
            Some(_) => {}
        }
    }
    let marked = |place, split: &SplitName| Interpretation {
        pattern: format!("{folders}{}\0{}", split.before, split.after),
        word: split.word,
        rank: (0, false, split.rank),
        is_clear: place == WordPlace::Name && split.is_clear(),
        is_plain: place == WordPlace::Name && split.is_plain(extension),
        ..interpretation(place, format!("{folders}{}", split.rest()))
    };
    interpretations.extend(splits.iter().map(|split| marked(WordPlace::Name, split)));
    if let Some(last) = extension_split {
        let inner = SplitName::all(&last.before[..last.before.len() - 1], role);
        let inner = inner.iter().filter(|split| split.word.len() > 1);
        interpretations.extend(inner.map(|split| marked(WordPlace::NameAndExtension, split)));
    }
    let has_number = stem.contains(|character: char| character.is_ascii_digit());
    if role == FileRole::Input && own_extension.is_none() && (has_number || !extension.is_empty()) {
        let place = if is_marked { WordPlace::Unsplit } else { WordPlace::Bare };
        interpretations.push(interpretation(place, format!("{folders}{stem}")));
    }
    // `input.txt` and `output.txt` are a solution's own files, but in `3/` they are the case `3`.
    interpretations.retain_mut(|interpretation| {
        interpretation.name.truncate(interpretation.name.trim_end_matches('/').len());
        !interpretation.name.is_empty()
    });
    interpretations
}

/// The nearest of `folders` that ends with a word of this role, between those above and below it.
fn marked_folder(folders: &str, role: FileRole) -> Option<(&str, SplitName<'_>, &str)> {
    folders.rmatch_indices('/').find_map(|(end, _)| {
        let start = folders[..end].rfind('/').map_or(0, |slash| slash + 1);
        let split = *SplitName::all(&folders[start..end], role).first()?;
        let fits = split.word.len() > 1 && split.after.is_empty() && split.is_whole();
        fits.then(|| (&folders[..start], split, &folders[end + 1..]))
    })
}

/// Also true for an empty text.
pub fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn without_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (head, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    tail.eq_ignore_ascii_case(suffix).then_some(head)
}
