//! Where the answer to an input belongs, in the layout that the input is in.

use std::path::{Path, PathBuf};

use super::file_names::{FileRole, WordPlace, interpretations};
use super::pairing::pair;
use crate::disk::slashed;

/// The file that would become the answer of the case whose input is `input`, such as `1.ans` for
/// `1.in` and `out/1.txt` for `in/1.txt`. Nothing if the layout has no such file.
pub fn answer_path(input: &Path) -> Option<PathBuf> {
    let above = input.parent()?.parent()?;
    let below = slashed(input.strip_prefix(above).ok()?);
    let path = below.to_str()?;
    let (folder, file) = path.split_once('/')?;
    let read = interpretations(path, FileRole::Input).into_iter().find(|read| read.is_clear)?;
    let answer_folder = || with_answer_word(folder, &folder.to_ascii_lowercase(), "out");
    let answer = match read.place {
        WordPlace::Folder if !file.to_ascii_lowercase().ends_with(".in") => {
            format!("{}/{file}", answer_folder())
        }
        WordPlace::Folder | WordPlace::FolderAndName => {
            format!("{}/{}", answer_folder(), with_answer_word(file, read.word, "out"))
        }
        _ => {
            let (before, rest) = path.split_at(read.pattern.find('\0')?);
            let (word, after) = rest.split_at(read.word.len());
            format!("{before}{}{after}", with_answer_word(word, read.word, "ans"))
        }
    };
    let is_paired = pair(&[path, &answer], |_| true).cases.iter().any(|case| case.answer.is_some());
    is_paired.then(|| above.join(answer))
}

/// `name` with its last `word` replaced by the opposite one, which for `in` is `opposite_of_in`.
fn with_answer_word(name: &str, word: &str, opposite_of_in: &str) -> String {
    let Some(start) = name.to_ascii_lowercase().rfind(word) else { return name.into() };
    let end = start + word.len();
    let opposite = match word {
        "i" => "o",
        "input" => "output",
        "inputs" => "outputs",
        _ => opposite_of_in,
    };
    let is_upper = name[start..end].bytes().all(|letter| letter.is_ascii_uppercase());
    let opposite = if is_upper { opposite.to_ascii_uppercase() } else { opposite.into() };
    format!("{}{opposite}{}", &name[..start], &name[end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_in_the_layout_of_its_input() {
        for (input, answer) in [
            ("own/1.in", "own/1.ans"),
            ("in/in.in", "out/in.out"),
            ("t/main.IN", "t/main.ANS"),
            ("t/A.in1", "t/A.ans1"),
            ("t/in_2.txt", "t/ans_2.txt"),
            ("t/input1.txt", "t/output1.txt"),
            ("t/task.in.1a", "t/task.ans.1a"),
            ("t/I.1", "t/O.1"),
            ("in/min.txt", "out/min.txt"),
            ("in/in1.txt", "out/in1.txt"),
            ("input/input1.txt", "output/output1.txt"),
        ] {
            let cases = Path::new("/cases");
            assert_eq!(answer_path(&cases.join(input)), Some(cases.join(answer)), "{input}");
        }
        assert_eq!(answer_path(Path::new("/cases/t/notes.md")), None);
    }
}
