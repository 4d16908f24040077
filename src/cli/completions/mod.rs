//! `judge completions`.
//!
//! clap's script knows the commands and flags. For bash, zsh, fish and PowerShell, a few lines around
//! it ask `judge completions SHELL -- WORDS` for what only the workspace knows. The reply is empty where
//! clap's script applies. Otherwise its first line is `targets`, which may be files too, or
//! `values`, and names follow.

mod bash;
mod names;
mod position;

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use super::exit::Exit;
use crate::report::console;
use position::{Position, Wanted};

/// Print a script that completes commands, flags, problems and cases in your shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    shell: Shell,
    #[arg(last = true, hide = true)]
    words: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions zsh > ~/.zfunc/_judge
  judge completions fish > ~/.config/fish/completions/judge.fish
  judge completions powershell | Out-String | Invoke-Expression    as a line of your $PROFILE";

impl Arguments {
    pub fn run(self, mut judge: Command) -> Result<Exit> {
        judge.build();
        let text = match self.words.as_slice() {
            [] => script(self.shell, &mut judge),
            words => reply(self.shell, &judge, words).unwrap_or_default(),
        };
        console::print_bytes(text.as_bytes()).map(|()| Exit::Passed)
    }
}

fn script(shell: Shell, judge: &mut Command) -> String {
    let mut generated = Vec::new();
    clap_complete::generate(shell, judge, "judge", &mut generated);
    let generated = String::from_utf8_lossy(&generated);
    let wrapped_in =
        |own: &str| generated.replacen("_judge() {", &format!("{own}\n_judge_flags() {{"), 1);
    match shell {
        Shell::Bash => wrapped_in(include_str!("judge.bash")),
        // With two colons, zsh takes every word after the first TARGET for another, even a flag.
        Shell::Zsh => wrapped_in(include_str!("judge.zsh")).replace("\n'*::", "\n'*:"),
        Shell::Fish => {
            let with_names = |line: &str| match line.contains(" -l case ") {
                true => format!("{line} -f -a '(__fish_judge_names)'\n"),
                false => format!("{line}\n"),
            };
            String::from_iter(generated.lines().map(with_names)) + "\n" + include_str!("judge.fish")
        }
        Shell::PowerShell => {
            let start = "param($wordToComplete, $commandAst, $cursorPosition)\n";
            // It takes a TARGET for a subcommand, and then offers no flags.
            let generated =
                generated.replace("$commandElements.Count", "[Math]::Min(2, $elements.Count)");
            generated.replacen(start, &format!("{start}\n{}", include_str!("judge.ps1")), 1)
        }
        _ => generated.into(),
    }
}

/// bash sends its line as text. The others send the number of words before the cursor's, and then
/// all the words without their quotes. PowerShell puts a mark before each.
fn reply(shell: Shell, judge: &Command, words: &[String]) -> Option<String> {
    let (wanted, names) = match (shell, words) {
        (Shell::Bash, [head, word, tail]) => bash::replies(judge, head, word, tail)?,
        (_, [index, words @ ..]) => {
            let mark = usize::from(shell == Shell::PowerShell);
            let words = words.iter().map(|word| word.get(mark..).map(String::from));
            let words = words.collect::<Option<Vec<_>>>()?;
            let position = Position::find(judge, &words, index.parse().ok()?)?;
            let names = names::at(&position);
            (position.wanted, names)
        }
        (_, []) => return None,
    };
    let kind = match wanted {
        Wanted::Target => "targets",
        Wanted::Case | Wanted::List(_) => "values",
    };
    Some(format!("{kind}\n") + &String::from_iter(names.iter().map(|name| format!("{name}\n"))))
}
