//! NOR flash that holds its user to the `NorFlash` contract, and loses power on request.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash, check_erase, check_read,
    check_write,
};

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

/// The only error of a [`MockFlash`]. Every operation gives it until [`MockFlash::power_on`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PowerCut;

impl NorFlashError for PowerCut {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}

/// Flash with the given write, read and erase sizes.
///
/// It panics at a breach of the contract: an access that is unaligned or out of bounds, a second
/// write to a word, or a write to what a torn operation touched, however that reads. With a read
/// size of 4 or more, it also panics at a buffer that is not word-aligned, as embassy-nrf's QSPI does.
///
/// A clone is another handle on the same chip, so a test can cut the power of flash that it has
/// given away. [`fork`](Self::fork) makes a second chip.
#[derive(Debug, Clone)]
pub struct MockFlash<const WRITE: usize = 4, const READ: usize = 1, const ERASE: usize = 4096>(
    Rc<RefCell<Chip>>,
);

#[derive(Debug, Clone, Default)]
struct Chip {
    bytes: Vec<u8>,
    /// For each byte, whether it has had a whole erase since it was last touched.
    writable: Vec<bool>,
    erases: Vec<u32>,
    work: u64,
    /// The value of `work` at which the power fails.
    cut: Option<(u64, Tear)>,
    off: bool,
    /// The offset and the intended bytes of each torn write that has not been erased.
    torn_writes: Vec<(usize, Vec<u8>)>,
    noise: u64,
}

impl Chip {
    /// SplitMix64: the exhaustive tests draw too much for a hash.
    fn random(&mut self) -> usize {
        self.noise = self.noise.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.noise ^ (self.noise >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (z ^ (z >> 31)) as usize
    }

    fn powered(&self) -> Result<(), PowerCut> {
        if self.off { Err(PowerCut) } else { Ok(()) }
    }

    /// Turns the bytes at `at` into `target`, unless the power fails on the way.
    fn change(&mut self, at: usize, target: &[u8]) -> Result<(), PowerCut> {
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

    fn tear(&mut self, at: usize, target: &[u8], cut: usize, tear: Tear) {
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

impl<const WRITE: usize, const READ: usize, const ERASE: usize> MockFlash<WRITE, READ, ERASE> {
    /// A chip of `pages` erased pages.
    pub fn new(pages: usize) -> Self {
        Self::from_bytes(&vec![0xFF; pages * ERASE])
    }

    /// A chip that holds `bytes`, which are whole pages. Its blank words can be written.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        const { assert!(ERASE.is_multiple_of(WRITE) && ERASE.is_multiple_of(READ)) };
        assert!(bytes.len().is_multiple_of(ERASE), "not whole pages");
        Self(Rc::new(RefCell::new(Chip {
            bytes: bytes.to_vec(),
            writable: bytes.iter().map(|&byte| byte == 0xFF).collect(),
            erases: vec![0; bytes.len() / ERASE],
            ..Chip::default()
        })))
    }

    /// A second chip in the same state.
    pub fn fork(&self) -> Self {
        Self(Rc::new(RefCell::new(self.0.borrow().clone())))
    }

    /// Seeds what torn operations leave.
    pub fn seed(&self, seed: u64) {
        self.0.borrow_mut().noise = seed;
    }

    /// Cuts the power once `bytes` more bytes are written or erased: 0 tears the next operation.
    pub fn cut_after(&self, bytes: u64, tear: Tear) {
        let mut chip = self.0.borrow_mut();
        chip.cut = Some((chip.work + bytes, tear));
    }

    /// Restores the power and calls off a cut that is still to come. Returns whether it was off.
    pub fn power_on(&self) -> bool {
        let mut chip = self.0.borrow_mut();
        chip.cut = None;
        std::mem::take(&mut chip.off)
    }

    /// Makes every torn write read anew, as half-programmed cells may.
    pub fn waver(&self) {
        let mut chip = self.0.borrow_mut();
        for (at, target) in chip.torn_writes.clone() {
            chip.bytes[at..][..target.len()].fill(0xFF);
            let tear = [Tear::Untouched, Tear::Complete, Tear::SomeBits][chip.random() % 3];
            chip.tear(at, &target, 0, tear);
        }
    }

    /// Inverts bit `bit % 8` of byte `bit / 8`.
    pub fn flip(&self, bit: usize) {
        self.0.borrow_mut().bytes[bit / 8] ^= 1 << (bit % 8);
    }

    /// Every offset of the chip.
    pub fn range(&self) -> Range<u32> {
        0..self.capacity() as u32
    }

    /// What the chip reads as.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.borrow().bytes.clone()
    }

    /// How many bytes have been written or erased. The difference across an operation is the
    /// number of places at which it can be cut.
    pub fn work(&self) -> u64 {
        self.0.borrow().work
    }

    /// How often each page has been erased, torn erases included.
    pub fn erases(&self) -> Vec<u32> {
        self.0.borrow().erases.clone()
    }
}

fn check_buffer(bytes: &[u8], read_size: usize) {
    let is_aligned = bytes.as_ptr().cast::<u32>().is_aligned();
    assert!(is_aligned || read_size < 4, "the buffer is not word-aligned");
}

impl<const W: usize, const R: usize, const E: usize> ErrorType for MockFlash<W, R, E> {
    type Error = PowerCut;
}

impl<const W: usize, const R: usize, const E: usize> ReadNorFlash for MockFlash<W, R, E> {
    const READ_SIZE: usize = R;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), PowerCut> {
        check_read(self, offset, bytes.len()).expect("a read within the contract");
        check_buffer(bytes, R);
        let chip = self.0.borrow();
        chip.powered()?;
        bytes.copy_from_slice(&chip.bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.borrow().bytes.len()
    }
}

impl<const W: usize, const R: usize, const E: usize> NorFlash for MockFlash<W, R, E> {
    const WRITE_SIZE: usize = W;
    const ERASE_SIZE: usize = E;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), PowerCut> {
        check_erase(self, from, to).expect("an erase within the contract");
        let mut chip = self.0.borrow_mut();
        chip.powered()?;
        for page in from as usize / E..to as usize / E {
            chip.erases[page] += 1;
            chip.torn_writes.retain(|(at, _)| at / E != page);
            chip.change(page * E, &[0xFF; E])?;
            chip.writable[page * E..][..E].fill(true);
        }
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), PowerCut> {
        check_write(self, offset, bytes.len()).expect("a write within the contract");
        check_buffer(bytes, R);
        let (mut chip, at) = (self.0.borrow_mut(), offset as usize);
        chip.powered()?;
        assert!(
            !chip.writable[at..][..bytes.len()].contains(&false),
            "the write at {at} touches a word that is not freshly erased"
        );
        // A bit that has flipped to 0 stays 0.
        let target: Vec<u8> = bytes.iter().zip(&chip.bytes[at..]).map(|(a, b)| a & b).collect();
        chip.change(at, &target).inspect_err(|_| chip.torn_writes.push((at, target)))
    }
}
