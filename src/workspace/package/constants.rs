//! The `{{constants}}` of a 2025-09 package.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_norway::Value;

use crate::disk::{self, shown};
use crate::model::{Bytes, Filled};
use crate::workspace::walk::{WalkEntry, walk};

/// Of one program, before and after its constants are filled in.
const MAX_SIZE: Bytes = Bytes::mib(64);

/// By `name` and by `name.variant`.
#[derive(Default)]
pub struct Constants(HashMap<Vec<u8>, String>);

impl Constants {
    pub fn new(constants: &Value) -> Self {
        let entries = |map: &'_ Value| {
            let all = map.as_mapping().into_iter().flatten();
            all.filter_map(|(key, value)| Some((scalar(key)?, value.clone()))).collect::<Vec<_>>()
        };
        let mut all = HashMap::new();
        for (name, value) in entries(constants) {
            let plain = value.get("value").unwrap_or(&value);
            let variants = entries(&value).into_iter().chain([("value".into(), plain.clone())]);
            let variants = variants.map(|(variant, value)| (format!("{name}.{variant}"), value));
            for (key, value) in variants.chain([(name.clone(), plain.clone())]) {
                all.extend(scalar(&value).map(|text| (key.into_bytes(), text)));
            }
        }
        Self(all)
    }

    /// Braces around anything else, as in `{{1}}`, stay as they are.
    pub fn fill(&self, text: &[u8]) -> Result<Vec<u8>> {
        let is_name_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
        let (mut filled, mut rest) = (Vec::new(), text);
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            let inside = &rest[start + 2..];
            let (name, after) = inside.split_at(inside.iter().take_while(is_name_part).count());
            filled.extend(&rest[..start]);
            if let (Some(value), Some(after)) = (self.0.get(name), after.strip_prefix(b"}}")) {
                filled.extend(value.bytes());
                rest = after;
            } else {
                filled.push(b'{');
                rest = &rest[start + 1..];
            }
            ensure!(filled.len() as u64 <= MAX_SIZE.0, "with its constants, it is over {MAX_SIZE}");
        }
        filled.extend(rest);
        Ok(filled)
    }

    /// The file or folder at `path` with its constants filled in; nothing if it has none.
    pub fn fill_program(&self, path: &Path) -> Result<Option<Filled>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let (filled, has_changed) = self.read_filled(path)?;
        Ok(has_changed.then_some(filled))
    }

    /// Also says whether it had any constants.
    pub fn read_filled(&self, path: &Path) -> Result<(Filled, bool)> {
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let (mut files, mut size, mut has_changed) = (Vec::new(), 0, false);
        let mut add = |file: &Path| {
            let mut text = Vec::new();
            disk::open(file)?.take(MAX_SIZE.0 + 1).read_to_end(&mut text)?;
            let filled = self.fill(&text)?;
            has_changed |= filled != text;
            size += filled.len().max(text.len()) as u64;
            ensure!(size <= MAX_SIZE.0, "{} is over {MAX_SIZE}", shown(path));
            files.push((file.strip_prefix(folder)?.to_owned(), filled));
            Ok(())
        };
        if path.is_dir() {
            walk(path, |file, entry| match entry {
                WalkEntry::File => add(file).map(|()| true),
                _ => Ok(true),
            })?;
        } else {
            add(path)?;
        }
        Ok((Filled { folder: folder.into(), files }, has_changed))
    }
}

/// A number or a string, as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::Number(number) => Some(number.to_string()),
        other => other.as_str().map(String::from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_defined_names_are_filled_in() {
        let yaml = "n: 5\neps: 1e-6\nk: {value: 7, tex: seven}\nloop: '{{n}}'";
        let constants = Constants::new(&serde_norway::from_str(yaml).unwrap());
        let text =
            b"{{n}} {{n.value}} {{eps}} {{k}} {{k.tex}} {{{n}}} {{m}} {{ n }} {{loop}} \xff{{n";
        let filled = b"5 5 1e-6 7 seven {5} {{m}} {{ n }} {{n}} \xff{{n";
        assert_eq!(constants.fill(text).unwrap(), filled);
    }
}
