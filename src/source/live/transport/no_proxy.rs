//! `NO_PROXY`, as Go reads it. The crates follow curl, which differs in ports and leading dots.

use crate::source::live::address::Address;
use ipnet::IpNet;
use std::net::{IpAddr, SocketAddr};

/// Whether the list says to reach the server directly. A senseless entry matches nothing.
pub fn exempts(list: &str, server: &Address) -> bool {
    list.to_lowercase().split(',').map(str::trim).any(|entry| {
        entry == "*"
            || match server.ip() {
                Some(address) => matches_address(entry, address, server.port()),
                None => matches_name(entry, &server.host(), server.port()),
            }
    })
}

fn matches_address(entry: &str, address: IpAddr, port: u16) -> bool {
    if let Ok(network) = entry.parse::<IpNet>() {
        return network.contains(&address);
    }
    if let Ok(socket) = entry.parse::<SocketAddr>() {
        return socket.ip().to_canonical() == address && socket.port() == port;
    }
    entry
        .parse()
        .is_ok_and(|other: IpAddr| other.to_canonical() == address)
}

fn matches_name(entry: &str, host: &str, port: u16) -> bool {
    let (name, only_port) = entry.split_once(':').unwrap_or((entry, ""));
    if name.is_empty() || !(only_port.is_empty() || only_port.parse() == Ok(port)) {
        return false;
    }
    match name.strip_prefix("*.").or(name.strip_prefix('.')) {
        Some(parent) => host.ends_with(&format!(".{parent}")),
        None => host == name || host.ends_with(&format!(".{name}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_match_as_in_go() {
        const NAME: &str = "https://API.demo.test:6443";
        const V4: &str = "https://192.0.2.7:6443";
        const V6: &str = "https://[2001:db8::7]:6443";
        let table = [
            ("localhost,*", V4, true),
            ("other.test, Api.Demo.Test,", NAME, true),
            ("demo.test", NAME, true),
            ("mo.test", NAME, false),
            (".demo.test", NAME, true),
            ("*.demo.test", NAME, true),
            (".api.demo.test,*.api.demo.test", NAME, false),
            ("demo.test:6443", NAME, true),
            ("demo.test:443", NAME, false),
            ("demo.test:443", "https://api.demo.test", true),
            ("demo.test:80", "api.demo.test", true),
            ("0.0.0.0/0", NAME, false),
            ("192.0.2.7", V4, true),
            ("192.0.2.7:6443", V4, true),
            ("192.0.2.7:1,2.7,.7", V4, false),
            ("10.0.0.0/8,192.0.2.99/24", V4, true),
            ("2001:db8::/32", V6, true),
            ("2001:DB8:0::7", V6, true),
            ("[2001:db8::7]:6443", V6, true),
            ("[2001:db8::7]:1", V6, false),
            (",<local>,192.*,a b,:6443,.", V4, false),
            (",<local>,api.*,a b,:6443,.", NAME, false),
        ];
        for (list, server, expected) in table {
            let address = Address::parse(server).expect("a URL");
            assert_eq!(exempts(list, &address), expected, "{list} for {server}");
        }
    }
}
