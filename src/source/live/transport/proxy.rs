//! Which proxy, if any, leads to a server.

use super::no_proxy;
use crate::source::live::address::Address;
use crate::source::live::failure::Failure;

/// `variable` reads the environment.
pub fn choose(
    server: &Address,
    proxy_url: Option<&str>,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Address>, Failure> {
    if let Some(url) = proxy_url {
        return parse(url, "the kubeconfig's proxy-url").map(Some);
    }
    let either_case = |name: &str| {
        let spellings = [name.to_owned(), name.to_lowercase()];
        spellings
            .iter()
            .filter_map(|name| variable(name))
            .find(|value| !value.is_empty())
    };
    let is_local = server.host() == "localhost" || server.ip().is_some_and(|ip| ip.is_loopback());
    if is_local || either_case("NO_PROXY").is_some_and(|list| no_proxy::exempts(&list, server)) {
        return Ok(None);
    }
    let name = if server.is_tls() {
        "HTTPS_PROXY"
    } else {
        "HTTP_PROXY"
    };
    either_case(name).map(|url| parse(&url, name)).transpose()
}

fn parse(url: &str, source: &'static str) -> Result<Address, Failure> {
    let bad = || Failure::BadProxy(source);
    let given = Address::parse(url).ok_or_else(bad)?;
    if !matches!(given.scheme(), "http" | "https" | "socks5" | "socks5h") {
        return Err(bad());
    }
    // The connector knows no default port for SOCKS.
    let host = given.uri.host().unwrap_or_default();
    let uri = format!("{}://{host}:{}", given.scheme(), given.port());
    Ok(Address {
        uri: uri.parse().map_err(|_| bad())?,
        ..given
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The environment is written as `A=1 B=2`.
    fn chosen(server: &str, proxy_url: Option<&str>, environment: &str) -> String {
        let variable = |name: &str| {
            let mut pairs = environment
                .split(' ')
                .filter_map(|pair| pair.split_once('='));
            pairs
                .find(|(key, _)| *key == name)
                .map(|(_, value)| value.to_owned())
        };
        match choose(&Address::parse(server).expect("a URL"), proxy_url, variable) {
            Ok(Some(proxy)) => proxy.to_string(),
            Ok(None) => "direct".into(),
            Err(failure) => failure.to_string(),
        }
    }

    #[test]
    fn the_environment_is_read_as_in_go() {
        const TLS: &str = "https://api.test";
        let table = [
            (TLS, "HTTPS_PROXY=a:1 https_proxy=b:2", "http://a:1"),
            (TLS, "HTTPS_PROXY= https_proxy=b:2", "http://b:2"),
            (TLS, "HTTP_PROXY=a:1 ALL_PROXY=a:1", "direct"),
            (
                "http://api.test",
                "HTTPS_PROXY=a:1 http_proxy=b:2",
                "http://b:2",
            ),
            (TLS, "HTTPS_PROXY=socks5h://ann:p@ss@a", "socks5h://a:1080"),
            (TLS, "HTTPS_PROXY=a:1 no_proxy=test", "direct"),
            (
                TLS,
                "HTTPS_PROXY=a:1 NO_PROXY=other no_proxy=test",
                "http://a:1",
            ),
            ("https://localhost", "HTTPS_PROXY=ftp://a", "direct"),
            ("https://127.8.0.1", "HTTPS_PROXY=a:1", "direct"),
            ("https://[::1]:6443", "HTTPS_PROXY=a:1", "direct"),
        ];
        for (server, environment, expected) in table {
            assert_eq!(chosen(server, None, environment), expected, "{environment}");
        }
    }

    #[test]
    fn the_clusters_own_proxy_beats_everything() {
        let proxy = chosen(
            "https://localhost",
            Some("https://own"),
            "NO_PROXY=* HTTPS_PROXY=a:1",
        );
        assert_eq!(proxy, "https://own:443");
    }

    #[test]
    fn a_bad_url_is_not_quoted() {
        for url in ["ftp://ann:secret@a", "http://ann:secret/more@a"] {
            let message = chosen("https://api.test", None, &format!("HTTPS_PROXY={url}"));
            assert_eq!(message, Failure::BadProxy("HTTPS_PROXY").to_string());
        }
    }
}
