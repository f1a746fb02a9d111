//! The sponge hashes, from RustCrypto's crates.

use core::mem::take;

use shake::digest::{ExtendableOutput, Update};

use super::{Digest, Hash, HashError, HashFunction, Hasher};

macro_rules! sponge {
    ($(#[$doc:meta])* $name:ident, $hasher:ident($state:ty), $finish:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default)]
        pub struct $name;

        impl Hash for $name {
            const FUNCTION: HashFunction = HashFunction::$name;

            type Hasher = $hasher;

            #[inline]
            fn hasher(&self) -> $hasher {
                $hasher(Default::default())
            }
        }

        #[doc = concat!("The state of one [`", stringify!($name), "`] computation.")]
        pub struct $hasher($state);

        impl Hasher for $hasher {
            fn update(&mut self, data: &[u8]) -> Result<(), HashError> {
                Update::update(&mut self.0, data);
                Ok(())
            }

            fn finish(&mut self, digest: &mut Digest) -> Result<(), HashError> {
                $finish(take(&mut self.0), digest.into());
                Ok(())
            }
        }
    };
}

sponge!(
    /// The first 256 bits of SHAKE256, from the `shake` crate.
    Shake256,
    Shake256Hasher(shake::Shake256),
    |state: shake::Shake256, digest: &mut Digest| state.finalize_xof_into(digest)
);

#[cfg(feature = "sha3")]
sponge!(
    /// SHA3-256, from the `sha3` crate. No standard defines LMS with it.
    Sha3_256,
    Sha3_256Hasher(sha3::Sha3_256),
    sha3::Digest::finalize_into
);

#[cfg(feature = "ascon")]
sponge!(
    /// Ascon-Hash256, from the `ascon-hash` crate. No standard defines LMS with it.
    AsconHash256,
    AsconHash256Hasher(ascon_hash::AsconHash256),
    ascon_hash::Digest::finalize_into
);
