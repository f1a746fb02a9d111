//! Post-quantum cryptography for microcontrollers: `no_std`, no allocator, stable Rust.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `lms` | the module `lms`: LMS and HSS signatures (RFC 8554, RFC 9858) |
//! | `lms-non-standard` | LMS with SHA3-256 and Ascon-Hash256, under private-use type codes |
//! | `ml-dsa` | the module `mldsa`: ML-DSA signatures (FIPS 204) |
//! | `slh-dsa` | the module `slhdsa`: SLH-DSA signatures (FIPS 205) |
//! | `falcon` | the module `falcon`: verifying Falcon signatures (round 3) |
//! | `falcon-sign` | Falcon key generation and signing, on hosts only |
//! | `ed25519`, `p256` | the modules `sig::ed25519` and `sig::p256`: classical signatures. `p256` also adds its key exchange to `kex` and `tls` |
//! | `p384`, `rsa` | the modules `sig::p384` and `sig::rsa`, which verify the certificates of classical servers |
//! | `every-signature` | every scheme that signs updates: `lms`, `ml-dsa`, `slh-dsa`, `falcon`, `ed25519` and `p256` |
//! | `counter` | the module `counter`: a forward-only counter in NOR flash |
//! | `suit` | the module `suit`: signed firmware updates and a boot loader, with the schemes that are on |
//! | `suit-encryption` | `suit` and `ml-kem`, and `suit::DecryptionKey`s for encrypted updates |
//! | `sha3` | `hash::Sha3_256`, which `suit` can take for digests |
//! | `link` | the module `link`: signed messages over a UART or a BLE bridge |
//! | `kex` | the module `kex`: the key-exchange traits, X25519 and hybrids |
//! | `ml-kem` | the module `mlkem`: ML-KEM (FIPS 203) and X25519MLKEM768 |
//! | `tls` | the module `tls`: TLS 1.3 with pinned keys, of the schemes that are on |
//! | `tls-x509`, `tls-chacha20-poly1305` | X.509 chains; a third cipher suite |
//! | `newhope` | the module `rlwe`: NewHope key exchange, which ML-KEM supersedes |
//! | `kem-03` | `ml-kem`, and RustCrypto's `kem` 0.3 traits for ML-KEM and NewHope-CCA |
//! | `research` | **for study only**: `braid` and `multivariate`, with the broken WalnutDSA, Rainbow and TTS; `ntru`; `rlwe::research` |
//! | `defmt` | `defmt::Format` for errors and parameters |
//! | `embassy-boot-07` | `suit`, and `suit::EmbassyUpdater` for `embassy-boot` 0.7 |
//! | `embedded-storage-03` | `lms` and `counter`, and LMS signing on a device over `embedded-storage` 0.3 |
//! | `embedded-storage-async-04` | `counter`, and async flash: a module `asynch` in `counter`, `suit` and `lms`, and async counters for `link` |
//! | `embedded-io-07` | `link` over `embedded-io` 0.7; readers of signatures in `sig`; also TLS, if `tls` is on |
//! | `embedded-io-async-07` | `link` over `embedded-io-async` 0.7; also TLS, if `tls` is on |
//! | `rand-core-06`, `rand-core-09` | `rng::Rand06` and `rng::Rand09`, which wrap a generator of that `rand_core` |
//! | `signature` | `sig::RustCrypto`, which makes any public key a `signature::Verifier` |
//!
//! No feature is on by default, and firmware links only what it calls.

#![no_std]

#[cfg(any(feature = "rand-core-06", feature = "rand-core-09"))]
pub mod rng;

#[cfg(feature = "research")]
pub use pqmote_braid as braid;
pub use pqmote_core::{Secret, hash, wipe_stack_after};
#[cfg(feature = "counter")]
pub use pqmote_counter as counter;
#[cfg(feature = "falcon")]
pub use pqmote_falcon as falcon;
#[cfg(feature = "kex")]
pub use pqmote_kex as kex;
#[cfg(feature = "link")]
pub use pqmote_link as link;
#[cfg(feature = "lms")]
pub use pqmote_lms as lms;
#[cfg(feature = "ml-dsa")]
pub use pqmote_mldsa as mldsa;
#[cfg(feature = "ml-kem")]
pub use pqmote_mlkem as mlkem;
#[cfg(feature = "research")]
pub use pqmote_multivariate as multivariate;
#[cfg(feature = "research")]
pub use pqmote_ntru as ntru;
#[cfg(feature = "newhope")]
pub use pqmote_rlwe as rlwe;
pub use pqmote_sig as sig;
#[cfg(feature = "slh-dsa")]
pub use pqmote_slhdsa as slhdsa;
#[cfg(feature = "suit")]
pub use pqmote_suit as suit;
#[cfg(feature = "tls")]
pub use pqmote_tls as tls;
/// The version of the crate whose `TryCryptoRng` every scheme takes.
#[doc(no_inline)]
pub use rand_core;

/// The traits, without their names: `use pqmote::prelude::*;`
pub mod prelude {
    #[cfg(feature = "research")]
    pub use pqmote_braid::walnut::ParameterSet as _;
    pub use pqmote_core::hash::{Hash as _, Hasher as _};
    #[cfg(feature = "falcon")]
    pub use pqmote_falcon::ParameterSet as _;
    #[cfg(feature = "kex")]
    pub use pqmote_kex::{KeyExchange as _, Reusable as _};
    #[cfg(feature = "ml-dsa")]
    pub use pqmote_mldsa::ParameterSet as _;
    #[cfg(feature = "ml-kem")]
    pub use pqmote_mlkem::ParameterSet as _;
    #[cfg(feature = "research")]
    pub use pqmote_multivariate::{ParameterSet as _, SigningSet as _};
    #[cfg(feature = "research")]
    pub use pqmote_ntru::ParameterSet as _;
    pub use pqmote_sig::{
        Signer as _, Signing as _, StreamingSigner as _, StreamingVerifier as _, Verification as _,
        Verifier as _,
    };
    #[cfg(feature = "slh-dsa")]
    pub use pqmote_slhdsa::ParameterSet as _;
}
