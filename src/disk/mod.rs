//! Files as the product needs them: text as users save it, writes that are all or nothing, and
//! the cache. Every error names its file.
//!
//! Everything that depends on the operating system is in `unix` or `windows`, which the other files
//! call `os`.

mod cache;
mod copy;
mod credentials;
mod data;
mod folders;
mod line_ends;
mod lock;
mod output_file;
mod paths;
mod read;
mod spool;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
mod write;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub use cache::{Cache, CacheFolder, key, mark_used};
pub use copy::{LARGE, PrivateCopy};
pub use credentials::{CredentialFiles, credential_paths};
pub use data::for_each_block;
pub use folders::UserFolders;
pub use line_ends::{LineEnds, crlf_to_lf, plain_line_ends};
pub use lock::FolderLock;
pub use os::{
    FileId, Stamp, UserId, find_program_from, is_allowed_name, is_link_loop, is_readable,
    is_world_writable, is_writable, make_executable, open, open_to_edit, path_from_bytes,
    real_path, refuse_special, rename, replaced_at,
};
pub use output_file::OutputFile;
pub use paths::{
    children, current_folder, find_program, in_stored_case, is_hidden, modified, path_name,
    relative, relative_to, shown, slashed, slashed_text,
};
pub use read::{decoded, read, read_piped_text, read_text};
pub use spool::Spool;
pub use write::{create, write};
