//! URLs are normalised as a browser does it, and nothing can change their server by accident.

use proptest::prelude::*;
use ureq::http::Uri;

use super::*;

fn url(text: &str) -> Url {
    Url::parse(text).unwrap()
}

#[test]
fn a_url_is_normalised() {
    for (text, expected) in [
        (" HTTPS://Judge.Example:443\n", "https://judge.example/"),
        ("http://a.example:80/A?B#C", "http://a.example/A?B#C"),
        ("http://a.example:443", "http://a.example:443/"),
        ("https://a.example:/x\n/y?#", "https://a.example/x/y?#"),
        (r"https:\\a.example\x\y", "https://a.example/x/y"),
        ("https://a.example/x/./y/../z//w/%2E%2e", "https://a.example/x/z//"),
        ("https://a.example/../../x", "https://a.example/x"),
        ("https://a.example/é x?é 'x#é x", "https://a.example/%C3%A9%20x?%C3%A9%20%27x#%C3%A9%20x"),
        ("https://a.example/%7e%2F%", "https://a.example/%7e%2F%"),
        ("https://me:p@ss@a.example", "https://a.example/"),
        ("https://[0:0::1]:8", "https://[::1]:8/"),
        ("https://%41.example", "https://a.example/"),
        ("https://Bücher.日本.РФ", "https://xn--bcher-kva.xn--wgv71a.xn--p1ai/"),
    ] {
        assert_eq!(url(text).to_string(), expected);
    }
}

#[test]
fn a_url_needs_a_web_scheme_a_host_and_a_valid_port() {
    assert!(Url::parse("ftp://a.example").is_none() && Url::parse("a.example/x").is_none());
    for server in ["", "me@", ":1", "a b", "a%2Fb", "a:65536", "a:+1", "a:b", "[::1", "[x]", "a.1"]
    {
        assert!(Url::parse(&format!("https://{server}")).is_none(), "{server}");
    }
}

#[test]
fn only_the_same_scheme_host_and_port_are_the_same_origin() {
    let is_same = |text| url(text).origin() == url("https://a.example/x").origin();
    for text in [
        "https://A.EXAMPLE:443/y?z",
        "https://b.example@a.example",
        r"https://a.example\@b.example",
        "https://a.example?@b.example",
        "https://a.example#@b.example",
    ] {
        assert!(is_same(text), "{text}");
    }
    for text in [
        "http://a.example",
        "http://a.example:443",
        "https://a.example:8443",
        "https://www.a.example",
        "https://a.example.b.example",
        "https://a.example:443@b.example",
        r"https://b.example\@a.example",
        "https://b.example/a.example",
        "https://\u{430}.example",
    ] {
        assert!(!is_same(text), "{text}");
    }
}

#[test]
fn a_redirect_is_resolved_against_its_page() {
    let page = url("https://a.example:8/x/y?q#f");
    for (link, expected) in [
        ("z", "https://a.example:8/x/z"),
        ("../z?a:b", "https://a.example:8/z?a:b"),
        ("/z", "https://a.example:8/z"),
        ("https:/z", "https://a.example:8/z"),
        ("@b.example", "https://a.example:8/x/@b.example"),
        ("?r", "https://a.example:8/x/y?r"),
        ("#g", "https://a.example:8/x/y?q#g"),
        ("", "https://a.example:8/x/y?q"),
        ("//b.example/z", "https://b.example/z"),
        (r"/\b.example", "https://b.example/"),
        ("HTTP://b.example", "http://b.example/"),
    ] {
        assert_eq!(page.join(link).unwrap().to_string(), expected);
    }
    assert!(page.join("file:///x").is_none());
}

#[test]
fn added_segments_and_fields_are_encoded() {
    let query = encode_form(&[("a b", "é&=+%20"), ("c", "*-._~")]);
    let built = url("https://a.example/api/").with_segments(&["x/y?", "..", "%2e%2e", ""]);
    assert_eq!(
        built.with_query(&query).to_string(),
        "https://a.example/api/x%2Fy%3F/%252e%252e/?a+b=%C3%A9%26%3D%2B%2520&c=*-._%7E"
    );
}

const SERVERS: &str = r"([\\@:?#.\[\] ]|%40|::1|[aBé]){0,4}(:8|:443)?(/|@b|\PC)?";
const SEGMENTS: &str = r"(/|\\|\.\.|%2e%2E|[?#a]){0,4}";

proptest! {
    #![proptest_config(crate::seeded())]

    /// The origin is checked on a `Url`, but the request goes where the HTTP client reads its text.
    #[test]
    fn the_http_client_sees_the_same_server(rest in SERVERS) {
        let Some(parsed) = Url::parse(&format!("https://a{rest}")) else { return Ok(()) };
        let text = parsed.to_string();
        prop_assert_eq!(url(&text).to_string(), text.clone());
        if let Ok(sent) = text.parse::<Uri>() {
            prop_assert_eq!((sent.host(), sent.port_u16()), (Some(parsed.host()), parsed.port()));
        }
    }

    #[test]
    fn added_segments_stay_below_their_base(first in SEGMENTS, second in SEGMENTS) {
        let built = url("https://a.example/api").with_segments(&[&first, &second]);
        let read_back = url(&built.to_string());
        prop_assert_eq!(read_back.origin() + &read_back.after_path(), "https://a.example");
        prop_assert_eq!(read_back.segments()[0], "api");
    }
}
