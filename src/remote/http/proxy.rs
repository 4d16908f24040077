//! Chooses the proxy for a URL from the environment, by curl's rules.

use std::net::IpAddr;

use crate::model::Url;
use crate::remote::{Result, failed};

pub struct Proxy {
    pub server: ureq::Proxy,
    /// The variable that names it. Messages give this and never the value, which may hold a password.
    pub variable: &'static str,
}

/// `variable` reads one that is set to something.
pub fn choose(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let first_set =
        |names: &[&'static str]| names.iter().find_map(|&name| Some((name, variable(name)?)));
    if first_set(&["no_proxy", "NO_PROXY"]).is_some_and(|(_, list)| is_exempt(url, &list)) {
        return Ok(None);
    }
    // curl ignores `HTTP_PROXY`, which a web server sets from a request's `Proxy` header.
    let names: &[&str] = match url.is_https() {
        true => &["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"],
        false => &["http_proxy", "all_proxy", "ALL_PROXY"],
    };
    let Some((variable, address)) = first_set(names) else { return Ok(None) };
    let server = ureq::Proxy::new(&address).map_err(|_| {
        failed!(
            "{variable} is not a proxy's address; write it like http://HOST:PORT or \
             socks5h://HOST:PORT, or unset it"
        )
    })?;
    Ok(Some(Proxy { server, variable }))
}

fn is_exempt(url: &Url, list: &str) -> bool {
    let host = url.host().trim_matches(['[', ']']).trim_end_matches('.');
    let mut entries = list.split([',', ' ', '\t']).filter(|entry| !entry.is_empty());
    entries.any(|entry| match host.parse() {
        _ if entry == "*" => true,
        Ok(address) => is_in_network(address, entry) == Some(true),
        Err(_) => {
            let domain = entry.trim_start_matches('*').trim_matches('.').to_ascii_lowercase();
            host == domain || host.ends_with(&format!(".{domain}"))
        }
    })
}

/// `network` is an address, or a range such as `10.0.0.0/8`; `None` if it is neither.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let (base, prefix) = network.split_once('/').map_or((network, None), |(a, b)| (a, Some(b)));
    let (difference, width) = match (address, base.trim_matches(['[', ']']).parse().ok()?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (u128::from(a.to_bits() ^ b.to_bits()), 32),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits(), 128),
        _ => return None,
    };
    let shared_bits = difference.leading_zeros() - (128 - width);
    Some(shared_bits >= prefix.map_or(Ok(width), str::parse).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scheme_has_its_variable_and_all_proxy_comes_last() {
        let chosen = |url: &str, set: &str| {
            let variable = |name: &str| set.split(' ').any(|it| it == name).then(|| "p:1".into());
            choose(&Url::parse(url).unwrap(), variable).unwrap().map(|proxy| proxy.variable)
        };
        assert_eq!(chosen("http://a", "https_proxy HTTPS_PROXY HTTP_PROXY"), None);
        assert_eq!(chosen("https://a", "http_proxy"), None);
        assert_eq!(chosen("http://a", "all_proxy http_proxy"), Some("http_proxy"));
        assert_eq!(chosen("https://a", "all_proxy HTTPS_PROXY"), Some("HTTPS_PROXY"));
        assert_eq!(chosen("https://a", "HTTPS_PROXY https_proxy"), Some("https_proxy"));
        assert_eq!(chosen("https://a", "http_proxy ALL_PROXY"), Some("ALL_PROXY"));
    }

    #[test]
    fn no_proxy_takes_domains_addresses_and_ranges() {
        for (host, list, expected) in [
            ("b.example", "a.example, b.example", true),
            ("b.example:8080", "a.example B.Example.", true),
            ("x.b.example", "b.example", true),
            ("b.example", ".b.example", true),
            ("x.b.example", "*.b.example", true),
            ("xb.example", "b.example,,.", false),
            ("b.example", "*", true),
            ("10.1.2.3", "10.0.0.0/8", true),
            ("10.1.2.3", "10.1.2.3", true),
            ("10.1.2.3", "10.1.2.2, 2.3, 10.1.3.0/24, 10.1.2.3/33, 10.0.0.0/x, ::/0", false),
            ("[::1]", "localhost,::1", true),
            ("[fd00::7]", "fd00::/8", true),
        ] {
            let url = Url::parse(&format!("http://{host}/")).unwrap();
            assert_eq!(is_exempt(&url, list), expected, "{host} in {list}");
        }
    }
}
