//! All that `disk` needs from Linux and macOS. It exports the same names as `windows`.

mod change;
mod metadata;
mod names;
mod open;
mod stamp;

pub use change::{lock_folder, open_to_edit, rename, set_modified, temp_file_in};
pub use metadata::{
    FileId, UserId, is_link_loop, is_readable, is_world_writable, is_writable, make_executable,
};
pub use names::{
    current_folder, find_program_from, is_allowed_name, path_from_bytes, real_path,
    spelled_for_compilers,
};
pub use open::{is_pipe, open, open_stream, refuse_special};
pub use stamp::{Stamp, replaced_at};
