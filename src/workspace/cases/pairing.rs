//! Matching each input in a list of paths with its answer.

use std::collections::{HashMap, HashSet};

use super::file_names::WordPlace::{
    self, Bare, Folder, FolderAndName, Name, NameAndExtension, Unsplit,
};
use super::file_names::{FileRole, Interpretation, interpretations, is_number};

/// Where the word is in an input and in its answer. The most similar are paired first, and a file
/// that is paired is left out of the later rounds.
const ROUNDS: [(WordPlace, WordPlace); 11] = [
    (Folder, Folder),
    (Bare, Folder),
    (FolderAndName, FolderAndName),
    (Name, Name),
    (Unsplit, Folder),
    (Folder, FolderAndName),
    (FolderAndName, Folder),
    (NameAndExtension, NameAndExtension),
    (NameAndExtension, Name),
    (Name, NameAndExtension),
    (Bare, Name),
];

/// Files are given by their indexes in the list.
#[derive(Default)]
pub struct Pairing {
    pub cases: Vec<CaseFiles>,
    /// Files such as `big_input_1.txt`, with no answer and no case that is named in the same way.
    pub lone_inputs: Vec<CaseFiles>,
    /// Answers that have no input.
    pub orphans: Vec<usize>,
    /// Files such as `A.out1`, which would be an answer if cpbooster did not write its outputs there.
    pub last_outputs: Vec<usize>,
    /// Two files that answer one input equally well.
    pub duplicate_answers: Option<[usize; 2]>,
}

pub struct CaseFiles {
    pub name: String,
    pub input: usize,
    pub answer: Option<usize>,
    is_plain: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    None,
    /// An answer that is not used because there is a better one.
    Spare,
    Taken,
}

type Answers<'a> = HashMap<(WordPlace, String), Vec<(usize, &'a Interpretation<'a>)>>;

/// `is_data` can rule out a file whose name fits.
pub fn pair(paths: &[&str], is_data: impl Fn(usize) -> bool) -> Pairing {
    let read = |role| paths.iter().map(|path| interpretations(path, role)).collect::<Vec<_>>();
    let (inputs, answers) = (read(FileRole::Input), read(FileRole::Answer));
    let mut by_pattern = Answers::new();
    let mut by_name = Answers::new();
    for (file, interpretations) in answers.iter().enumerate() {
        for answer in interpretations {
            for (index, key) in [(&mut by_pattern, &answer.pattern), (&mut by_name, &answer.name)] {
                index
                    .entry((answer.place, key.to_ascii_lowercase()))
                    .or_default()
                    .push((file, answer));
            }
        }
    }
    let mut spellings: HashMap<String, usize> = HashMap::new();
    for path in paths {
        *spellings.entry(path.to_ascii_lowercase()).or_default() += 1;
    }

    let mut pairing = Pairing::default();
    let mut usages = vec![Usage::None; paths.len()];
    let mut styles = HashSet::new();
    for (input_form, answer_form) in ROUNDS {
        let index = if input_form == Bare { &by_name } else { &by_pattern };
        let all = inputs
            .iter()
            .enumerate()
            .flat_map(|(file, all)| all.iter().map(move |one| (file, one)));
        for (file, input) in all.filter(|(_, input)| input.place == input_form) {
            if usages[file] != Usage::None {
                continue;
            }
            let Some(alike) = index.get(&(answer_form, input.pattern.to_ascii_lowercase())) else {
                continue;
            };
            // Letter case tells files apart only where the inputs differ in nothing else.
            let is_unique = spellings[&paths[file].to_ascii_lowercase()] == 1;
            let mut candidates = Vec::new();
            for &(other, answer) in alike {
                let is_exact = answer.name == input.name || answer.pattern == input.pattern;
                let is_free = match usages[other] {
                    Usage::Spare => input_form != Bare,
                    // `1.in` and `1.IN` must meet, to be reported as two inputs of one name.
                    Usage::Taken => !is_unique,
                    Usage::None => true,
                };
                let is_alike = (is_exact || is_unique) && may_answer(answer, input);
                if other == file || !is_free || !is_alike || !is_data(other) {
                    continue;
                }
                if is_last_output(answer) {
                    usages[other] = Usage::Spare;
                    pairing.last_outputs.push(other);
                    continue;
                }
                let is_unlike = !answer.extension.eq_ignore_ascii_case(input.extension);
                // Beside `input1.txt` and `output1.txt`, `out1.txt` is what a solution printed.
                let is_short = (input.word, answer.word) == ("input", "out");
                candidates.push(((is_unlike, is_short, answer.rank, !is_exact), other));
            }
            candidates.sort();
            let Some(&(score, best)) = candidates.first().filter(|_| is_data(file)) else {
                continue;
            };
            if let Some(&(next_score, next)) = candidates.get(1)
                && next_score == score
                && paths[next].eq_ignore_ascii_case(paths[best])
            {
                pairing.duplicate_answers = Some([best, next]);
            }
            for &(_, other) in &candidates {
                usages[other] = Usage::Spare;
            }
            (usages[file], usages[best]) = (Usage::Taken, Usage::Taken);
            pairing.cases.push(CaseFiles::new(input, file, Some(best)));
            if !input.is_plain {
                styles.insert(style(input));
            }
        }
    }

    let answered: HashSet<String> =
        pairing.cases.iter().map(|case| case.name.to_ascii_lowercase()).collect();
    let has_answered_case = |file: usize| {
        answers[file].iter().any(|answer| answered.contains(&answer.name.to_ascii_lowercase()))
    };
    pairing.last_outputs.retain(|&file| !has_answered_case(file));
    pairing.last_outputs.sort();
    pairing.last_outputs.dedup();
    for file in (0..paths.len()).filter(|&file| usages[file] == Usage::None) {
        let clear = || inputs[file].iter().filter(|input| input.is_clear);
        let sure = clear().find(|input| input.is_plain || styles.contains(&style(input)));
        let is_answer = |answer: &Interpretation| answer.is_clear && !is_last_output(answer);
        if let Some(input) = sure.or(clear().next()) {
            let list = if sure.is_some() { &mut pairing.cases } else { &mut pairing.lone_inputs };
            if is_data(file) {
                list.push(CaseFiles::new(input, file, None));
            }
        } else if answers[file].iter().any(is_answer) && !has_answered_case(file) && is_data(file) {
            pairing.orphans.push(file);
        }
    }
    pairing.cases.sort_by_key(|case| case.input);
    make_names_unique(&mut pairing.cases, paths);
    make_names_unique(&mut pairing.lone_inputs, paths);
    pairing
}

