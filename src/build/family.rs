//! The compilers that are understood well enough to say what they read.

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Rustc,
    /// Clang too.
    Gcc,
    Javac,
    /// PyPy too.
    Python,
    Other,
}

impl Family {
    pub fn of(command: &[String]) -> Self {
        Self::find(command).map_or(Self::Other, |(_, family)| family)
    }

    /// How many words name the compiler: two where the first is a wrapper such as `ccache`.
    pub fn name_length(command: &[String]) -> usize {
        Self::find(command).map_or(1, |(index, _)| index + 1).min(command.len())
    }

    fn find(command: &[String]) -> Option<(usize, Self)> {
        let mut names =
            command.iter().take(2).enumerate().filter(|(_, word)| !word.starts_with('-'));
        names.find_map(|(index, word)| {
            let mut parts = word.rsplit('/').next().unwrap_or(word).split('-');
            let family = parts.find_map(|part| match part {
                "rustc" => Some(Self::Rustc),
                "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++" => Some(Self::Gcc),
                "javac" => Some(Self::Javac),
                _ => ["python", "pypy"]
                    .contains(&part.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'))
                    .then_some(Self::Python),
            });
            Some((index, family?))
        })
    }
}
