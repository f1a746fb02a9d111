//! The form of the state that the 32-bit kernels share.
//!
//! A lane is two words: half 0 has its even bits, and half 1 its odd bits. Rotating the lane by `r`
//! is then rotating half `h` by `(r + h) / 2`, and exchanging the halves if `r` is odd.
//!
//! Words lie in the order in which a round reads them. The five that ρ and π bring into half `H` of
//! row `Y` are in the slots from `10 * Y + 5 * H`, by their column. A round scatters its results to
//! the same slots of a second buffer, so the code of one round serves for all 24.
//!
//! On Thumb-2, a word also *owes* the left rotation that the last ρ should have given it.

use super::{Lane, OUTER};
use crate::bytes::keep_loop;

/// Wraps a kernel in assembler macros that work out the layout. They only set symbols.
macro_rules! with_layout {
    ($kernel:literal) => {
        concat!(
            r"
            // .Lrho: the offset of lane (x, y), from table 2 of FIPS 202.
            .macro rho_of x, y
                .set .Llane, 0
                .irp offset, 0,1,62,28,27, 36,44,6,55,20, 3,10,43,25,39, 41,45,15,21,8, 18,2,61,56,14
                    .if .Llane == \x + 5 * \y
                        .set .Lrho, \offset
                    .endif
                    .set .Llane, .Llane + 1
                .endr
            .endm

            // .Lat: the byte offset of half h of lane (x, y).
            .macro place_of x, y, h
                rho_of \x, \y
                .set .Lat, 4 * (10 * ((2 * \x + 3 * \y) % 5) + 5 * ((\h + .Lrho) % 2) + \x)
            .endm

            // The word that moves to half h of lane (x, y) is half .Lhalf of lane (.Lcolumn, x).
            // On the way it is rotated left by .Lturn.
            .macro source_of x, y, h
                .set .Lcolumn, (\x + 3 * \y) % 5
                rho_of .Lcolumn, \x
                .set .Lhalf, (\h + .Lrho) % 2
                .set .Lturn, (.Lrho + .Lhalf) / 2
            .endm
            ",
            $kernel,
            r"
            .purgem rho_of
            .purgem place_of
            .purgem source_of
            "
        )
    };
}

#[cfg_attr(kernel = "rv32", path = "rv32.rs")]
#[cfg_attr(kernel = "thumb1", path = "thumb1.rs")]
#[cfg_attr(kernel = "thumb2", path = "thumb2.rs")]
mod rounds;

pub(crate) use rounds::NAME;

pub(crate) type Lanes = [u32; 50];

pub(crate) const EMPTY: Lanes = [0; 50];

#[inline(always)]
pub(crate) fn permute(lanes: &mut Lanes) {
    // SAFETY: the kernel keeps to the C calling convention, and touches only its arguments and its
    // own stack frame.
    unsafe { rounds::keccak_f1600(lanes, &ROUND_CONSTANTS) }
}

#[inline(never)]
pub(crate) fn read_lanes<T: Lane>(lanes: &Lanes, first: usize, out: &mut [T]) {
    let paid = |place: &Place| lanes[place.slot()].rotate_right(place.turn());
    for ([even, odd], out) in PLACES[first.min(OUTER)..].iter().zip(out) {
        *out = T::of(join([paid(even), paid(odd)]));
    }
}

#[inline(always)]
pub(crate) fn flip_top_bit(lanes: &mut Lanes, index: usize) {
    let [_, odd] = &PLACES[index.min(OUTER - 1)];
    lanes[odd.slot()] ^= (1_u32 << 31).rotate_left(odd.turn());
}

#[inline(never)]
pub(crate) fn xor_lanes(lanes: &mut Lanes, first: usize, values: &[[u8; 8]]) {
    for ([even, odd], value) in PLACES[first.min(OUTER)..].iter().zip(values) {
        let [even_bits, odd_bits] = split(u64::from_le_bytes(*value));
        lanes[even.slot()] ^= even_bits.rotate_left(even.turn());
        lanes[odd.slot()] ^= odd_bits.rotate_left(odd.turn());
        keep_loop();
    }
}

