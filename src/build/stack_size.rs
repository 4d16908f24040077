//! Setting the size of a Windows program's stack, which is a field in the header of its file.
//!
//! Each linker has its own option for that field, and a user's command may start any of them. So the
//! field is written directly, as the last step of linking.

use std::fs::File;
use std::io::ErrorKind::{InvalidData, UnexpectedEof};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::disk;
use crate::model::Bytes;

/// Where the file says at which offset its PE header starts.
const HEADER_POINTER: u64 = 0x3C;
/// From the start of that header: whether it is for 32 or 64 bits, and `SizeOfStackReserve`.
const MAGIC: u64 = 24;
const STACK_RESERVE: u64 = 96;

/// Each thread reserves this much, and such a program has only 2 GiB of addresses.
const LARGEST_FOR_32_BITS: Bytes = Bytes::mib(256);

/// A file that is missing, or is not such a program, is left alone.
pub fn set(program: &Path, size: Bytes) -> io::Result<()> {
    if !program.is_file() {
        return Ok(());
    }
    let mut file = disk::open_to_edit(program)?;
    let (header, magic) = match read_header(&mut file) {
        Err(error) if matches!(error.kind(), InvalidData | UnexpectedEof) => return Ok(()),
        read => read?,
    };
    let value = match magic {
        0x10B => size.min(LARGEST_FOR_32_BITS).0.to_le_bytes()[..4].to_vec(),
        0x20B => size.0.to_le_bytes().to_vec(),
        _ => return Ok(()),
    };
    file.seek(SeekFrom::Start(header + STACK_RESERVE))?;
    file.write_all(&value)
}

/// Its offset and its magic number.
fn read_header(file: &mut File) -> io::Result<(u64, u16)> {
    let mut read = |offset| {
        let mut bytes = [0; 4];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    let header = u32::from_le_bytes(read(HEADER_POINTER)?).into();
    if !read(0)?.starts_with(b"MZ") || read(header)? != *b"PE\0\0" {
        return Err(InvalidData.into());
    }
    let [low, high, ..] = read(header + MAGIC)?;
    Ok((header, u16::from_le_bytes([low, high])))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_the_field_changes_and_only_in_a_program() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("program.exe");
        for (start, magic, field) in [
            (b"MZ", 0x20B_u16, [0, 0, 0, 0x40, 0, 0, 0, 0]),
            (b"MZ", 0x10B, [0, 0, 0, 0x10, 7, 7, 7, 7]),
            (b"#!", 0x20B, [7; 8]),
        ] {
            let mut bytes = [7; 256];
            bytes[..2].copy_from_slice(start);
            bytes[0x3C..0x44].copy_from_slice(b"\x40\0\0\0PE\0\0");
            bytes[0x58..0x5A].copy_from_slice(&magic.to_le_bytes());
            fs::write(&path, bytes).unwrap();
            set(&path, Bytes::mib(1024)).unwrap();
            bytes[0xA0..0xA8].copy_from_slice(&field);
            assert_eq!(fs::read(&path).unwrap(), bytes);
        }
    }
}
