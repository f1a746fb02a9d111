//! A matrix column in two words, multiplied by a field element all at once.
//!
//! Multiplying by `t` is linear: the product is the sum of `t * x^k` over the set bits `k`. So one
//! integer multiplication deals with bit `k` of every element in a word, and none of them carries.

use core::marker::PhantomData;
use core::ops::BitXor;

use super::strands::{self, Slots};
use crate::field::{Field, Gf32, Gf256, multiply};
use crate::walnut::Batch;
use crate::walnut::key_layout::ROWS;

/// The seven stored elements of a column: as many as fit in `low`, and the rest in `high`.
///
/// The top `BITS` bits of `high` are a tag, which is zero outside [`Slots`].
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Column<F> {
    low: u32,
    high: u32,
    field: PhantomData<F>,
}

impl<F: PackedField> Column<F> {
    pub(super) const ZERO: Self = Self::from_words(0, 0);
    /// Fills an array that is about to be overwritten. Zeros would link `memset`, 174 bytes on Thumb-2.
    pub(super) const UNSET: Self = Self::from_words(0, 1);
    const LOW_BITS: usize = 32 / F::BITS * F::BITS;
    const TAG_SHIFT: usize = 32 - F::BITS;

    pub(super) const fn from_words(low: u32, high: u32) -> Self {
        Self { low, high, field: PhantomData }
    }

    /// From elements of `BITS` bits each, row 0 lowest.
    #[inline(always)]
    pub(super) fn from_packed(packed: u64) -> Self {
        Self::from_words((packed % (1 << Self::LOW_BITS)) as u32, (packed >> Self::LOW_BITS) as u32)
    }

    /// A column of the identity matrix. The last one has no 1 in the stored rows.
    #[inline(always)]
    pub(super) fn unit(row: usize) -> Self {
        match (row * F::BITS).checked_sub(Self::LOW_BITS) {
            None => Self::from_words(1 << (row * F::BITS), 0),
            Some(shift) => Self::from_words(0, u32::from(row < ROWS) << shift),
        }
    }

    /// Bounds: `row` below `ROWS`.
    #[inline(always)]
    pub(super) fn element(self, row: usize) -> u8 {
        let lowest = match (row * F::BITS).checked_sub(Self::LOW_BITS) {
            None => self.low >> (row * F::BITS),
            Some(shift) => self.high >> shift,
        };
        (lowest & F::ORDER) as u8
    }

    /// This column times `numerator / denominator`. Bounds: `denominator` is not zero.
    #[inline(never)]
    pub(super) fn times(self, numerator: u8, denominator: u8) -> Self {
        if numerator == 0 {
            return Self::ZERO;
        }
        let (up, down) = (F::log(numerator), F::log(denominator));
        F::scale(self, if up < down { up + F::ORDER - down } else { up - down })
    }

    #[inline(always)]
    pub(super) fn tag(self) -> u32 {
        self.high >> Self::TAG_SHIFT
    }

    #[inline(always)]
    pub(super) fn with_tag(self, tag: u32) -> Self {
        Self::from_words(self.low, self.high & (u32::MAX >> F::BITS) | tag << Self::TAG_SHIFT)
    }
}

impl<F: PackedField> BitXor for Column<F> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self::from_words(self.low ^ other.low, self.high ^ other.high)
    }
}

/// A field with the tables that multiply a [`Column`].
pub trait PackedField: Field {
    /// The number of non-zero elements, which is also a mask for one element.
    const ORDER: u32 = (1 << Self::BITS) - 1;

    /// The logarithm of a non-zero element, below `ORDER`.
    fn log(element: u8) -> u32;

    /// `column` times the element whose logarithm is `log`, with no tag. Bounds: `log <= ORDER`.
    fn scale(column: Column<Self>, log: u32) -> Column<Self>;

    /// E-Multiplication by up to eight letters.
    #[inline(always)]
    fn cross(slots: &mut Slots<Self>, letters: Batch) {
        strands::cross_portable(slots, letters);
    }
}

/// The assembly kernel reaches `logs` backwards from `powers`.
#[repr(C)]
pub(crate) struct Gf32Tables {
    /// That of zero is `ZERO_LOG`.
    logs: [u8; 32],
    /// `x^i` below `ZERO_LOG`, and then zeros: five bits of tag plus six of logarithm are an index.
    powers: [u32; 31 + 64],
}

impl Gf32Tables {
    /// One more than the sum of two logarithms can be.
    const ZERO_LOG: usize = 62;
}

pub(crate) static GF32: Gf32Tables = {
    let mut tables = Gf32Tables { logs: [Gf32Tables::ZERO_LOG as u8; 32], powers: [0; _] };
    let (mut log, mut power) = (0, 1);
    while log < Gf32Tables::ZERO_LOG {
        tables.logs[power as usize] = (log % 31) as u8;
        tables.powers[log] = power as u32;
        (log, power) = (log + 1, multiply(power, 2, Gf32::MODULUS));
    }
    tables
};

impl PackedField for Gf32 {
    #[inline(always)]
    fn log(element: u8) -> u32 {
        GF32.logs[usize::from(element % 32)].into()
    }

    #[inline(always)]
    fn scale(column: Column<Self>, log: u32) -> Column<Self> {
        let powers = &GF32.powers[log as usize % 32..];
        let term = |k: usize| (column.low >> k & 0x0210_8421) * powers[k];
        let seventh = powers[Self::log(column.high as u8) as usize % 64];
        Column::from_words(term(0) ^ term(1) ^ term(2) ^ term(3) ^ term(4), seventh)
    }

    #[cfg(kernel = "thumb2")]
    #[inline(always)]
    fn cross(slots: &mut Slots<Self>, letters: Batch) {
        crate::arch::cross(slots, letters);
    }
}

struct Gf256Tables {
    logs: [u8; 256],
    /// `(x + 1)^i`, since `x` itself has order 51.
    powers: [u8; 256 + 7 * Self::LOG_OF_X],
}

impl Gf256Tables {
    const LOG_OF_X: usize = 25;
}

static GF256: Gf256Tables = {
    let mut tables = Gf256Tables { logs: [0; 256], powers: [0; _] };
    let (mut log, mut power) = (0, 1);
    while log < tables.powers.len() {
        tables.logs[power as usize] = (log % 255) as u8;
        tables.powers[log] = power;
        (log, power) = (log + 1, multiply(power, 3, Gf256::MODULUS));
    }
    assert!(tables.logs[2] as usize == Gf256Tables::LOG_OF_X);
    tables
};

impl PackedField for Gf256 {
    #[inline(always)]
    fn log(element: u8) -> u32 {
        GF256.logs[usize::from(element)].into()
    }

    #[inline(always)]
    fn scale(column: Column<Self>, log: u32) -> Column<Self> {
        let term = |k: usize| {
            let power = u32::from(GF256.powers[log as usize % 256 + k * Gf256Tables::LOG_OF_X]);
            let (low, high) = (column.low >> k & 0x0101_0101, column.high >> k & 0x0001_0101);
            Column::from_words(low * power, high * power)
        };
        term(0) ^ term(1) ^ term(2) ^ term(3) ^ term(4) ^ term(5) ^ term(6) ^ term(7)
    }
}
