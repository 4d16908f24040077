//! Names for the values of a draft, as a statement would choose them.

#[derive(Clone, Copy)]
pub enum Role {
    Size,
    Number,
    List,
    Word,
    Grid,
}

#[derive(Default)]
pub struct Names(Vec<String>);

impl Names {
    /// A name that has not been given out. `t` counts the tests, and `i` is an index.
    pub fn next(&mut self, role: Role) -> String {
        let preferred = match role {
            Role::Size => "nmqkh",
            Role::Number => "xyzwuvlrk",
            Role::List => "abcdp",
            Role::Word => "sw",
            Role::Grid => "g",
        };
        let letters = preferred.chars().chain("abcdfghkmnopqrsuvwxyz".chars()).map(String::from);
        let mut names = letters.chain((1..).map(|number| format!("value{number}")));
        let name = names.find(|name| !self.0.contains(name)).unwrap_or_default();
        self.0.push(name.clone());
        name
    }
}
