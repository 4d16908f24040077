//! Making one value follow from a list, so that a question such as "do some elements add up to s?" or
//! "does this word occur in the text?" has the answer yes. On random input it almost never does.

use super::rng::Rng;
use super::sketch::{BLANK, Column, Sketch};
use super::sketch_path::Path;
use crate::spec::model::{Model, Role};
use crate::spec::range::INFINITY;

/// Sets a number to the sum, or the xor, of some elements of a list.
pub fn sum(model: &Model, whole: &mut Sketch, rng: &mut Rng) -> Option<()> {
    let is_number = |column: &&Column| {
        model.variables[column.var].role == Role::Number && !model.is_size(column.var)
    };
    let any_column = |run: &Sketch, rng: &mut Rng| {
        let columns = Vec::from_iter(run.columns.iter().filter(is_number));
        columns.get(rng.below(columns.len())).map(|&column| column.clone())
    };
    let list = any_column(Path::to_list(whole, rng)?.get(whole)?, rng)?;
    let (path, target) = (0..8).find_map(|_| {
        let path = Path::to_values(whole, rng)?;
        let target = any_column(path.get(whole)?, rng)?;
        (target.var != list.var).then_some((path, target.var))
    })?;
    let column = path.get_mut(whole)?.columns.iter_mut().find(|column| column.var == target)?;
    let (way, is_xor) = (rng.below(4), rng.one_in(8));
    // Each value takes time, so a long list of queries gets only some.
    for _ in 0..column.values.len().min(16) {
        let (part, pair) =
            (rng.part(list.values.len()), [(); 2].map(|()| rng.below(list.values.len())));
        let row = rng.below(column.values.len());
        let is_taken = |&(at, value): &(usize, &i128)| {
            *value != BLANK
                && match way {
                    0 => part.contains(&at),
                    1 => pair.contains(&at),
                    2 => true,
                    _ => rng.one_in(2),
                }
        };
        let taken = list.values.iter().enumerate().filter(is_taken).map(|(_, &value)| value);
        let combine = |a: i128, b| if is_xor { a ^ b } else { a.saturating_add(b) };
        column.values[row] = taken.fold(0, combine).max(-INFINITY);
    }
    Some(())
}

/// Makes a word, or a list of numbers, equal to another one or to a part of it. With
/// `may_resize`, it can get another length.
pub fn copy(model: &Model, whole: &mut Sketch, may_resize: bool, rng: &mut Rng) -> Option<()> {
    let mut flat_list = || {
        let mut paths = (0..8).filter_map(|_| Path::to_list(whole, rng));
        paths.find_map(|path| match path.get(whole)? {
            Sketch { columns, lists, .. } if columns.len() == 1 && lists.is_empty() => {
                Some((path, columns[0].clone()))
            }
            _ => None,
        })
    };
    let ((_, from), (path, mut into)) = (flat_list()?, flat_list()?);
    if model.variables[from.var].role != model.variables[into.var].role {
        return None;
    }
    if may_resize && rng.one_in(2) {
        into.values = from.values;
    } else {
        let length = from.values.len().min(into.values.len());
        let [source, target] = [&from, &into].map(|it| rng.below(it.values.len() - length + 1));
        into.values[target..][..length].copy_from_slice(&from.values[source..][..length]);
    }
    path.replace(
        whole,
        Sketch { rows: into.values.len(), columns: vec![into], ..Sketch::default() },
    )
}
