//! The clipboard and the browser, either of which a machine may lack.

use std::env;
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use crate::model::split_command;
use crate::process::detached_command;

const OPEN_COMMANDS: &[&str] = cfg_select! {
    windows => &["rundll32 url.dll,FileProtocolHandler"],
    target_os = "macos" => &["open"],
    _ => &["xdg-open", "wslview"],
};

/// A browser may run until it is closed, so one that has not failed by now counts as working.
const START_TIMEOUT: Duration = Duration::from_secs(2);

/// Puts a file's text on the clipboard, and says whether that worked.
#[cfg(windows)]
pub fn copy(file: &Path) -> bool {
    crate::disk::read_text(file)
        .is_ok_and(|text| clipboard_win::set_clipboard_string(&text).is_ok())
}

/// Puts a file's text on the clipboard, and says whether that worked.
#[cfg(unix)]
pub fn copy(file: &Path) -> bool {
    /// They copy their input. One that has no display to talk to fails, and the next is tried.
    const COPY_COMMANDS: [&str; 5] =
        ["wl-copy", "xclip -selection clipboard", "xsel --clipboard --input", "pbcopy", "clip.exe"];
    COPY_COMMANDS
        .iter()
        .any(|copier| std::fs::File::open(file).is_ok_and(|text| start(copier, None, text.into())))
}

/// Opens a web page, with `$BROWSER` if that is set, and says whether that worked.
pub fn open(url: &str) -> bool {
    let open_with = |opener: &str| start(opener, Some(url), Stdio::null());
    match env::var("BROWSER") {
        Ok(browsers) if !browsers.is_empty() => {
            browsers.split(if cfg!(windows) { ';' } else { ':' }).any(open_with)
        }
        _ => OPEN_COMMANDS.iter().copied().any(open_with),
    }
}

fn start(command: &str, url: Option<&str>, input: Stdio) -> bool {
    let words = split_command(command).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        return false;
    };
    // Ctrl-C, while we wait for a verdict, must not close the browser or empty the clipboard.
    let child = detached_command(program)
        .args(arguments.iter().filter(|word| *word != "%s"))
        .args(url)
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let Ok(mut child) = child else {
        return false;
    };
    let deadline = Instant::now() + START_TIMEOUT;
    while Instant::now() < deadline {
        match child.try_wait() {
            Ok(None) => thread::sleep(Duration::from_millis(5)),
            ended => return matches!(ended, Ok(Some(status)) if status.success()),
        }
    }
    true
}
