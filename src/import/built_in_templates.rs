//! The template of each built-in language.

/// File names with their text.
pub fn built_in_templates(has_algo: bool) -> [(&'static str, &'static str); 9] {
    let rust = if has_algo {
        include_str!("starter/templates/main.rs")
    } else {
        include_str!("starter/templates/plain.rs")
    };
    [
        ("main.rs", rust),
        ("main.cpp", include_str!("starter/templates/main.cpp")),
        ("main.c", include_str!("starter/templates/main.c")),
        ("main.py", include_str!("starter/templates/main.py")),
        ("Main.java", include_str!("starter/templates/Main.java")),
        ("main.kt", include_str!("starter/templates/main.kt")),
        ("main.go", include_str!("starter/templates/main.go")),
        ("main.cs", include_str!("starter/templates/main.cs")),
        ("main.js", include_str!("starter/templates/main.js")),
    ]
}