impl CaseFiles {
    fn new(interpretation: &Interpretation, input: usize, answer: Option<usize>) -> Self {
        Self { name: interpretation.name.clone(), input, answer, is_plain: interpretation.is_plain }
    }
}

fn style<'a>(input: &Interpretation<'a>) -> (WordPlace, &'static str, &'a str) {
    (input.place, input.word, input.extension)
}

/// `log.txt` and `log.out` are not a case: an input with no word needs a number, or a folder of answers.
fn may_answer(answer: &Interpretation, input: &Interpretation) -> bool {
    let file = input.name.rsplit('/').next().unwrap_or_default();
    (input.place, answer.place) != (Bare, Name) || file.contains(|it: char| it.is_ascii_digit())
}

/// cpbooster's `A.out1`, whose answer is `A.ans1`. With it as the answer, any solution would pass.
fn is_last_output(answer: &Interpretation) -> bool {
    let number = answer.pattern.rsplit_once(".\0").map(|(_, after)| after).unwrap_or_default();
    answer.word == "out" && answer.extension.is_empty() && !number.is_empty() && is_number(number)
}

/// Beside `1.in`, the case in `in_1.txt` is named by its whole path.
fn make_names_unique(cases: &mut [CaseFiles], paths: &[&str]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for case in cases.iter() {
        *counts.entry(case.name.clone()).or_default() += 1;
    }
    for case in cases.iter_mut().filter(|case| !case.is_plain && counts[&case.name] > 1) {
        case.name = paths[case.input].into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// As in `name=input>answer`.
    fn cases(files: &str) -> String {
        let paths: Vec<&str> = files.split(' ').collect();
        let told = |case: &CaseFiles| {
            let answer = case.answer.map_or("", |answer| paths[answer]);
            format!("{}={}>{answer}", case.name, paths[case.input])
        };
        pair(&paths, |_| true).cases.iter().map(told).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn two_names_that_differ_in_a_word_are_one_case() {
        let table = [
            "A.Two-Sums_0 A.Two-Sums_input0.txt A.Two-Sums_output0.txt",
            "1 in_1.txt out_1.txt",
            "task.1a task.in.1a task.out.1a",
            "task.dummy.1 task.dummy.in.1 task.dummy.out.1",
            "subtask1/grader.1 subtask1/grader.in.1 subtask1/grader.expect.1",
            "abc1ocen in/abc1ocen.in out/abc1ocen.out",
            "01-01 in/01-01.txt out/01-01.txt",
            "01 in/01.in out/01.in",
            "x in/x.txt out/x.out",
            "in1 in/in1.txt out/in1.txt",
            "1 in/in1.txt out/out1.txt",
            "in/x in/x.in in/x.ans",
            "s1/01 in/s1/01.txt out/s1/01.txt",
            "test/1 test_in/1.txt test_out/1.txt",
            "test/1 test_in/1.in test_out/1.out",
            "00 input/input00.txt output/output00.txt",
            "input/1 input/input1.txt input/output1.txt",
            "1 inputs/1.txt expected/1.txt",
            "x x.txt out/x.txt",
            "001 001.dat 001.ans",
            "01 01 01.a",
            "1 1.txt 1_out.txt",
            "1 I.1 O.1",
            "A_1 A.in1 A.ans1",
            "task_01a task.i01a task.o01a",
            "Test01/TASK Test01/TASK.INP Test01/TASK.OUT",
            "1-task 1-task.in 1-task.ok",
            "task.1 task.1.in task.1.sol",
            "3 3/input.txt 3/output.txt",
            "ts1 ts1_input.txt ts1_output.txt",
            "sample_1 sampleInput1.txt sampleOutput1.txt",
            "1 input1.txt expected_output1.txt",
            "1 input1.in output1.out",
            "input1 input1.in input1.out",
            "1 1.in.txt 1.out.txt",
            "a a.in a.out",
            "out out.in out.ans",
            "all_in_one all_in_one.in all_in_one.ans",
        ];
        for row in table {
            let (name, files) = row.split_once(' ').unwrap();
            assert_eq!(cases(files), format!("{name}={}", files.replace(' ', ">")));
        }
    }

    #[test]
    fn look_alikes_are_not_paired() {
        let table = [
            ("input.txt output.txt gen_input.py gen_output.py i.cpp o.cpp 1.in.gz 1.out.gz", ""),
            ("lib lib.a main main.out notes.txt i1", ""),
            ("i_1.in o_1.in", "i_1=i_1.in> o_1=o_1.in>"),
            ("A.in1 A.out1", "A_1=A.in1>"),
            ("log.txt log.out notes.txt notes_out.txt", ""),
            ("1.in 1.ans 1.in.2 1.in_old in1 ts1_input.txt input/README", "1=1.in>1.ans"),
            ("in_1.txt out_1.txt in_2.txt big_input_3.txt", "1=in_1.txt>out_1.txt 2=in_2.txt>"),
            ("1.in 1.ans in1 out1", "1=1.in>1.ans in1=in1>out1"),
            ("input1.txt out1.txt output1.txt", "1=input1.txt>output1.txt"),
            ("01 01.a 01.out", "01=01>01.a"),
            ("1.in 1.output 1.sol", "1=1.in>1.sol"),
            (
                "x_in/1.in x_in/1.ans x_out/1.in x_out/1.ans",
                "x_in/1=x_in/1.in>x_in/1.ans x_out/1=x_out/1.in>x_out/1.ans",
            ),
            ("1.in out1.txt 1.my.out", "1=1.in>"),
            ("1.ans 1.in 1.out 1.txt", "1=1.in>1.ans"),
            ("1.in 1.ans in_1.txt out_1.txt", "1=1.in>1.ans in_1.txt=in_1.txt>out_1.txt"),
            (
                "in/p_in.txt in/p_out.txt out/p_in.txt out/p_out.txt",
                "p_in=in/p_in.txt>out/p_in.txt p_out=in/p_out.txt>out/p_out.txt",
            ),
        ];
        for (files, expected) in table {
            assert_eq!(cases(files), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_name_disturbs_its_neighbours(
            stems in prop::collection::btree_set("(in|out|a|i|o|ans|é|[0-9])([._-]?(in|out|ok|[0-9])){0,3}", 1..12),
            layout in prop::sample::select(vec![["*.in", "*.ans"], ["*.in", "*.out"], ["in/*.txt", "out/*.txt"]]),
        ) {
            let files = |stem: &String| layout.map(|pattern| pattern.replace('*', stem));
            let all: Vec<String> = stems.iter().flat_map(files).collect();
            let each = stems.iter().map(|stem| format!("{stem}={}", files(stem).join(">")));
            prop_assert_eq!(cases(&all.join(" ")), each.collect::<Vec<_>>().join(" "));
        }
    }
}
