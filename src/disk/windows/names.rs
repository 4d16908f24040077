//! How paths are spelled, and which names a file can have.

use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

use crate::model::FORBIDDEN_ON_WINDOWS;

const DEVICES: [&str; 4] = ["CON", "PRN", "AUX", "NUL"];
const NUMBERED_DEVICES: [&str; 2] = ["COM", "LPT"];

/// Without links, and without the prefix `\\?\`, which compilers do not understand.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = path.as_ref().canonicalize()?;
    Ok(real.to_str().and_then(without_prefix).map_or(real, PathBuf::from))
}

fn without_prefix(real: &str) -> Option<String> {
    let rest = real.strip_prefix(r"\\?\")?;
    match rest.strip_prefix("UNC") {
        Some(share) => Some(format!(r"\{share}")),
        None => (rest.get(1..2) == Some(":")).then(|| rest.into()),
    }
}

/// The system gives it as it was typed, in any letter case and perhaps with short names.
pub fn current_folder() -> io::Result<PathBuf> {
    // We never leave it, and Windows lets nobody rename it meanwhile.
    static REAL: OnceLock<PathBuf> = OnceLock::new();
    let typed = std::env::current_dir()?;
    Ok(REAL.get_or_init(|| real_path(&typed).unwrap_or(typed)).clone())
}

/// Another name for a folder of our own, which it makes. Many builds of GCC and its linker cannot open
/// a path that is not ASCII, such as one with the user's name. Its short name is, if the drive has one.
pub fn spelled_for_compilers(folder: PathBuf) -> PathBuf {
    if folder.as_os_str().is_ascii() || fs::create_dir_all(&folder).is_err() {
        return folder;
    }
    let (long, mut short) =
        (Vec::from_iter(folder.as_os_str().encode_wide().chain([0])), [0; 1024]);
    // SAFETY: `long` ends with a zero, and the call is told how much room there is.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let short = short.get(..length as usize).filter(|short| !short.is_empty());
    short.map_or(folder, |short| OsString::from_wide(short).into())
}

/// Whether a file or a folder can have this name. With some others, a device or a hidden stream of
/// another file would be opened.
pub fn is_allowed_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let unnumbered = stem.strip_suffix(|last: char| last.is_ascii_digit());
    !(name.contains(|it: char| it < ' ' || it == '/' || FORBIDDEN_ON_WINDOWS.contains(&it))
        || name.ends_with(['.', ' '])
        || DEVICES.contains(&stem.as_str())
        || unnumbered.is_some_and(|device| NUMBERED_DEVICES.contains(&device)))
}

/// For a name in a source file or in a compiler's output. Most versions of GCC print names in the
/// system's code page, and newer tools in UTF-8.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return text.into(),
        Err(error) => error.into_bytes(),
    };
    let (mut wide, size) = (vec![0; bytes.len()], bytes.len().try_into().unwrap_or(0));
    // SAFETY: both buffers have `size` elements.
    let length =
        unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), size, wide.as_mut_ptr(), size) };
    OsString::from_wide(&wide[..length as usize]).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_path_is_spelled_as_people_and_compilers_spell_it() {
        assert_eq!(without_prefix(r"\\?\C:\a b").unwrap(), r"C:\a b");
        assert_eq!(without_prefix(r"\\?\UNC\school\home\a").unwrap(), r"\\school\home\a");
        assert_eq!(without_prefix(r"\\?\Volume{1}\a"), None);
    }

    #[test]
    fn devices_and_streams_are_no_names() {
        for name in ["con", "Aux.in", "nul .txt", "com1", "a:b", r"a\b", "a.", "a?"] {
            assert!(!is_allowed_name(name), "{name}");
        }
        for name in ["contest", "com", "com10", "1.in", ".hidden", "задача"] {
            assert!(is_allowed_name(name), "{name}");
        }
    }
}
