//! Puts the words of a list in order, once the whole list is printed.

use std::ops::Range;

use crate::spec::model::{Loop, Model, Node, compare_words};
use crate::spec::var_set::{Var, VarSet};

pub struct WordPlaces {
    /// The letters of the words that must be in order.
    vars: VarSet,
    /// Where the text has such words of the lists that have not ended, in ascending order.
    places: Vec<(Var, Range<usize>)>,
}

impl WordPlaces {
    pub fn new(model: &Model) -> Self {
        let sorted = model.loops.iter().flat_map(|list| &list.sorted_words);
        Self { vars: sorted.map(|words| words.var).collect(), places: Vec::new() }
    }

    /// Forgets the words that a retry has removed from the text.
    pub fn truncate(&mut self, length: usize) {
        while self.places.pop_if(|(_, place)| place.end > length).is_some() {}
    }

    /// Takes note of a word that has just been printed, or sorts the words of a list.
    pub fn end_list(&mut self, model: &Model, list: &Loop, length: usize, text: &mut [u8]) {
        if let [Node::Value(letter)] = list.body[..]
            && self.vars.contains(letter)
        {
            self.places.push((letter, text.len() - length..text.len()));
        }
        let own: VarSet = list.sorted_words.iter().map(|words| words.var).collect();
        let others = self.places.iter().rposition(|(var, _)| !own.contains(*var));
        let places = self.places.split_off(others.map_or(0, |last| last + 1));
        let Some(start) = places.first().map(|(_, place)| place.start) else { return };
        let mut words: Vec<_> = places.iter().map(|(_, place)| &text[place.clone()]).collect();
        for var in own.iter() {
            let numbers = Vec::from_iter((0..places.len()).filter(|&at| places[at].0 == var));
            let mut sorted = Vec::from_iter(numbers.iter().map(|&at| words[at]));
            sorted
                .sort_unstable_by(|a, b| compare_words(a, b, model.variables[var].is_long_number));
            numbers.into_iter().zip(sorted).for_each(|(at, word)| words[at] = word);
        }
        let (mut sorted, mut end) = (Vec::new(), start);
        for ((_, place), word) in places.iter().zip(words) {
            sorted.extend_from_slice(&text[end..place.start]);
            sorted.extend_from_slice(word);
            end = place.end;
        }
        text[start..end].copy_from_slice(&sorted);
    }
}
