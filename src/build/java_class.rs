//! Java names a program by its class, which need not be the name of its file.

/// The class that a judge expects the file to be named after.
pub fn java_file_class(text: &str) -> Option<String> {
    let classes = Classes::of(text);
    classes.public.or(classes.main)
}

/// The class with a `main` method, after its package if it is in one.
pub fn java_main_class(text: &str) -> Option<String> {
    let classes = Classes::of(text);
    classes.main.is_some().then(|| classes.start_class(""))
}

/// The top-level classes.
pub fn java_classes(text: &str) -> Vec<String> {
    Classes::of(text).all
}

#[derive(Debug, Default, PartialEq)]
pub struct Classes {
    pub package: Option<String>,
    /// The top-level class that is public.
    pub public: Option<String>,
    /// The top-level class with a `main` method.
    main: Option<String>,
    all: Vec<String>,
}

impl Classes {
    /// The name that starts the program. With no `main` method in sight, the file's stem is used.
    pub fn start_class(self, stem: &str) -> String {
        let class = self.main.as_deref().unwrap_or(stem);
        self.package.map_or(class.into(), |package| format!("{package}.{class}"))
    }

    pub fn of(text: &str) -> Self {
        let words = words(text);
        let mut classes = Self::default();
        let (mut depth, mut is_public, mut class) = (0, false, None);
        for pair in words.windows(2) {
            match (depth, pair[0], pair[1]) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", name) => classes.package = Some(name.into()),
                (0, "public", _) => is_public = true,
                (0, "class" | "interface" | "enum" | "record", name) => {
                    class = Some(name.to_owned());
                    classes.all.push(name.into());
                    if std::mem::take(&mut is_public) {
                        classes.public.clone_from(&class);
                    }
                }
                (1, "void", "main") if classes.main.is_none() || class == classes.public => {
                    classes.main.clone_from(&class);
                }
                _ => {}
            }
        }
        classes
    }
}

/// Names and braces, outside comments and literals.
fn words(mut text: &str) -> Vec<&str> {
    let is_name_part = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let enclosures =
            [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = enclosures.into_iter().find(|(open, _)| text.starts_with(open))
        {
            let mut inside = text[open.len()..].chars();
            while !inside.as_str().starts_with(close)
                && let Some(character) = inside.next()
            {
                if character == '\\' && open == close {
                    inside.next();
                }
            }
            text = inside.as_str().strip_prefix(close).unwrap_or_default();
            continue;
        }
        let length = text.find(|c| !is_name_part(c)).unwrap_or(text.len()).max(first.len_utf8());
        if is_name_part(first) || "{}".contains(first) {
            words.push(&text[..length]);
        }
        text = &text[length..];
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_classes_past_comments_and_literals() {
        let text = r#"package a.b; // public class No {
            final class Runner { char c = '{'; String s = "\"}"; static class Inner {}
                public static void main(String[] args) {} }
            /* } */ public final class Shown {}"#;
        let name = |name: &str| Some(name.to_owned());
        assert_eq!(
            Classes::of(text),
            Classes {
                package: name("a.b"),
                public: name("Shown"),
                main: name("Runner"),
                all: vec!["Runner".into(), "Shown".into()]
            }
        );
    }
}
