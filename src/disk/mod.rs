//! Files as the product needs them: text as users save it, writes that are all or nothing, and
//! the cache. Every error names its file.
//!
//! Everything that depends on the operating system is in `unix`, which the other files call `os`.

mod cache;
mod copy;
mod credentials;
mod data;
mod line_ends;
mod lock;
mod output_file;
mod paths;
mod read;
mod spool;
#[cfg(unix)]
mod unix;
mod write;

#[cfg(unix)]
use unix as os;

pub use cache::{Cache, CacheFolder, key};
pub use copy::{LARGE, PrivateCopy};
pub use credentials::{CredentialFiles, credential_paths};
pub use data::for_each_block;
pub use line_ends::{LineEnds, crlf_to_lf, plain_line_ends};
pub use lock::FolderLock;
pub use os::{
    FileId, Stamp, UserId, is_link_loop, is_readable, is_world_writable, is_writable,
    make_executable, open, path_from_bytes, refuse_special, was_moved,
};
pub use output_file::OutputFile;
pub use paths::{children, current_folder, modified, relative, shown};
pub use read::{decoded, read, read_piped_text, read_text};
pub use spool::Spool;
pub use write::{create, write};
