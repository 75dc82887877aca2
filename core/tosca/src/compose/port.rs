//! The syntax of a port of a service, `[[ADDRESS:]HOST:]CONTAINER[/PROTOCOL]`.

use std::fmt;
use std::net::IpAddr;

/// One port, or several in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortRange {
    /// The lowest port.
    pub first: u16,
    /// The highest port.
    pub last: u16,
}

impl PortRange {
    fn parse(text: &str) -> Result<Self, String> {
        let number = |digits: &str| {
            digits
                .parse()
                .map_err(|_| format!("`{digits}` is no number from 0 to 65535"))
        };
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let (first, last) = (number(first)?, number(last)?);
        if first > last {
            return Err(format!("the range `{text}` ends before it starts"));
        }
        Ok(Self { first, last })
    }

    fn width(self) -> u16 {
        self.last - self.first
    }
}

impl fmt::Display for PortRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.width() {
            0 => write!(formatter, "{}", self.first),
            _ => write!(formatter, "{}-{}", self.first, self.last),
        }
    }
}

/// An item under `ports`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublishedPort {
    /// The address of the host to listen on. Without one, it listens on all.
    pub address: Option<IpAddr>,
    /// The ports of the host. Without them, Docker picks free ones.
    pub host: Option<PortRange>,
    /// The ports of the container.
    pub container: PortRange,
    /// The protocol, in lower case.
    pub protocol: String,
}

impl PublishedPort {
    /// Reads the short syntax. The error says what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (ports, protocol) = text.split_once('/').unwrap_or((text, "tcp"));
        let mut from_the_end = ports.rsplitn(3, ':');
        let container = PortRange::parse(from_the_end.next().unwrap_or_default())?;
        let host = from_the_end.next().filter(|host| !host.is_empty());
        let host = host.map(PortRange::parse).transpose()?;
        let address = from_the_end.next().filter(|address| !address.is_empty());
        let address = address.map(parse_address).transpose()?;

        let protocol = protocol.to_lowercase();
        if !["tcp", "udp", "sctp"].contains(&protocol.as_str()) {
            return Err(format!("`{protocol}` is none of `tcp`, `udp` and `sctp`"));
        }
        if container.width() > 0 && host.is_some_and(|host| host.width() != container.width()) {
            return Err("its two ranges differ in length".to_owned());
        }
        Ok(Self {
            address,
            host,
            container,
            protocol,
        })
    }

    /// The ports of the host that are certain to be taken. For a range with one port of the container, Docker picks any
    /// that is free, and it does so for port 0 too.
    pub fn taken(&self) -> Option<PortRange> {
        self.host
            .filter(|host| host.first > 0 && host.width() == self.container.width())
    }

    /// Whether two ports would clash if they had the same number on the host.
    pub fn shares_address_and_protocol(&self, other: &Self) -> bool {
        let overlap = |(left, right): (IpAddr, IpAddr)| {
            left.is_ipv4() == right.is_ipv4() && (left == right || left.is_unspecified() || right.is_unspecified())
        };
        self.protocol == other.protocol && self.address.zip(other.address).is_none_or(overlap)
    }
}

fn parse_address(text: &str) -> Result<IpAddr, String> {
    let address = text.trim_start_matches('[').trim_end_matches(']').parse();
    address.map_err(|_| format!("`{text}` is no IP address"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fixed_host_port_is_taken() {
        let taken = |text| {
            PublishedPort::parse(text)
                .unwrap()
                .taken()
                .map(|range| range.to_string())
        };
        assert_eq!(taken("8080:80").as_deref(), Some("8080"));
        assert_eq!(taken("[::1]:53:53/UDP").as_deref(), Some("53"));
        assert_eq!(taken("9000-9002:80-82").as_deref(), Some("9000-9002"));
        for free in ["80", "127.0.0.1::80", "0:80", "9000-9002:80"] {
            assert_eq!(taken(free), None, "{free}");
        }
    }
}
