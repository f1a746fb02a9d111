//! The suites, on RustCrypto's ciphers.

use aes::cipher::KeyInit;
#[cfg(feature = "chacha20-poly1305")]
use chacha20poly1305::AeadInOut;
use pqmote_core::{Secret, bytes};

use super::gcm::Gcm;
use super::{CipherError, Sha256, Sha384, Suite};
use crate::SuiteId;

/// RFC 8446, section 5.5, allows 2^24.5 full records.
const AES_GCM_RECORD_LIMIT: u64 = 1 << 24;

#[inline(always)]
fn sized<const LEN: usize>(key: &[u8]) -> Secret<LEN> {
    let mut sized = Secret::zeroed();
    bytes::copy(sized.expose_mut(), key);
    // Otherwise each byte of the key gets a variable of its own, and the code to move it.
    zeroize::optimization_barrier(&sized);
    sized
}

macro_rules! aes_suite {
    ($(#[$doc:meta])* $name:ident($aes:ty): $id:ident, $len:literal, $hash:ty) => {
        $(#[$doc])*
        pub struct $name(Gcm<$aes>);

        pqmote_core::opaque_debug!($name);

        impl Suite for $name {
            const ID: SuiteId = SuiteId::$id;
            const KEY_LEN: usize = $len;
            const RECORD_LIMIT: u64 = AES_GCM_RECORD_LIMIT;
            type Hash = $hash;

            fn new(key: &[u8]) -> Self {
                Self(Gcm::new(<$aes>::new(sized::<$len>(key).expose().into())))
            }

            fn seal(
                &self,
                nonce: &[u8; 12],
                header: &[u8; 5],
                data: &mut [u8],
            ) -> Result<[u8; 16], CipherError> {
                Ok(self.0.seal(nonce, header, data))
            }

            fn open(
                &self,
                nonce: &[u8; 12],
                header: &[u8; 5],
                data: &mut [u8],
                tag: &[u8; 16],
            ) -> bool {
                self.0.open(nonce, header, data, tag)
            }
        }
    };
}

aes_suite!(
    /// `TLS_AES_128_GCM_SHA256`, which every TLS 1.3 peer has.
    Aes128Gcm(aes::Aes128): AES_128_GCM, 16, Sha256
);
aes_suite!(
    /// `TLS_AES_256_GCM_SHA384`.
    Aes256Gcm(aes::Aes256): AES_256_GCM, 32, Sha384
);

/// `TLS_CHACHA20_POLY1305_SHA256`.
#[cfg(feature = "chacha20-poly1305")]
pub struct ChaCha20Poly1305(chacha20poly1305::ChaCha20Poly1305);

#[cfg(feature = "chacha20-poly1305")]
pqmote_core::opaque_debug!(ChaCha20Poly1305);

#[cfg(feature = "chacha20-poly1305")]
impl Suite for ChaCha20Poly1305 {
    const ID: SuiteId = SuiteId::CHACHA20_POLY1305;
    const KEY_LEN: usize = 32;
    const RECORD_LIMIT: u64 = u64::MAX;
    type Hash = Sha256;

    fn new(key: &[u8]) -> Self {
        Self(KeyInit::new(sized::<32>(key).expose().into()))
    }

    fn seal(
        &self,
        nonce: &[u8; 12],
        header: &[u8; 5],
        data: &mut [u8],
    ) -> Result<[u8; 16], CipherError> {
        let tag = self.0.encrypt_inout_detached(nonce.into(), header, data.into());
        tag.map(Into::into).or(Err(CipherError))
    }

    fn open(&self, nonce: &[u8; 12], header: &[u8; 5], data: &mut [u8], tag: &[u8; 16]) -> bool {
        self.0.decrypt_inout_detached(nonce.into(), header, data.into(), tag.into()).is_ok()
    }
}
