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

use crate::arch::keccak::{self as kernel, Lanes};
use crate::bytes::copy;

/// The permutation that this build uses: `thumb1`, `thumb2`, `rv32` or `portable`.
pub const KERNEL: &str = kernel::NAME;

/// The stack of the permutation, for the operations that wipe theirs.
pub const STACK_LEN: usize = core::cfg_select! {
    any(kernel = "thumb2", kernel = "rv32") => { 272 }
    kernel = "thumb1" => { 464 }
    _ => { 1024 }
};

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
        Self(State { lanes: kernel::EMPTY, position: 0, rate: RATE as u8 })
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

    /// Fills `out` with the next bytes, 8 to a little-endian number. This is the fastest way to
    /// read. If [`squeeze`](Self::squeeze) stopped inside a lane, the rest of that lane is skipped.
    #[inline(always)]
    pub fn squeeze_lanes(&mut self, out: &mut [u64]) {
        self.0.squeeze_lanes(out);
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
    lanes: Lanes,
    /// The bytes of this block that have been absorbed or squeezed. The permutation waits until
    /// the next block is needed.
    position: u8,
    rate: u8,
}

impl State {
    /// The position of the next byte, in a new block if this one is used up.
    #[inline(always)]
    fn next_position(&mut self) -> usize {
        if self.position == self.rate {
            kernel::permute(&mut self.lanes);
            self.position = 0;
        }
        self.position.into()
    }

    fn absorb(&mut self, mut data: &[u8]) {
        while !data.is_empty() {
            let at = self.next_position();
            let room = usize::from(self.rate).saturating_sub(at);
            let (whole, _) = data[..data.len().min(room)].as_chunks();
            let len = if at.is_multiple_of(8) && !whole.is_empty() {
                kernel::xor_lanes(&mut self.lanes, at / 8, whole);
                8 * whole.len()
            } else {
                let mut lane = [0; 8];
                copy(&mut lane[at % 8..], data);
                kernel::xor_lanes(&mut self.lanes, at / 8, &[lane]);
                data.len().min(8 - at % 8)
            };
            self.position = (at + len) as u8;
            data = data.get(len..).unwrap_or_default();
        }
    }

    fn pad(&mut self, suffix: u8) {
        self.absorb(&[suffix]);
        // The suffix may be in the last byte too. No permutation has come between.
        let last = usize::from(self.rate / 8).wrapping_sub(1);
        kernel::flip_top_bit(&mut self.lanes, last);
        self.position = self.rate;
    }

    fn squeeze(&mut self, mut out: &mut [u8]) {
        while !out.is_empty() {
            let at = self.next_position();
            let room = usize::from(self.rate).saturating_sub(at).min(out.len());
            let (whole, _) = out[..room].as_chunks_mut::<8>();
            let len = if at.is_multiple_of(8) && !whole.is_empty() {
                kernel::read_lanes(&self.lanes, at / 8, whole);
                8 * whole.len()
            } else {
                let mut lane = [[0; 8]];
                kernel::read_lanes(&self.lanes, at / 8, &mut lane);
                copy(out, &lane[0][at % 8..]);
                out.len().min(8 - at % 8)
            };
            self.position = (at + len) as u8;
            out = out.get_mut(len..).unwrap_or_default();
        }
    }

    fn squeeze_lanes(&mut self, mut out: &mut [u64]) {
        self.position = self.position.wrapping_add(7) & !7;
        while !out.is_empty() {
            let at = self.next_position();
            let len = (usize::from(self.rate).saturating_sub(at) / 8).min(out.len());
            let now;
            (now, out) = out.split_at_mut(len);
            kernel::read_lanes(&self.lanes, at / 8, now);
            self.position = (at + 8 * len) as u8;
        }
    }

    #[inline(never)]
    fn wipe(&mut self) {
        // Five to a turn, also where the compiler unrolls nothing.
        for [a, b, c, d, e] in self.lanes.as_chunks_mut().0 {
            a.zeroize();
            b.zeroize();
            c.zeroize();
            d.zeroize();
            e.zeroize();
        }
        self.position = 0;
    }
}

impl Drop for State {
    #[inline(always)]
    fn drop(&mut self) {
        self.wipe();
    }
}
