//! Licence notices, which stay in a bundle when other comments are removed.

pub fn is_notice(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    ["copyright", "license", "licence", "©"].iter().any(|word| comment.contains(word))
}
