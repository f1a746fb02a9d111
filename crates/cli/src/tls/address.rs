//! `HOST:PORT`.

use std::fmt;
use std::net::{TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, ensure};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Address {
    pub host: String,
    port: u16,
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(!text.contains('/'), "give HOST:PORT, with no scheme or path");
        let (host, port) =
            text.rsplit_once(':').context("it has no port, such as :8883 or :443")?;
        let bracketed = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        ensure!(bracketed.is_some() || !host.contains(':'), "write an IPv6 address as [::1]:443");
        ensure!(!host.is_empty(), "it has no host");
        let port =
            port.parse().ok().filter(|&port| port != 0).context("a port is from 1 to 65535")?;
        Ok(Self { host: bracketed.unwrap_or(host).into(), port })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.host.contains(':') {
            true => write!(f, "[{}]:{}", self.host, self.port),
            false => write!(f, "{}:{}", self.host, self.port),
        }
    }
}

impl Address {
    /// Tries each address of the host.
    pub fn connect(&self) -> Result<TcpStream> {
        let found = (self.host.as_str(), self.port).to_socket_addrs();
        let mut last = anyhow!("it has no address");
        for address in found.with_context(|| format!("cannot look up {}", self.host))? {
            match TcpStream::connect_timeout(&address, CONNECT_TIMEOUT) {
                Ok(socket) => return Ok(socket),
                Err(error) => last = error.into(),
            }
        }
        Err(last.context(format!("cannot connect to {self}")))
    }
}
