//! Certificates, proxies and redirects, tried by fetching an input of Advent of Code.

use std::fs;

use super::Contestant;
use crate::fixture::{Outcome, has_tools};
use crate::mock_judges::network::{self, make_authority};
use crate::mock_judges::{MockServer, Response, aoc};

fn fetch(user: &Contestant, site: &str, variables: &[(&str, &str)]) -> Outcome {
    _ = fs::remove_dir_all(user.fixture.path("cases"));
    let mut command = user.configure("").command("new https://adventofcode.com/2024/day/1");
    command.env("JUDGE_AOC_URL", site).env("JUDGE_AOC_TOKEN", aoc::TOKEN);
    command.env_remove("SSL_CERT_FILE").env_remove("SSL_CERT_DIR");
    Outcome::of(command.envs(variables.iter().copied()))
}

#[test]
fn a_contests_own_authority_is_trusted_once_it_is_named() {
    if !has_tools(&["openssl"]) {
        return;
    }
    let user = Contestant::new();
    make_authority(&user.fixture, "contest");
    make_authority(&user.fixture, "other");
    let server = network::https(&user.fixture, "contest", Response::new(200, aoc::INPUT));
    let site = format!("https://{}", server.address);
    let trusting = |file| fetch(&user, &site, &[("SSL_CERT_FILE", file)]);

    fetch(&user, &site, &[]).exits(2).says("an unknown authority").says("SSL_CERT_FILE");
    trusting("other.pem").exits(2).says("an unknown authority");
    trusting("missing.pem").exits(2).says("missing.pem");
    trusting("contest.pem").exits(0);
    assert_eq!(user.fixture.read("cases/aoc/2024/1/private/input.in"), aoc::INPUT);

    user.write("authorities/contest.pem", user.fixture.read("contest.pem"));
    let folder = ("SSL_CERT_DIR", "authorities");
    fetch(&user, &site, &[folder]).exits(0);
    let misnamed = site.replace("127.0.0.1", "localhost");
    fetch(&user, &misnamed, &[folder]).exits(2).says("not valid for name");

    let proxy = network::http_proxy(server.address);
    fetch(&user, &site, &[folder, ("https_proxy", &proxy.address.to_string())]).exits(0);
    assert_eq!(proxy.connections(), 1);
}

#[test]
fn a_proxy_is_used_where_curl_would_use_it() {
    let (user, server) = (Contestant::new(), aoc::start());
    let (http, socks) = (network::http_proxy(server.address), network::socks_proxy(server.address));
    let http_url = &format!("http://{}", http.address);
    let socks_url = &format!("socks5://{}", socks.address);
    let cases: [(&[(&str, &str)], _); 5] = [
        (&[("https_proxy", http_url)], [0, 0]),
        (&[("http_proxy", http_url), ("all_proxy", socks_url)], [1, 0]),
        (&[("http_proxy", ""), ("all_proxy", socks_url)], [0, 1]),
        (&[("http_proxy", http_url), ("no_proxy", "a.example, 127.0.0.1")], [0, 0]),
        (&[("ALL_PROXY", socks_url), ("NO_PROXY", "127.0.0.0/8")], [0, 0]),
    ];
    for (variables, expected) in cases {
        fetch(&user, &server.url(), variables).exits(0);
        assert_eq!([http.connections(), socks.connections()], expected, "{variables:?}");
    }
}

#[test]
fn a_proxy_that_fails_is_named_and_never_bypassed() {
    let (user, server, other) = (Contestant::new(), aoc::start(), aoc::start());
    let refusing = network::http_proxy(other.address).address;
    for (scheme, reason) in [("http", "the proxy in http_proxy"), ("ftp", "http_proxy is not a")] {
        fetch(&user, &server.url(), &[("http_proxy", &format!("{scheme}://me:s3cret@{refusing}"))])
            .exits(2)
            .says(reason)
            .never_says("s3cret");
    }
    assert!(server.requests("").is_empty());
}

#[test]
fn a_refused_redirect_says_where_it_led() {
    let (user, moved) = (Contestant::new(), aoc::start());
    let target = format!("{}/new/{}?key=s3cret", moved.url(), aoc::TOKEN);
    let server = MockServer::start(move |_| Response::new(302, "").header("Location", &target));
    fetch(&user, &server.url(), &[])
        .exits(2)
        .says(&format!("(HTTP 302) to {}/new/[hidden];", moved.url()))
        .never_says("s3cret");
    assert!(moved.requests("").is_empty());
}