/// Where a half of a lane is kept.
#[derive(Clone, Copy)]
struct Place {
    slot: u8,
    /// The right rotation that pays what the word owes.
    turn: u8,
}

impl Place {
    const fn of(x: usize, y: usize, half: usize) -> Self {
        let source = rho((x + 3 * y) % 5, x);
        let owed = (source + (half + source) % 2) / 2;
        let slot = 10 * ((2 * x + 3 * y) % 5) + 5 * ((half + rho(x, y)) % 2) + x;
        assert!(slot < EMPTY.len());
        Self { slot: slot as u8, turn: ((32 - owed) % 32) as u8 }
    }

    #[inline(always)]
    fn slot(&self) -> usize {
        let slot = usize::from(self.slot);
        // SAFETY: `of` makes every `Place`, and asserts this.
        unsafe { core::hint::assert_unchecked(slot < EMPTY.len()) };
        slot
    }

    #[inline(always)]
    fn turn(&self) -> u32 {
        if cfg!(kernel = "thumb2") { self.turn.into() } else { 0 }
    }
}

static PLACES: [[Place; 2]; OUTER] = {
    let (mut places, mut index) = ([[Place::of(0, 0, 0); 2]; OUTER], 0);
    while index < OUTER {
        places[index] = [Place::of(index % 5, index / 5, 0), Place::of(index % 5, index / 5, 1)];
        index += 1;
    }
    places
};

/// The offset of a lane (algorithm 2).
const fn rho(x: usize, y: usize) -> usize {
    let (mut at, mut t) = ((1, 0), 0);
    while t < 24 {
        if at.0 == x && at.1 == y {
            return (t + 1) * (t + 2) / 2 % 64;
        }
        (at, t) = ((at.1, (2 * at.0 + 3 * at.1) % 5), t + 1);
    }
    0
}

/// The constants of ι, from the shift register of algorithm 5.
static ROUND_CONSTANTS: [[u32; 2]; 24] = {
    let (mut constants, mut register, mut round) = ([[0; 2]; 24], 1_u8, 0);
    while round < 24 {
        let (mut constant, mut j) = (0, 0);
        while j < 7 {
            constant |= (register as u64 & 1) << ((1 << j) - 1);
            register = (register << 1) ^ ((register >> 7) * 0x71);
            j += 1;
        }
        constants[round] = split(constant);
        round += 1;
    }
    constants
};

/// A bit's address is the choice of word and five bits of position. This exchanges the former with
/// the position's bit of weight `distance`, which is clear at the positions in `mask`.
#[inline(always)]
const fn exchange([a, b]: [u32; 2], distance: u32, mask: u32) -> [u32; 2] {
    let moved = ((a >> distance) ^ b) & mask;
    [a ^ (moved << distance), b ^ moved]
}

/// [`exchange`] at distance 16, in a form that takes fewer instructions on Arm.
#[inline(always)]
const fn exchange_halves([a, b]: [u32; 2]) -> [u32; 2] {
    if cfg!(target_arch = "arm") {
        [(a & 0xFFFF) | (b << 16), (a >> 16) | (b & 0xFFFF_0000)]
    } else {
        exchange([a, b], 16, 0xFFFF)
    }
}

/// The even and the odd bits of a lane: five exchanges rotate the address by one bit.
#[inline(always)]
const fn split(lane: u64) -> [u32; 2] {
    let words = exchange_halves([lane as u32, (lane >> 32) as u32]);
    let words = exchange(exchange(words, 8, 0x00FF_00FF), 4, 0x0F0F_0F0F);
    exchange(exchange(words, 2, 0x3333_3333), 1, 0x5555_5555)
}

#[inline(always)]
fn join(halves: [u32; 2]) -> u64 {
    let words = exchange(exchange(halves, 1, 0x5555_5555), 2, 0x3333_3333);
    let words = exchange(exchange(words, 4, 0x0F0F_0F0F), 8, 0x00FF_00FF);
    let [low, high] = exchange_halves(words);
    u64::from(high) << 32 | u64::from(low)
}
