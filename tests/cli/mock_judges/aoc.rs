//! Advent of Code, in the words that its clients look for. Day 1 of 2024 is an invented puzzle.

use super::{MockServer, Response};

pub const TOKEN: &str = "53616c7465645f5f";
pub const INPUT: &str = "20 22\n";

/// The parts' answers are the sum and the product of the input.
pub fn start() -> MockServer {
    let mut level = 1;
    MockServer::start(move |request| {
        let logged_in = request.header("cookie") == format!("session={TOKEN}");
        match (request.method.as_str(), request.path.as_str()) {
            ("GET", "/2024/day/1/input") if logged_in => Response::new(200, INPUT),
            ("GET", "/2024/day/1/input") => Response::new(
                400,
                "Puzzle inputs differ by user.  Please log in to get your puzzle input.\n",
            ),
            ("POST", "/2024/day/1/answer") if logged_in => {
                if request.field("level") != level.to_string() {
                    return article("You don't seem to be solving the right level.");
                }
                let (answer, right) =
                    (request.field("answer").parse::<i64>(), [42, 440][level - 1]);
                let hint = match answer {
                    Ok(answer) if answer == right => {
                        level += 1;
                        return article(
                            "That's the right answer!  You are <span>one gold star</span> closer.",
                        );
                    }
                    Ok(answer) if answer > right => "; your answer is too high",
                    Ok(_) => "; your answer is too low",
                    Err(_) => "",
                };
                article(&format!(
                    "That's not the right answer{hint}.  Please wait one minute before trying again."
                ))
            }
            ("POST", "/2024/day/1/answer") => Response::page(200, "<a>[Log In]</a>"),
            _ => Response::new(404, "404 Not Found\n"),
        }
    })
}

pub fn article(text: &str) -> Response {
    Response::page(200, &format!("<main><article><p>{text}</p></article></main>"))
}
