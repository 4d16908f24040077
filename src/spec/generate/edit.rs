//! Makes a new valid input from an old one, by a few random edits of its values and lists.

use std::ops::Range;

use super::attempts::follow;
use super::edit_values::ValueEditor;
use super::request::{EditRequest, GeneratedInput, InputRequest, Scale};
use super::rng::Rng;
use super::sketch::Sketch;
use super::sketch_path::Path;
use super::{plant, rearrange};
use crate::spec::model::Model;

/// An edit can break a rule in a way that the generator cannot repair, or change nothing.
const MAX_ATTEMPTS: usize = 12;

pub fn edit(model: &Model, request: &EditRequest) -> Option<GeneratedInput> {
    let original = Sketch::read(model, request.input)?;
    let other = Sketch::read(model, request.other).unwrap_or_default();
    let rng = &mut Rng::new(request.seed);
    let editor = ValueEditor { model, request };
    (0..MAX_ATTEMPTS).find_map(|_| {
        let mut sketch = original.clone();
        for _ in 0..rng.pick(&[1, 1, 1, 2, 2, 3, 4, 8]) {
            match rng.below(if sketch.lists.is_empty() { 10 } else { 21 }) {
                ..10 => _ = editor.edit(&mut sketch, rng),
                10 => _ = rearrange::at_random(model, &mut sketch, rng),
                11 => _ = splice(&mut sketch, &other, rng),
                12 => _ = plant::copy(model, &mut sketch, true, rng),
                13 => _ = plant::sum(model, &mut sketch, rng),
                _ => _ = edit_rows(&mut sketch, request.max_values, rng),
            }
        }
        let length = rng.pick(&[2, 8, 30]);
        let is_small = request.has_small_values || rng.one_in(2);
        let scale = if is_small { Scale::SmallValues(length) } else { Scale::AnyValues(length) };
        let blanks = InputRequest { seed: rng.next(), scale, shape: None, fixed: request.fixed };
        let printed = follow(model, &blanks, &sketch, request.max_values)?;
        (printed.text != request.input)
            .then(|| GeneratedInput::new(printed.text, printed.values as u128))
    })
}

/// Removes, adds, repeats or moves a part of one list.
fn edit_rows(whole: &mut Sketch, max_rows: usize, rng: &mut Rng) -> Option<()> {
    let path = Path::to_list(whole, rng)?;
    let length = path.get(whole)?.rows;
    let (mut rows, part) = (Vec::from_iter(0..length), rng.part(length));
    let anywhere = rng.below(length + 1);
    let place = rng.pick(&[anywhere, part.end, length]);
    match rng.below(10) {
        0 => _ = rows.drain(part),
        1 => rows = part.collect(),
        2 | 3 => {
            let blanks = 1 + rng.magnitude(length as u128) as usize / 2;
            insert(&mut rows, place, std::iter::repeat_n(length, blanks));
        }
        4 | 5 => insert(&mut rows, place, part),
        6 => {
            let copies = 1 + rng.magnitude((max_rows / 2 / part.len().max(1)) as u128) as usize;
            insert(&mut rows, place, std::iter::repeat_n(part, copies).flatten());
        }
        7 => rows[part].reverse(),
        8 if length > 0 => rows.swap(part.start, rng.below(length)),
        _ => rows[part.start..].rotate_left(part.len()),
    }
    let together = rows.len() != length || rng.one_in(2);
    path.select(whole, &rows, together)
}

fn insert(rows: &mut Vec<usize>, place: usize, new: impl Iterator<Item = usize>) {
    rows.splice(place..place, new);
}

/// Ends a list with the end of the same list in another input.
fn splice(whole: &mut Sketch, other: &Sketch, rng: &mut Rng) -> Option<()> {
    let path = Path::to_list(whole, rng)?;
    let theirs = (0..8).filter_map(|_| Path::to_list(other, rng)).find(|it| it.is_like(&path))?;
    let (ours, theirs) = (path.get(whole)?, theirs.get(other)?);
    let part = |list: &Sketch, rows: Range<usize>| list.select(&Vec::from_iter(rows));
    let mut joined = part(ours, 0..rng.below(ours.rows + 1));
    joined.append(&part(theirs, rng.below(theirs.rows)..theirs.rows));
    path.replace(whole, joined)
}
