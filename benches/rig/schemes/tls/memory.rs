//! The buffers and algorithms of the host's clients and servers.

use pqmote_testkit::SeededRng;
use pqmote_tls::group::*;
use pqmote_tls::suite::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305};
use pqmote_tls::{Buffers, Client, ClientConfig, FULL_RECORD_LEN, Server, ServerConfig};

type AllGroups =
    (X25519MlKem768, SecP256r1MlKem768, MlKem512, MlKem768, MlKem1024, X25519, Secp256r1);
type AllSuites = (Aes128Gcm, Aes256Gcm, ChaCha20Poly1305);

pub type OurServer<'a> = Server<'a, AllGroups, AllSuites>;

#[inline(never)]
pub fn our_client<'a>(
    config: ClientConfig<'a>,
    memory: &'a mut Memory,
) -> Client<'a, AllGroups, AllSuites> {
    Client::new(config, memory.buffers(), &mut SeededRng::new(1))
}

#[inline(never)]
pub fn our_server<'a>(config: ServerConfig<'a>, memory: &'a mut Memory) -> OurServer<'a> {
    Server::new(config, memory.buffers(), &mut SeededRng::new(2))
}

pub struct Memory([Vec<u8>; 3]);

impl Memory {
    /// The receive, send and handshake buffers.
    pub fn of(lengths: [usize; 3]) -> Self {
        Self(lengths.map(|len| vec![0; len]))
    }

    pub fn new(receive: usize, send: usize) -> Self {
        Self::of([receive, send, 20_000])
    }

    pub fn roomy() -> Self {
        Self::new(FULL_RECORD_LEN, FULL_RECORD_LEN)
    }

    /// The shared buffers of `docs/tls.md`.
    pub fn manual() -> Self {
        Self::of([FULL_RECORD_LEN, 1024, 0])
    }

    pub fn buffers(&mut self) -> Buffers<'_> {
        let [receive, send, handshake] = &mut self.0;
        Buffers { receive, send, handshake }
    }
}
