//! GCC's and Clang's warnings, without those about common and correct contest code.
//!
//! The option that finds `x & 1 == 0` also objects to `l + r >> 1`, so no flag can do this.

/// In GCC's words and in Clang's, without their quotes.
const HARMLESS: [&str; 6] = [
    "around + inside >>",
    "around - inside >>",
    "around && within ||",
    "operator >> has lower precedence than +",
    "operator >> has lower precedence than -",
    "&& within || [",
];

pub fn without_harmless(messages: &str) -> String {
    // Lines such as `In function` lead to a warning, and its code and notes follow it.
    let (mut kept, mut heading, mut is_kept) = (String::new(), String::new(), true);
    for line in messages.split_inclusive('\n') {
        let plain = anstream::adapter::strip_str(line).to_string().replace(['\'', '‘', '’'], "");
        if plain.contains(": warning: ") {
            is_kept = !HARMLESS.iter().any(|words| plain.contains(words));
        } else if plain.contains(": In ") || plain.starts_with("In ") {
            if !is_kept {
                heading.clear();
            }
            heading += line;
            is_kept = true;
            continue;
        } else if plain.trim_end().ends_with(" generated.") {
            continue;
        } else if !heading.is_empty() && is_kept {
            heading += line;
            continue;
        }
        if is_kept {
            kept.extend([&std::mem::take(&mut heading), line]);
        }
    }
    if is_kept { kept + &heading } else { kept }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_harmless_warning_goes_with_its_heading_and_its_code() {
        let harmless =
            "a.cc:2:9: warning: suggest parentheses around ‘+’ inside ‘>>’\n 2 | l+r>>1\n";
        let real = "a.cc:7:3: warning: unused variable ‘m’\n 7 | int m;\n";
        let (f, g) = ("a.cc: In function ‘f’:\n", "a.cc: In function ‘g’:\n");
        for (printed, shown) in [
            (vec![f, harmless], vec![]),
            (vec![f, harmless, real], vec![f, real]),
            (vec![f, harmless, g, real, harmless], vec![g, real]),
            (vec![real, "1 warning generated.\n"], vec![real]),
        ] {
            assert_eq!(without_harmless(&printed.concat()), shown.concat());
        }
    }
}
