//! Reads the sentences that give the characters of a text, such as `s is a string of length n
//! consisting of lowercase English letters`.

use super::lexer::{Token, TokenKind};

const FILLERS: [&str; 7] = ["only", "the", "english", "latin", "letters", "characters", "both"];
const KINDS: [(&str, u8, u8); 3] =
    [("lowercase", b'a', b'z'), ("uppercase", b'A', b'Z'), ("digits", b'0', b'9')];

/// If the line is such a sentence, replaces it by `s in [a-z]; len(s) is n`.
pub fn replace<'a>(line: &'a str, tokens: &mut Vec<Token<'a>>) -> Option<()> {
    let verb = tokens.iter().position(|it| it.is_word(&["consists", "consist", "consisting"]))?;
    let class = letters(&tokens[verb + 1..])?;
    let is_subject = |token: &&Token| !token.is_word(&["is", "are"]);
    let subjects = tokens[..verb].iter().take_while(is_subject).count();
    let mut names: Vec<_> = tokens[..subjects].iter().filter_map(Token::name).collect();
    names.retain(|name| !["each", "the", "string", "strings"].contains(&&*name.to_lowercase()));
    let length = match &tokens[subjects..verb] {
        [] => &[][..],
        [_, described @ ..] => {
            let is_noun = |token: &&Token| token.is_word(&["a", "string", "strings"]);
            match &described[described.iter().take_while(is_noun).count()..] {
                [] => &[][..],
                [of, word, length @ ..] if of.text == "of" && word.text == "length" => length,
                _ => return None,
            }
        }
    };
    // Each new token has the whole sentence as its text, which messages then quote.
    let (first, last) = (&tokens[0], tokens.last()?);
    let text = &line[first.start..last.start + last.text.len()];
    let token = |kind| Token { kind, text, ..first.clone() };
    let (name, symbol) = (|name: &str| TokenKind::Name(name.into()), TokenKind::Symbol);
    let mut replaced = Vec::new();
    for &own in &names {
        replaced.extend([name(own), symbol("in"), TokenKind::Class(class.clone())].map(token));
        if let Some(start) = length.first() {
            let verb = if start.is_word(&["between"]) { name("is") } else { symbol("==") };
            let call = [symbol(";"), name("len"), symbol("("), name(own), symbol(")"), verb];
            replaced.extend(call.map(token));
            replaced.extend(length.iter().cloned());
        }
        replaced.push(token(symbol(";")));
    }
    (!replaced.is_empty()).then(|| *tokens = replaced)
}

/// The characters that `of lowercase letters and digits` or `of 0 and 1` names.
fn letters(description: &[Token]) -> Option<Vec<u8>> {
    let mut letters = Vec::new();
    for token in description {
        let kind = KINDS.iter().find(|(word, ..)| token.is_word(&[word]));
        match (&token.kind, kind) {
            (_, Some(&(_, first, last))) => letters.extend(first..=last),
            _ if token.is_word(&FILLERS) || token.is_word(&["of"]) => {}
            (TokenKind::Symbol("," | "and" | "or"), _) => {}
            (TokenKind::Quoted(word), _) if word.len() == 1 => letters.extend(word.bytes()),
            (TokenKind::Name(_) | TokenKind::Number(_), _) if token.text.len() == 1 => {
                letters.extend(token.text.bytes());
            }
            _ => return None,
        }
    }
    // A repeat shows a sentence such as "the digits 0 and 1", which does not mean all digits.
    let mut sorted = letters.clone();
    sorted.sort_unstable();
    sorted.dedup();
    (!letters.is_empty() && sorted.len() == letters.len()).then_some(letters)
}
