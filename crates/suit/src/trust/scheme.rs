//! Binds each signature scheme to its COSE algorithm, behind its feature.

use crate::{Algorithm, Error};

/// Takes a raw public key, a message in parts, and a signature.
pub(super) type Verify = fn(&[u8], &[&[u8]], &[u8]) -> Result<(), Error>;

/// An [`Algorithm`] and the code that verifies it. Naming one is what links that code.
#[derive(Debug, Clone, Copy)]
pub struct Scheme {
    pub(super) algorithm: Algorithm,
    pub(super) verify: Verify,
}

/// `$decode` makes a verifier from `$key`.
#[allow(unused_macros, reason = "only some features use it")]
macro_rules! scheme {
    ($algorithm:ident, |$key:ident, $signature:ident| $decode:expr) => {
        Scheme {
            algorithm: Algorithm::$algorithm,
            verify: |$key, message, $signature| {
                let key = $decode.map_err(Error::BadTrustedKey)?;
                super::key::VerifyParts::verify_parts(&key, message, $signature)
            },
        }
    };
}

#[cfg(feature = "lms")]
const _: () = {
    use pqmote_core::hash::{Hash, Sha256};
    use pqmote_lms::VerifyingKey;

    impl Scheme {
        /// HSS-LMS with SHA-256.
        pub const LMS: Self = Self::lms::<Sha256>();

        /// HSS-LMS with another software hash.
        pub const fn lms<H: Hash + Default>() -> Self {
            Self {
                algorithm: Algorithm::Lms,
                verify: |key, message, signature| {
                    let key = VerifyingKey::hss(H::default(), key).map_err(Error::BadTrustedKey)?;
                    key.verify_parts(message, signature).map_err(Error::Signature)
                },
            }
        }
    }
};

#[cfg(feature = "ml-dsa")]
const _: () = {
    use pqmote_mldsa::{MlDsa44, MlDsa65, MlDsa87, SmallKey, VerifyingKey};

    impl Scheme {
        /// ML-DSA-44.
        pub const ML_DSA_44: Self =
            scheme!(MlDsa44, |key, signature| VerifyingKey::<MlDsa44>::new(key));

        /// ML-DSA-65.
        pub const ML_DSA_65: Self =
            scheme!(MlDsa65, |key, signature| VerifyingKey::<MlDsa65>::new(key));

        /// ML-DSA-87.
        pub const ML_DSA_87: Self =
            scheme!(MlDsa87, |key, signature| VerifyingKey::<MlDsa87>::new(key));

        /// ML-DSA-44 in the least stack and flash, for a boot loader.
        pub const ML_DSA_44_SMALL: Self =
            scheme!(MlDsa44, |key, signature| SmallKey::<MlDsa44>::new(key));

        /// ML-DSA-65 in the least stack and flash, for a boot loader.
        pub const ML_DSA_65_SMALL: Self =
            scheme!(MlDsa65, |key, signature| SmallKey::<MlDsa65>::new(key));

        /// ML-DSA-87 in the least stack and flash, for a boot loader.
        pub const ML_DSA_87_SMALL: Self =
            scheme!(MlDsa87, |key, signature| SmallKey::<MlDsa87>::new(key));
    }
};

#[cfg(feature = "slh-dsa")]
impl Scheme {
    /// SLH-DSA-SHA2-128s, under a private-use number.
    pub const SLH_DSA_SHA2_128S: Self = scheme!(SlhDsaSha2_128s, |key, signature| {
        pqmote_slhdsa::VerifyingKey::<pqmote_slhdsa::Sha2_128s>::new(key)
    });
}

// Either form of signature will do, since an update is known by its manifest's digest alone.
#[cfg(feature = "falcon")]
const _: () = {
    use pqmote_falcon::{Falcon512, Falcon1024, Form, VerifyingKey};

    impl Scheme {
        /// Falcon-512, padded or compressed.
        pub const FALCON_512: Self = scheme!(Falcon512, |key, signature| {
            VerifyingKey::<Falcon512>::new(key, Form::of::<Falcon512>(signature))
        });

        /// Falcon-1024, padded or compressed.
        pub const FALCON_1024: Self = scheme!(Falcon1024, |key, signature| {
            VerifyingKey::<Falcon1024>::new(key, Form::of::<Falcon1024>(signature))
        });
    }
};

#[cfg(feature = "ed25519")]
impl Scheme {
    /// Ed25519, which a quantum computer breaks.
    pub const ED25519: Self =
        scheme!(Ed25519, |key, signature| pqmote_sig::ed25519::VerifyingKey::new(key));
}

#[cfg(feature = "p256")]
impl Scheme {
    /// ECDSA on P-256, which a quantum computer breaks. The key is in either form of SEC 1.
    pub const P256: Self = scheme!(P256, |key, signature| pqmote_sig::p256::VerifyingKey::new(key));
}
