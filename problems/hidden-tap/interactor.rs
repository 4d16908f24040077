//! Hides the tap and answers questions. It uses the ICPC protocol: it is called as
//! `interactor INPUT ANSWER FEEDBACK/`, and talks to the solution on stdin and stdout.
//!
//! Exit status 42 accepts. Status 43 rejects, with the reason in `FEEDBACK/judgemessage.txt`. Any
//! other status means that the interactor failed.

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use algo::io::Input;

const ACCEPTED: u8 = 42;
const WRONG_ANSWER: u8 = 43;
const QUESTIONS: usize = 2;

type Place = (u64, u64);

enum Message {
    Question(Place),
    Guess(Place),
}

fn tell(text: String) {
    // A write fails if the solution has stopped reading. The next read decides the verdict.
    let _ = writeln!(io::stdout(), "{text}");
}

fn listen((rows, cols): Place) -> Result<Message, String> {
    let line = io::stdin()
        .lines()
        .find(|line| !matches!(line, Ok(line) if line.trim().is_empty()))
        .ok_or("the output ended without a guess")?
        .map_err(|error| format!("cannot read the output: {error}"))?;
    let malformed = || format!("expected `? row col` or `! row col`, got `{line:.40}`");
    let (kind, row, col) = match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        [kind, row, col] => (kind, row.parse(), col.parse()),
        _ => return Err(malformed()),
    };
    let (row, col) = row.ok().zip(col.ok()).ok_or_else(malformed)?;
    if !(1..=rows).contains(&row) || !(1..=cols).contains(&col) {
        return Err(format!("({row}, {col}) is outside the field"));
    }
    match kind {
        "?" => Ok(Message::Question((row, col))),
        "!" => Ok(Message::Guess((row, col))),
        _ => Err(malformed()),
    }
}

fn interact(size: Place, tap: Place) -> Result<(), String> {
    tell(format!("{} {}", size.0, size.1));
    let mut asked = 0;
    loop {
        match listen(size)? {
            Message::Guess(place) if place == tap => return Ok(()),
            Message::Guess(place) => return Err(format!("the tap is at {tap:?}, not {place:?}")),
            Message::Question(_) if asked == QUESTIONS => {
                return Err(format!("more than {QUESTIONS} questions"));
            }
            Message::Question((row, col)) => {
                asked += 1;
                tell((row.abs_diff(tap.0) + col.abs_diff(tap.1)).to_string());
            }
        }
    }
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = env::args().collect();
    let (input, feedback) = match &arguments[..] {
        [_, input, _answer, feedback, ..] => (input, feedback),
        _ => return Err("usage: interactor INPUT ANSWER FEEDBACK/".into()),
    };
    let (size, tap) = Input::new(File::open(input)?).read();
    if let Err(reason) = interact(size, tap) {
        fs::write(Path::new(feedback).join("judgemessage.txt"), reason + "\n")?;
        return Ok(ExitCode::from(WRONG_ANSWER));
    }
    Ok(ExitCode::from(ACCEPTED))
}
