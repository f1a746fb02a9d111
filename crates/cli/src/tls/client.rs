//! The device's engine, with every algorithm that it has.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use pqmote::Secret;
use pqmote::rand_core::{TryCryptoRng, TryRng, utils};
use pqmote_tls::group::*;
use pqmote_tls::suite::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305};
use pqmote_tls::{Anchors, Buffers, ClientConfig, Pin, hazmat};

use super::{OwnIdentity, schemes};

/// The default comes first, and the classical groups last.
type AllGroups =
    (X25519MlKem768, SecP256r1MlKem768, MlKem768, MlKem1024, MlKem512, X25519, Secp256r1);

pub type Client<'a> = pqmote_tls::Client<'a, AllGroups, (Aes128Gcm, Aes256Gcm, ChaCha20Poly1305)>;

pub enum Trust {
    Anchors(Vec<Vec<u8>>),
    /// The server shows it as a raw key, or else in a certificate.
    Pin {
        row: &'static schemes::Row,
        key: Vec<u8>,
        is_raw: bool,
    },
}

/// What all connections of one probe share.
pub struct Setup {
    pub name: String,
    pub trust: Trust,
    pub identity: Option<OwnIdentity>,
    pub protocols: Vec<String>,
    pub now: Duration,
}

/// What differs between connections.
pub struct Memory<'m> {
    pub buffers: Buffers<'m>,
    pub ticket: &'m mut [u8],
    /// The same seed and the same bytes from the server give the same connection.
    pub seed: &'m Secret<32>,
    /// Takes each certificate that the server sends.
    pub chain: &'m mut Vec<Vec<u8>>,
}

impl Setup {
    pub fn with_client(
        &self,
        memory: Memory<'_>,
        user: &mut dyn FnMut(&mut Client<'_>) -> Result<()>,
    ) -> Result<()> {
        let Memory { buffers: Buffers { receive, send, handshake }, ticket, seed, chain } = memory;
        let all = Vec::from_iter(schemes::ALL.iter().map(|row| row.scheme));
        let protocols = Vec::from_iter(self.protocols.iter().map(String::as_str));
        let own_chain =
            Vec::from_iter(self.identity.iter().flat_map(|it| &it.chain).map(Vec::as_slice));
        let room = &mut Default::default();
        let mut signer =
            self.identity.as_ref().map(|identity| identity.signer(room)).transpose()?;
        let watcher = &mut |der: &[u8]| chain.push(der.into());

        let (certificates, pins);
        let mut config = match &self.trust {
            Trust::Anchors(anchors) => {
                certificates = Vec::from_iter(anchors.iter().map(Vec::as_slice));
                let anchors = Anchors::new(&certificates, &all).with_max_intermediates(6);
                ClientConfig::x509(anchors, &self.name, self.now)
            }
            Trust::Pin { row, key, is_raw } => {
                pins = [Pin::new(row.scheme, key)];
                match is_raw {
                    true => ClientConfig::pinned_with_host(&pins, &self.name),
                    false => ClientConfig::pinned_in_certificate(&pins, &self.name),
                }
            }
        };
        if let Some(signer) = &mut signer {
            config = config.with_identity(signer.identity(&own_chain));
        }
        let config = hazmat::watch_chain(config.with_alpn(&protocols).with_ticket(ticket), watcher);
        user(&mut Client::new(config, Buffers { receive, send, handshake }, &mut Drawn(seed)))
    }
}

/// The one draw that a connection makes, which came from the system's generator.
struct Drawn<'s>(&'s Secret<32>);

impl TryRng for Drawn<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        out.copy_from_slice(self.0.expose());
        Ok(())
    }
}

impl TryCryptoRng for Drawn<'_> {}
