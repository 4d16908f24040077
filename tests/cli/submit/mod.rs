//! `judge submit`, against the mock judges, for a user whose home, clipboard and browser are fakes.

mod aoc;
mod browser;
mod checks;
mod direct;
mod domjudge;
mod faults;
mod languages;
mod network;

use std::env;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use crate::fixture::{Fixture, Outcome, eventually};
use crate::mock_judges::{MockServer, kattis};

const SUM: &str = "read a b; echo $((a + b))\n";
const KATTIS_SUM: &str = "https://open.kattis.com/problems/sum";

/// Scripts need no compiler, and the mock judges take a language on trust.
const SETTINGS: &str = r#"
time_limit = "60s"
languages.shell = { extensions = ["sh"], run = "sh {source}" }
judges.kattis.languages.sh = "Python 3"
judges.domjudge.languages.sh = "Python 3"
judges.library-checker.languages.sh = "pypy3"
"#;

/// Every program that `submit` may start is this script.
const DESKTOP: &str = r#"
[ -e "$HOME/headless" ] && exit 1
case $0 in
  */browser) echo "$1" >> "$HOME/opened" ;;
  *) cat > "$HOME/clipboard" ;;
esac"#;

struct Contestant {
    fixture: Fixture,
}

impl Contestant {
    fn new() -> Self {
        let fixture = Fixture::new();
        fixture.script("home/bin/browser", DESKTOP);
        for copier in ["wl-copy", "xclip", "xsel", "pbcopy", "clip.exe"] {
            symlink("browser", fixture.path(&format!("home/bin/{copier}"))).unwrap();
        }
        Self { fixture }
    }

    /// With a right solution to the problem `a`, which is at this URL.
    fn solving(url: &str) -> Self {
        let user = Self::new();
        user.write("problems/a/problem.toml", format!("url = '{url}'")).configure("");
        user.write("problems/a/main.sh", SUM).fixture.case("cases/a/1", "1 2\n", "3\n");
        user
    }

    fn at_kattis(verdict: u32) -> (Self, MockServer) {
        let (user, server) = (Self::solving(KATTIS_SUM), kattis::start(verdict));
        user.write("home/.kattisrc", kattis::kattisrc(&server));
        (user, server)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.fixture.write(path, contents);
        self
    }

    fn configure(&self, more: &str) -> &Self {
        self.write("judge.toml", format!("{SETTINGS}{more}"))
    }

    fn credentials(&self, text: &str) -> &Self {
        self.write("home/.config/judge/credentials.toml", text)
    }

    fn command(&self, arguments: &str) -> Command {
        self.at_home(self.fixture.command(arguments))
    }

    fn at_home(&self, mut command: Command) -> Command {
        for (name, _) in env::vars() {
            let is_account =
                ["JUDGE_", "SUBMIT", "AOC_"].iter().any(|start| name.starts_with(start));
            if is_account || name.to_lowercase().ends_with("_proxy") {
                command.env_remove(name);
            }
        }
        // The toolchain stays where it is.
        for (name, folder) in [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo")] {
            command.env(
                name,
                env::var_os(name).unwrap_or(env::home_dir().unwrap().join(folder).into()),
            );
        }
        let home = self.fixture.path("home");
        command
            .env("PATH", format!("{}/bin:{}", home.display(), env::var("PATH").unwrap()))
            .env("BROWSER", "browser")
            .env("HOME", home)
            .env_remove("XDG_CONFIG_HOME")
            .env_remove("XDG_STATE_HOME");
        command
    }

    fn submit(&self, flags: &str) -> Outcome {
        Outcome::of(&mut self.command(&format!("submit a {flags}")))
    }

    /// The record `ID/N`.
    fn record(&self, name: &str) -> Value {
        serde_json::from_str(&self.fixture.read(&format!("{RECORDS}/{name}/record.json"))).unwrap()
    }

    /// What the fake desktop wrote to this file. It may still be at it when `submit` ends.
    #[track_caller]
    fn desktop_has(&self, file: &str, expected: &str) {
        let path = self.fixture.path(&format!("home/{file}"));
        let written = || std::fs::read_to_string(&path).unwrap_or_default();
        eventually(file, || written().ends_with('\n'));
        assert_eq!(written(), expected);
    }
}

const RECORDS: &str = "home/.local/state/judge/submissions";
