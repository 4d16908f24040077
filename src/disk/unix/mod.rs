//! All that `disk` needs from Linux and macOS. A port to another system is a folder beside this one
//! that exports the same names.

mod metadata;
mod open;
mod stamp;

pub use metadata::{
    FileId, UserId, is_link_loop, is_pipe, is_readable, is_world_writable, is_writable,
    make_executable, path_from_bytes, temp_file_in, was_moved,
};
pub use open::{open, open_stream, refuse_special};
pub use stamp::Stamp;
