//! Cases that are links to the same files, as when a package has one case in several groups.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use crate::disk::FileId;
use crate::model::{Case, Data, Problem};

/// All that a case's run and its check depend on.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    input: FileId,
    answer: Option<FileId>,
    /// A checker may read the group from it.
    file_name: Option<&'a OsStr>,
    jury_arguments: Option<&'a [String]>,
}

/// For each case that has such a twin, the position of the first of them.
pub fn first_of_linked(problem: &Problem) -> HashMap<usize, usize> {
    let mut firsts: HashMap<Identity, Vec<usize>> = HashMap::new();
    let mut linked = HashMap::new();
    for (position, case) in problem.cases.iter().enumerate() {
        let Some(identity) = identity(problem, case) else { continue };
        let candidates = firsts.entry(identity).or_default();
        match candidates.iter().find(|first| problem.cases[**first].comparison == case.comparison) {
            Some(&first) => linked.extend([(first, first), (position, first)]),
            None => candidates.push(position),
        }
    }
    linked
}

fn identity<'a>(problem: &Problem, case: &'a Case) -> Option<Identity<'a>> {
    let id = |data: &Data| FileId::of(data.path()?).ok();
    let has_jury = problem.kind.sources().next().is_some();
    Some(Identity {
        input: id(&case.input)?,
        answer: match &case.answer {
            Some(answer) => Some(id(answer)?),
            None => None,
        },
        file_name: case.input.path().and_then(Path::file_name).filter(|_| has_jury),
        jury_arguments: case.jury_arguments.as_deref(),
    })
}
