//! The parameter sets, and what each must provide.

use core::fmt::Debug;

use pqmote_core::hash::Digest;
use pqmote_sig::FormatError;

use crate::SignError;
use crate::field::{Gf16, Gf256};
use crate::gf31::{self, Affine, Dense, Sparse, packed_len};
use crate::layers::triangle;
use crate::round3::{self, Round3, SALT_LEN};

/// A parameter set of Rainbow or TTS. All hash the message with SHA-256.
pub trait ParameterSet: PublicMap + Debug + Copy + 'static {
    /// The bytes in a public key.
    const PUBLIC_KEY_LEN: usize;
    /// The bytes in a signature.
    const SIGNATURE_LEN: usize;
}

/// A parameter set whose private keys are specified.
pub trait SigningSet: ParameterSet + HasTrapdoor {
    /// The bytes in a private key.
    const PRIVATE_KEY_LEN: usize = Self::Trapdoor::KEY_LEN;
}

/// Keys and signatures reach this with their lengths checked.
pub trait PublicMap {
    #[inline]
    fn check_signature(_signature: &[u8]) -> Result<(), FormatError> {
        Ok(())
    }

    fn accepts(key: &[u8], digest: &Digest, signature: &[u8]) -> bool;
}

pub trait HasTrapdoor {
    type Trapdoor: Trapdoor;
}

/// Keys and buffers reach this with their exact lengths.
pub trait Trapdoor {
    const KEY_LEN: usize;

    fn generate(seed: &[u8; 32], key: &mut [u8]);

    /// After this, nothing else can read out of bounds.
    fn check(key: &[u8]) -> Result<(), FormatError>;

    /// The secret from which, with the digest, a signature's vinegars come.
    fn signing_seed(key: &[u8], seed: &mut Digest);

    fn sign(key: &[u8], seed: &Digest, digest: &Digest, out: &mut [u8]) -> Result<(), SignError>;

    /// Fails before the first piece, or not at all.
    fn public_key(key: &[u8], sink: &mut dyn FnMut(&[u8])) -> Result<(), FormatError>;
}

/// Rainbow-I classic, as in round 3 of NIST's process: GF(16), with layers (36, 32, 32).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rainbow1Classic;

impl ParameterSet for Rainbow1Classic {
    const PUBLIC_KEY_LEN: usize = triangle(100) * 64 / 2;
    const SIGNATURE_LEN: usize = 100 / 2 + SALT_LEN;
}

impl PublicMap for Rainbow1Classic {
    #[inline]
    fn accepts(key: &[u8], digest: &Digest, signature: &[u8]) -> bool {
        round3::accepts::<4, 1, 100, { 64 / 8 }>(key, digest, signature)
    }
}

/// Round 3's construction over GF(256), with layers (17, 12, 12). It has the shape of the hardware
/// study by Sharif, Ferozpuri and Gaj, but not its bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rainbow256;

impl ParameterSet for Rainbow256 {
    const PUBLIC_KEY_LEN: usize = triangle(41) * 24;
    const SIGNATURE_LEN: usize = 41 + SALT_LEN;
}

impl PublicMap for Rainbow256 {
    #[inline]
    fn accepts(key: &[u8], digest: &Digest, signature: &[u8]) -> bool {
        round3::accepts::<8, 2, 41, { 24 / 4 }>(key, digest, signature)
    }
}

macro_rules! gf31_sets {
    ($($(#[$doc:meta])* $name:ident: $n:literal, $m:literal, $target:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
        pub struct $name;

        impl ParameterSet for $name {
            const PUBLIC_KEY_LEN: usize = packed_len(($n + triangle($n)) * $m);
            const SIGNATURE_LEN: usize = packed_len($n);
        }

        impl PublicMap for $name {
            #[inline]
            fn check_signature(signature: &[u8]) -> Result<(), FormatError> {
                gf31::check_signature(signature)
            }

            #[inline]
            fn accepts(key: &[u8], digest: &Digest, signature: &[u8]) -> bool {
                let target = gf31::$target(digest);
                gf31::accepts::<$n, $m, { usize::div_ceil($m, 6) }>(key, &target, signature)
            }
        }
    )*};
}

gf31_sets! {
    /// PQ-PolarSSL's Rainbow: GF(31), with layers (24, 20, 20). It signs 24 bytes of the digest.
    Rainbow31: 64, 40, small_target;
    /// PQ-PolarSSL's TTS: [`Rainbow31`] with sparse layers, and the same verifier.
    Tts: 64, 40, small_target;
    /// PQ-PolarSSL's Rainbow2: GF(31), with 80 variables and 52 equations. It only verifies.
    Rainbow2: 80, 52, large_target;
    /// PQ-PolarSSL's TTS2, which has the verifier of [`Rainbow2`]. It only verifies.
    Tts2: 80, 52, large_target;
}

macro_rules! signing_sets {
    ($($name:ty: $trapdoor:ty;)*) => {$(
        impl SigningSet for $name {}

        impl HasTrapdoor for $name {
            type Trapdoor = $trapdoor;
        }
    )*};
}

signing_sets! {
    Rainbow1Classic: Round3<Gf16, 36, 32>;
    Rainbow256: Round3<Gf256, 17, 12>;
    Rainbow31: Affine<Dense>;
    Tts: Affine<Sparse>;
}
