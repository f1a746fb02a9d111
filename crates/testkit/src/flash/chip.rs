//! The cells of a mock flash, and what a power cut does to them.

use std::ops::Range;

use super::PowerCut;

/// What a cut leaves in the words of a write, or in the page of an erase.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tear {
    /// They read as before: blank after a write, the old records after an erase.
    Untouched,
    /// They read as if the operation had finished.
    Complete,
    /// Complete but for one bit.
    NearlyComplete,
    /// Complete up to the byte of the cut, and untouched from there.
    Prefix,
    /// Untouched up to the byte of the cut, and complete from there.
    Suffix,
    /// Some of the bits that should change have changed.
    SomeBits,
    /// Complete up to the byte of the cut, and noise from there.
    Noise,
}

impl Tear {
    /// Every kind.
    pub const ALL: [Self; 7] = {
        use Tear::*;
        [Untouched, Complete, NearlyComplete, Prefix, Suffix, SomeBits, Noise]
    };
}

#[derive(Debug, Clone, Default)]
pub(super) struct Chip {
    pub(super) bytes: Vec<u8>,
    /// What an erased byte reads as.
    pub(super) blank: u8,
    /// For each byte, whether it has had a whole erase since it was last touched.
    pub(super) writable: Vec<bool>,
    /// The length of a word with a check code of its own.
    pub(super) ecc_word: Option<usize>,
    /// For each byte, whether its word fails that code.
    pub(super) spoiled: Vec<bool>,
    /// Where the driver fails to read.
    pub(super) failing: Range<usize>,
    pub(super) erases: Vec<u32>,
    pub(super) longest_erase: usize,
    pub(super) work: u64,
    /// The value of `work` at which the power fails.
    pub(super) cut: Option<(u64, Tear)>,
    pub(super) off: bool,
    /// The offset and the intended bytes of each torn write that has not been erased.
    pub(super) torn_writes: Vec<(usize, Vec<u8>)>,
    pub(super) noise: u64,
}

impl Chip {
    /// SplitMix64: the exhaustive tests draw too much for a hash.
    fn random(&mut self) -> usize {
        self.noise = self.noise.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.noise ^ (self.noise >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (z ^ (z >> 31)) as usize
    }

    pub(super) fn powered(&self) -> Result<(), PowerCut> {
        if self.off { Err(PowerCut) } else { Ok(()) }
    }

    /// Turns the bytes at `at` into `target`, unless the power fails on the way.
    pub(super) fn change(&mut self, at: usize, target: &[u8]) -> Result<(), PowerCut> {
        self.writable[at..][..target.len()].fill(false);
        let start = self.work;
        self.work += target.len() as u64;
        if let Some((cut, tear)) = self.cut.take_if(|(cut, _)| *cut < self.work) {
            (self.work, self.off) = (cut, true);
            self.tear(at, target, (cut - start) as usize, tear);
            return Err(PowerCut);
        }
        self.bytes[at..][..target.len()].copy_from_slice(target);
        Ok(())
    }

    pub(super) fn waver(&mut self) {
        for (at, target) in self.torn_writes.clone() {
            self.bytes[at..][..target.len()].fill(self.blank);
            self.spoiled[at..][..target.len()].fill(false);
            let tear = [Tear::Untouched, Tear::Complete, Tear::SomeBits][self.random() % 3];
            self.tear(at, &target, 0, tear);
        }
    }

    /// With ECC, marks the words that a tear leaves neither as they were nor as they should be.
    fn spoil_torn(&mut self, at: usize, len: usize, cut: usize, tear: Tear) {
        let Some(word) = self.ecc_word else { return };
        let start = cut - cut % word;
        let torn = match tear {
            Tear::Untouched | Tear::Complete => 0..0,
            Tear::NearlyComplete | Tear::Prefix | Tear::Suffix => start..start + word,
            Tear::SomeBits => 0..len,
            Tear::Noise => start..len,
        };
        self.spoiled[at..][torn].fill(true);
    }

    fn tear(&mut self, at: usize, target: &[u8], cut: usize, tear: Tear) {
        self.spoil_torn(at, target.len(), cut, tear);
        let thinning = self.random() % 8;
        for (i, &new) in target.iter().enumerate() {
            let old = self.bytes[at + i];
            self.bytes[at + i] = match tear {
                Tear::Untouched => old,
                Tear::Prefix if i >= cut => old,
                Tear::Suffix if i < cut => old,
                Tear::Noise if i >= cut => self.random() as u8,
                Tear::NearlyComplete if i == cut => {
                    let changing = old ^ new;
                    new ^ (changing & changing.wrapping_neg())
                }
                Tear::SomeBits => {
                    let changed = (0..=thinning).fold(0xFF, |bits, _| bits & self.random() as u8);
                    old ^ ((old ^ new) & changed)
                }
                _ => new,
            };
        }
    }
}
