//! The two parameter sets. Both have q = 2048, p = 3 and SHA-256.

use core::fmt::Debug;

use zeroize::Zeroize;

use crate::packing::packed_len;
use crate::ring::BLOCK;

/// A tag, the length of the OID, and the OID.
pub(crate) const HEADER_LEN: usize = 5;

/// Small buffers have the size that the larger set needs.
pub(crate) const MAX_N: usize = Ees1499Ep1::N;
pub(crate) const MAX_D: usize = Ees1499Ep1::D;
pub(crate) const MAX_SALT_LEN: usize = Ees1499Ep1::SALT_LEN;

/// An NTRUEncrypt parameter set.
pub trait ParameterSet: Internals + Debug + Copy + 'static {
    /// The bytes in a public key.
    const PUBLIC_KEY_LEN: usize = HEADER_LEN + Self::CIPHERTEXT_LEN;
    /// The bytes in a private key, which includes the public one.
    const PRIVATE_KEY_LEN: usize = Self::PUBLIC_KEY_LEN + packed_len(2 * Self::D);
    /// The bytes in a ciphertext.
    const CIPHERTEXT_LEN: usize = packed_len(Self::N);
    /// The bytes in the longest message.
    const MAX_MESSAGE_LEN: usize;

    /// Room for a decrypted message: `[u8; MAX_MESSAGE_LEN]`.
    type MessageBuffer: AsMut<[u8]>;
    /// That room, for code that is generic over the set.
    const EMPTY_MESSAGE_BUFFER: Self::MessageBuffer;
}

pub trait Internals {
    /// The ring is Z_q[x]/(x^N - 1). N is prime.
    const N: usize;
    /// F and r have this many coefficients of each sign, and m' at least this many of each value.
    const D: usize;
    /// g has this many coefficients -1, and one more that are +1.
    const DG: usize;
    /// db: the bytes of the salt, and of the public key that go into the blinding value.
    const SALT_LEN: usize;
    const OID: [u8; 3];
    /// The blocks that r and the mask always take from their streams, however few would do.
    const INDEX_BLOCKS: u32;
    const MASK_BLOCKS: u32;

    /// The words that hold N coefficients, two in each.
    const PAIRS: usize = Self::N.div_ceil(2);

    type Words: Array<u32>;
    type Table: Array<u32>;
    type PrivateKeyBytes: Array<u8>;
}

pub trait Array<T>: AsRef<[T]> + AsMut<[T]> + Zeroize {
    const ZERO: Self;
}

impl<const LEN: usize> Array<u8> for [u8; LEN] {
    const ZERO: Self = [0; LEN];
}

impl<const LEN: usize> Array<u32> for [u32; LEN] {
    const ZERO: Self = [0; LEN];
}

/// ees1087ep1. Its designers claim 192 bits of classical security.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ees1087Ep1;

impl ParameterSet for Ees1087Ep1 {
    const MAX_MESSAGE_LEN: usize = 178;

    type MessageBuffer = [u8; Self::MAX_MESSAGE_LEN];
    const EMPTY_MESSAGE_BUFFER: Self::MessageBuffer = [0; _];
}

impl Internals for Ees1087Ep1 {
    const N: usize = 1087;
    const D: usize = 63;
    const DG: usize = 362;
    const SALT_LEN: usize = 24;
    const OID: [u8; 3] = [0, 5, 5];
    const INDEX_BLOCKS: u32 = 14;
    const MASK_BLOCKS: u32 = 11;

    type Words = [u32; words(Self::PAIRS)];
    type Table = [u32; Self::N + BLOCK];
    type PrivateKeyBytes = [u8; Self::PRIVATE_KEY_LEN];
}

/// ees1499ep1. Its designers claim 256 bits of classical security.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Ees1499Ep1;

impl ParameterSet for Ees1499Ep1 {
    const MAX_MESSAGE_LEN: usize = 247;

    type MessageBuffer = [u8; Self::MAX_MESSAGE_LEN];
    const EMPTY_MESSAGE_BUFFER: Self::MessageBuffer = [0; _];
}

impl Internals for Ees1499Ep1 {
    const N: usize = 1499;
    const D: usize = 79;
    const DG: usize = 499;
    const SALT_LEN: usize = 32;
    const OID: [u8; 3] = [0, 6, 5];
    const INDEX_BLOCKS: u32 = 18;
    const MASK_BLOCKS: u32 = 14;

    type Words = [u32; words(Self::PAIRS)];
    type Table = [u32; Self::N + BLOCK];
    type PrivateKeyBytes = [u8; Self::PRIVATE_KEY_LEN];
}

/// Whole blocks for the multiplication, and whole groups of four for packing.
const fn words(pairs: usize) -> usize {
    pairs.next_multiple_of(BLOCK).next_multiple_of(4)
}
