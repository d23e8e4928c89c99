//! Keeps a plugin's requests off private addresses that its grant does not spell out.

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tabwright_registry::{Code, Failure};
use url::{Host, Url};

use super::Identity;

/// Resolves names for the client, so that the addresses checked are the very ones connected to.
#[derive(Clone)]
pub struct Guard {
    spelled: Vec<Host>,
}

#[derive(Debug, thiserror::Error)]
#[error("{host} is at the private address {address}")]
pub struct PrivateAddress {
    host: String,
    address: IpAddr,
}

impl Guard {
    pub fn new(spelled: &[Host]) -> Self {
        Self { spelled: spelled.to_vec() }
    }

    /// Checks a URL that says by itself where it leads: by an address, or as `localhost`.
    pub fn check_literal(&self, url: &Url) -> Result<(), PrivateAddress> {
        let address = match url.host() {
            Some(Host::Ipv4(address)) => address.into(),
            Some(Host::Ipv6(address)) => address.into(),
            Some(Host::Domain("localhost")) => Ipv4Addr::LOCALHOST.into(),
            _ => return Ok(()),
        };
        self.check(url.host_str().unwrap_or_default(), address)
    }

    fn check(&self, host: &str, address: IpAddr) -> Result<(), PrivateAddress> {
        let spells = |spelled: &Host| match spelled {
            Host::Ipv4(spelled) => *spelled == address,
            Host::Ipv6(spelled) => *spelled == address,
            Host::Domain(name) => name == "localhost" && address.is_loopback(),
        };
        if is_public(address) || self.spelled.iter().any(spells) {
            return Ok(());
        }
        Err(PrivateAddress { host: host.to_owned(), address })
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move {
            let name = name.as_str();
            let (mut allowed, mut refusal) = (Vec::new(), None);
            for found in tokio::net::lookup_host((name, 0)).await? {
                match guard.check(name, found.ip()) {
                    // `check_literal` has already passed the name `localhost`.
                    Err(private) if name != "localhost" => refusal = refusal.or(Some(private)),
                    _ => allowed.push(found),
                }
            }
            match refusal.filter(|_| allowed.is_empty()) {
                Some(private) => Err(private.into()),
                None => Ok(Box::new(allowed.into_iter()) as Addrs),
            }
        })
    }
}

impl PrivateAddress {
    /// The refusal that made a request fail, if one did.
    pub fn behind(error: &reqwest::Error) -> Option<&Self> {
        std::iter::successors(error.source(), |&error| error.source()).find_map(|error| error.downcast_ref())
    }

    pub fn denial(&self, identity: Identity) -> Failure {
        let kind = if identity == Identity::User { "origin" } else { "http" };
        let address =
            if self.address.is_ipv6() { format!("[{}]", self.address) } else { self.address.to_string() };
        Code::Denied.because(format!(
            "{self}, which the grant does not spell out; the operator can add `--allow '{kind}:{address}'`"
        ))
    }
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        // "This network", multicast and reserved; carrier-grade NAT; protocol assignments; benchmarking.
        [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
    );
    !(is_special
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let inner = |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => inner(high, low),
        // Protocol assignments, Teredo among them, and documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(spelled: &[&str], url: &str) -> bool {
        let spelled: Vec<_> = spelled.iter().map(|host| Host::parse(host).unwrap()).collect();
        Guard::new(&spelled).check_literal(&url.parse().unwrap()).is_ok()
    }

    #[test]
    fn private_addresses_are_refused_in_every_spelling() {
        let hosts = "localhost 127.0.0.1 2130706433 0x7f.1 0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 \
                     224.0.0.1 255.255.255.255 [::1] [::] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] \
                     [2002:a00:1::] [ff02::1]";
        for host in hosts.split_whitespace() {
            assert!(!passes(&["shop.example"], &format!("http://{host}/")), "{host}");
        }
        for host in ["93.184.216.34", "172.32.0.1", "[2606:2800::1]", "[::ffff:93.184.216.34]"] {
            assert!(passes(&[], &format!("http://{host}/")), "{host}");
        }
    }

    #[test]
    fn a_spelled_address_opens_that_address_alone() {
        assert!(passes(&["10.0.0.5"], "http://10.0.0.5/") && !passes(&["10.0.0.5"], "http://10.0.0.6/"));
        assert!(passes(&["localhost"], "http://[::1]/") && !passes(&["localhost"], "http://10.0.0.5/"));
    }

    #[tokio::test]
    async fn a_name_is_checked_by_what_it_resolves_to() {
        // The system resolves this short form to 127.0.0.1 without asking any server.
        let resolve = |spelled: &[Host]| Guard::new(spelled).resolve("127.1".parse().unwrap());
        assert!(resolve(&[]).await.err().unwrap().is::<PrivateAddress>());
        assert_eq!(resolve(&[Host::Ipv4(Ipv4Addr::LOCALHOST)]).await.unwrap().count(), 1);
    }
}
