//! The keys of `--watch` on a terminal.

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Rerun,
    Verbose,
    /// Switches between all the problems of a folder and the one that was saved last.
    All,
    /// Runs the command of this name on the solution.
    Command(&'static str),
    Quit,
}

const KEYS: [(char, Key); 8] = [
    ('r', Key::Rerun),
    ('v', Key::Verbose),
    ('a', Key::All),
    ('d', Key::Command("debug")),
    ('s', Key::Command("stress")),
    ('b', Key::Command("bench")),
    ('u', Key::Command("submit")),
    ('q', Key::Quit),
];

/// The keys that mean something for one command line.
#[derive(Clone)]
pub struct Keys(Vec<(char, Key)>);

impl Keys {
    pub fn new(is_on_folder: bool, has_source: bool) -> Self {
        let applies = |(_, key): &(char, Key)| match key {
            Key::All => is_on_folder,
            Key::Command(_) => has_source,
            Key::Rerun | Key::Verbose | Key::Quit => true,
        };
        Self(KEYS.into_iter().filter(applies).collect())
    }

    pub fn find(&self, typed: char) -> Option<Key> {
        let letter = if typed == '\n' { 'r' } else { typed.to_ascii_lowercase() };
        self.0.iter().find(|(own, _)| *own == letter).map(|&(_, key)| key)
    }

    /// Each letter with the word that the screen shows for it.
    pub fn legend(&self) -> Vec<(char, &'static str)> {
        let word = |key| match key {
            Key::Rerun => "rerun",
            Key::Verbose => "verbose",
            Key::All => "all",
            Key::Command(name) => name,
            Key::Quit => "quit",
        };
        self.0.iter().map(|&(letter, key)| (letter, word(key))).collect()
    }
}
