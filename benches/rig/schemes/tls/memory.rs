//! The buffers and algorithms of the host's clients and servers.

use pqmote_tls::group::{MlKem512, MlKem768, MlKem1024, X25519, X25519MlKem768};
use pqmote_tls::suite::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305};
use pqmote_tls::{Buffers, FULL_RECORD_LEN};

pub type AllGroups = (X25519MlKem768, MlKem512, MlKem768, MlKem1024, X25519);
pub type AllSuites = (Aes128Gcm, Aes256Gcm, ChaCha20Poly1305);

pub struct Memory([Vec<u8>; 3]);

impl Memory {
    pub fn new(receive: usize, send: usize) -> Self {
        Self([receive, send, 20_000].map(|len| vec![0; len]))
    }

    pub fn roomy() -> Self {
        Self::new(FULL_RECORD_LEN, FULL_RECORD_LEN)
    }

    pub fn buffers(&mut self) -> Buffers<'_> {
        let [receive, send, handshake] = &mut self.0;
        Buffers { receive, send, handshake }
    }
}
