//! A scorer, whose score is the number in the output.

fn main() {
    let paths: Vec<String> = std::env::args().collect();
    let [_, output] = [&paths[1], &paths[2]].map(|path| std::fs::read_to_string(path).unwrap());
    println!("Score = {}", output.trim());
}
