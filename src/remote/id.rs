//! Parts of a problem's ID, made from a URL.

use crate::model::{Url, percent_decode};

/// Words of a URL that do not tell one problem from another.
const COMMON_WORDS: [&str; 14] = [
    "problem", "problems", "task", "tasks", "contest", "contests", "index", "view", "page", "id",
    "php", "aspx", "jsp", "html",
];

/// Whether a part of a URL can stand unchanged in a path, a command or another URL.
pub(super) fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    text.len() <= 100
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(is_allowed)
}

/// The folder for a server's problems. It has a dot or a suffix, so it is neither a known
/// judge's folder nor `lib`.
pub(super) fn server_folder(url: &Url) -> String {
    let host = url.site_name();
    let name = match url.port() {
        Some(port) => format!("{host}-{port}"),
        None => host.to_owned(),
    };
    if is_name(&name) && host.contains('.') { name } else { slug(&name) }
}

/// The last few distinctive words of `text`, and a digest of all of it.
pub(super) fn slug(text: &str) -> String {
    let text = text.trim_end_matches('/');
    let decoded = percent_decode(text).to_ascii_lowercase();
    let digest = blake3::hash(text.as_bytes()).to_hex();
    let mut words: Vec<&str> = decoded
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| (1..=20).contains(&word.len()) && !COMMON_WORDS.contains(word))
        .take(4)
        .collect();
    words.reverse();
    words.push(&digest[..6]);
    words.join("-")
}
