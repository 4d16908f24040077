//! A temporary folder to run `judge` in, and what a run of it gives.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// The variable that moves the home folder, and with it the address of a mock judge.
pub const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };

pub struct Fixture {
    _folder: TempDir,
    /// Where commands run. Its parent holds the configuration folder and any private cache.
    pub root: PathBuf,
    pub cache: PathBuf,
}

impl Fixture {
    /// Shares a build cache with the other tests, so that each program is compiled once.
    pub fn new() -> Self {
        Self::in_folder("work")
    }

    pub fn in_folder(name: &str) -> Self {
        let folder = TempDir::new().unwrap();
        // On Windows, a canonical path has a prefix that no user's folder has.
        let real = if cfg!(windows) {
            folder.path().into()
        } else {
            folder.path().canonicalize().unwrap()
        };
        let root = real.join(name);
        fs::create_dir(&root).unwrap();
        let cache = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap().join("cache");
        Self { _folder: folder, root, cache }
    }

    pub fn with_own_cache() -> Self {
        let fixture = Self::new();
        Self { cache: fixture.root.with_file_name("cache"), ..fixture }
    }

    /// Runs commands in this repository, which they must leave as it is.
    pub fn in_repository() -> Self {
        Self { root: REPOSITORY.into(), ..Self::new() }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// An executable shell script.
    #[cfg(unix)]
    pub fn script(&self, relative: &str, body: &str) -> &Self {
        // Written by another process: a file that we had open while another test forked could
        // not be executed.
        let draft = format!("{relative}.draft");
        self.write(&draft, format!("#!/bin/sh\n{body}\n"));
        assert!(
            Command::new("cp")
                .args([self.path(&draft), self.path(relative)])
                .status()
                .unwrap()
                .success()
        );
        fs::remove_file(self.path(&draft)).unwrap();
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// `stem.in` and `stem.ans`.
    pub fn case(&self, stem: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{stem}.in"), input).write(&format!("{stem}.ans"), answer)
    }

    /// Makes `.sh` files a language, for programs whose language does not matter.
    pub fn with_shell_language(&self) -> &Self {
        self.write(
            "judge.toml",
            "[languages.shell]\nextensions = [\"sh\"]\nrun = \"sh {source}\"\n",
        )
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// `judge` with arguments split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(JUDGE);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Any program, in the surroundings that `judge` gets.
    pub fn program(&self, name: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(name);
        command
            .current_dir(&self.root)
            .env("XDG_CACHE_HOME", &self.cache)
            .env("XDG_CONFIG_HOME", self._folder.path().join("config"))
            .env("COLUMNS", "80")
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("CI")
            .stdin(Stdio::null());
        command
    }

    pub fn judge(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    pub fn judge_with_input(&self, arguments: &str, input: &str) -> Outcome {
        let mut command = self.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// The `--json` objects of one kind. Every line of stdout must be an object.
    pub fn events(&self, kind: &str) -> Vec<Value> {
        let all = self.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        all.filter(|event| event["event"] == kind).collect()
    }

    /// From `--json`: the groups and then the total, as in `small=30/30 30/100`.
    #[track_caller]
    pub fn has_scores(self, expected: &str) -> Self {
        let points = |event: &Value| format!("{}/{}", event["score"], event["max"]);
        let of_group =
            |event: &Value| format!("{}={}", event["group"].as_str().unwrap(), points(event));
        let mut each: Vec<String> = self.events("group").iter().map(of_group).collect();
        each.extend(self.events("score").iter().map(points));
        assert_eq!(each.join(" "), expected, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// From `--json`, as in `1=AC 2=WA`.
    #[track_caller]
    pub fn has_verdicts(self, expected: &str) -> Self {
        let text = |event: &Value, key| event[key].as_str().unwrap().to_owned();
        let each: Vec<String> = self
            .events("case")
            .iter()
            .map(|case| text(case, "case") + "=" + &text(case, "verdict"))
            .collect();
        assert_eq!(each.join(" "), expected, "\n{}{}", self.stdout, self.stderr);
        self
    }
}

/// Python's installer for Windows has no `python3`.
pub fn installed_name(tool: &str) -> &str {
    if cfg!(windows) && tool == "python3" { "python" } else { tool }
}

/// Whether a test that needs `tools` can run. CI has them all, so there it must.
pub fn has_tools(tools: &[&str]) -> bool {
    let missing = tools.iter().find(|tool| which::which(installed_name(tool)).is_err());
    let Some(missing) = missing else { return true };
    assert!(std::env::var_os("JUDGE_TESTS_SKIP_NOTHING").is_none(), "`{missing}` is not installed");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Straight to stderr, which the test runner does not hide.
    _ = writeln!(std::io::stderr(), "skipped {test}: it needs `{missing}`");
    false
}

/// `name` is such as `-KILL`.
pub fn signal(name: &str, child: &Child) {
    let line = format!("kill {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

pub fn is_alive(pid: &str) -> bool {
    Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success()
}

/// Waits for something that must happen. The deadline only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
