//! Recognising a tester that is given as an interactor. Run as one, it would reject or accept every
//! solution without ever talking to it.

use anyhow::{Result, bail};

use crate::disk::{self, shown};
use crate::model::{JuryProgram, shell_quoted};

const STARTS_A_PROGRAM: [&str; 4] = ["Popen(", "execvp", "Command::new(", "ProcessBuilder("];
/// It calls itself a tester, or takes a whole command from its arguments.
const IS_FOR_CONTESTANTS: [&str; 6] =
    ["esting tool", "testing_tool", "args.program", "Popen(sys.argv[1:]", "<command>", "<program>"];

/// A stated protocol says that it is an interactor, unless its name says otherwise: that protocol may
/// be from a package or a workspace.
pub fn refuse_as_interactor(interactor: &JuryProgram) -> Result<()> {
    let path = &interactor.source.path;
    // It may be compiled already. Its build reports a file that cannot be read.
    let bytes = disk::read(path).unwrap_or_default();
    let has_any = |signs: &[&str]| {
        signs.iter().any(|sign| memchr::memmem::find(&bytes, sign.as_bytes()).is_some())
    };
    let is_named_so = interactor.source.name.to_lowercase().contains("test");
    let is_vouched_for = interactor.protocol.is_some() && !is_named_so;
    if is_vouched_for || !has_any(&STARTS_A_PROGRAM) || !has_any(&IS_FOR_CONTESTANTS) {
        return Ok(());
    }
    let name = shell_quoted(&disk::relative(path).to_string_lossy());
    let tool = match path.extension().and_then(|extension| extension.to_str()) {
        Some("py") => format!("python3 {name}"),
        None | Some("exe") => name,
        Some(_) => "PROGRAM".into(),
    };
    let input = if has_any(&["\"-f\"", "'-f'"]) { " -f {input}" } else { "" };
    bail!(
        "{} starts the solution itself, so it is a tester and not an interactor; use \
         --tester \"{tool}{input} {{command}}\", or `tester` in problem.toml. If it is an \
         interactor, name it interactor.* and state its `protocol`",
        shown(path)
    )
}
