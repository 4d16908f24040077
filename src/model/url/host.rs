//! A URL's host in the form that is sent: lower case, and ASCII.

use std::net::Ipv6Addr;

use super::encoding::decode;

/// `None` if it is neither a domain nor an IP address.
pub fn normalise(host: &str) -> Option<String> {
    if let Some(address) = host.strip_prefix('[') {
        let address: Ipv6Addr = address.strip_suffix(']')?.parse().ok()?;
        return Some(format!("[{address}]"));
    }
    let host: String = decode(host).chars().flat_map(char::to_lowercase).collect();
    let is_forbidden =
        |c: char| c.is_whitespace() || c.is_control() || "#%/:<>?@[\\]^|\u{fffd}".contains(c);
    let is_number = |label: &str| label.parse::<u32>().is_ok();
    let labels: Vec<&str> = host.split('.').collect();
    // Only an IPv4 address may end in a number.
    if host.is_empty()
        || host.contains(is_forbidden)
        || is_number(labels.last()?) && !labels.iter().copied().all(is_number)
    {
        return None;
    }
    let to_ascii = |label: &str| match label.is_ascii() {
        true => Some(label.to_owned()),
        false => Some(format!("xn--{}", punycode(label)?)),
    };
    Some(labels.into_iter().map(to_ascii).collect::<Option<Vec<_>>>()?.join("."))
}

/// The encoding of RFC 3492, with its constants. `None` for a label that is too long for DNS.
fn punycode(label: &str) -> Option<String> {
    const DIGITS: &[u8; 36] = b"abcdefghijklmnopqrstuvwxyz0123456789";
    let points: Vec<usize> = label.chars().map(|c| c as usize).collect();
    if points.len() > 63 {
        return None;
    }
    let mut encoded: String = label.chars().filter(char::is_ascii).collect();
    let ascii_count = encoded.len();
    if ascii_count > 0 {
        encoded.push('-');
    }
    let (mut done, mut current, mut delta, mut bias) = (ascii_count, 128, 0, 72);
    while let Some(&next) = points.iter().filter(|&&point| point >= current).min() {
        delta += (next - current) * (done + 1);
        for &point in &points {
            if point < next {
                delta += 1;
            } else if point == next {
                let mut rest = delta;
                for position in (36_usize..).step_by(36) {
                    let threshold = position.saturating_sub(bias).clamp(1, 26);
                    if rest < threshold {
                        break;
                    }
                    encoded.push(DIGITS[threshold + (rest - threshold) % (36 - threshold)].into());
                    rest = (rest - threshold) / (36 - threshold);
                }
                encoded.push(DIGITS[rest].into());
                bias = next_bias(delta / if done == ascii_count { 700 } else { 2 }, done + 1);
                (delta, done) = (0, done + 1);
            }
        }
        (delta, current) = (delta + 1, next + 1);
    }
    Some(encoded)
}

fn next_bias(damped_delta: usize, count: usize) -> usize {
    let (mut delta, mut bias) = (damped_delta + damped_delta / count, 0);
    while delta > 455 {
        (delta, bias) = (delta / 35, bias + 36);
    }
    bias + 36 * delta / (delta + 38)
}
