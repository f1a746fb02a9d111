//! SHAKE and SHA-3 (FIPS 202) in little more than the 200 bytes of their state.
//!
//! There is no buffer: input is added to the state and output is read from it. Whole 8-byte lanes
//! are the fast path, so keep the pieces to multiples of 8 bytes where speed matters.
//!
//! ```
//! use pqmote_core::keccak::{Sha3_256, Shake128};
//!
//! let (mut shake, mut block) = (Shake128::new(), [0; Shake128::RATE]);
//! for index in 0..3 {
//!     // The reader empties the sponge when it is dropped, ready for the next input.
//!     let mut reader = shake.absorb(b"seed").absorb(&[index]).reader();
//!     reader.squeeze(&mut block);
//! }
//!
//! let mut digest = [0; 32];
//! Sha3_256::new().absorb(b"abc").finish(&mut digest);
//! assert_eq!(digest[..4], [0x3a, 0x98, 0x5d, 0xa7]);
//! ```

use zeroize::Zeroize;

use crate::arch::keccak::permute;

/// The domain bits and the first bit of the padding (sections 6.1, 6.2 and B.2).
const SHA3: u8 = 0x06;
const SHAKE: u8 = 0x1F;

/// SHAKE128.
pub type Shake128 = Sponge<168, SHAKE>;
/// SHAKE256.
pub type Shake256 = Sponge<136, SHAKE>;
/// SHA3-256.
pub type Sha3_256 = Sponge<136, SHA3>;
/// SHA3-512.
pub type Sha3_512 = Sponge<72, SHA3>;

/// A sponge that takes input. Name it through one of the four aliases. It is wiped on drop.
#[derive(Clone)]
pub struct Sponge<const RATE: usize, const SUFFIX: u8>(State);

impl<const RATE: usize, const SUFFIX: u8> Sponge<RATE, SUFFIX> {
    /// The bytes absorbed or squeezed per permutation.
    pub const RATE: usize = RATE;

    /// A sponge with no input yet.
    #[inline(always)]
    pub fn new() -> Self {
        const { assert!(matches!(RATE, 72 | 136 | 168), "not a rate of SHAKE or SHA-3") };
        Self(State { lanes: [0; 25], position: 0, rate: RATE as u8 })
    }

    /// Appends `data` to the input.
    #[inline(always)]
    pub fn absorb(&mut self, data: &[u8]) -> &mut Self {
        self.0.absorb(data);
        self
    }

    #[inline(always)]
    fn pad(&mut self) -> Reader<'_> {
        self.0.pad(SUFFIX);
        Reader(&mut self.0)
    }
}

impl<const RATE: usize, const SUFFIX: u8> Default for Sponge<RATE, SUFFIX> {
    #[inline(always)]
    fn default() -> Self {
        Self::new()
    }
}

impl<const RATE: usize> Sponge<RATE, SHAKE> {
    /// Ends the input, and starts an output of any length.
    #[inline(always)]
    pub fn reader(&mut self) -> Reader<'_> {
        self.pad()
    }

    /// Fills `out` with the start of the output, and empties the sponge.
    #[inline(always)]
    pub fn finish(&mut self, out: &mut [u8]) {
        self.pad().squeeze(out);
    }
}

impl Sha3_256 {
    /// Writes the digest, and empties the sponge.
    #[inline(always)]
    pub fn finish(&mut self, digest: &mut [u8; 32]) {
        self.pad().squeeze(digest);
    }
}

impl Sha3_512 {
    /// Writes the digest, and empties the sponge.
    #[inline(always)]
    pub fn finish(&mut self, digest: &mut [u8; 64]) {
        self.pad().squeeze(digest);
    }
}

/// The output of a SHAKE. Dropping it wipes the sponge, which can then take a new input.
pub struct Reader<'a>(&'a mut State);

impl Reader<'_> {
    /// Fills `out` with the next bytes.
    #[inline(always)]
    pub fn squeeze(&mut self, out: &mut [u8]) {
        self.0.squeeze(out);
    }
}

impl Drop for Reader<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.wipe();
    }
}

/// The rate is a field, so that all four functions share one copy of the code.
#[derive(Clone)]
struct State {
    lanes: [u64; 25],
    position: u8,
    rate: u8,
}

impl State {
    fn absorb(&mut self, data: &[u8]) {
        for byte in data {
            self.xor_byte(self.position, *byte);
            self.position += 1;
            if self.position == self.rate {
                permute(&mut self.lanes);
                self.position = 0;
            }
        }
    }

    fn xor_byte(&mut self, at: u8, byte: u8) {
        self.lanes[usize::from(at / 8)] ^= u64::from(byte) << (at % 8 * 8);
    }

    fn pad(&mut self, suffix: u8) {
        self.xor_byte(self.position, suffix);
        self.xor_byte(self.rate - 1, 0x80);
        self.position = self.rate;
    }

    fn squeeze(&mut self, out: &mut [u8]) {
        for byte in out {
            if self.position == self.rate {
                permute(&mut self.lanes);
                self.position = 0;
            }
            *byte = (self.lanes[usize::from(self.position / 8)] >> (self.position % 8 * 8)) as u8;
            self.position += 1;
        }
    }

    fn wipe(&mut self) {
        self.lanes.zeroize();
        self.position = 0;
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.wipe();
    }
}
