//! NOR flash that holds its user to the `NorFlash` contract, and loses power on request.

mod asynch;
mod chip;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash, check_erase, check_read,
    check_write,
};

pub use self::asynch::{AsyncFlash, block_on, poll_at_most};
use self::chip::Chip;
pub use self::chip::Tear;

/// The only error of a [`MockFlash`]. After a cut, every operation gives it until
/// [`MockFlash::power_on`]. So does a read that fails for another reason.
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
            blank: 0xFF,
            spoiled: vec![false; bytes.len()],
            writable: bytes.iter().map(|&byte| byte == 0xFF).collect(),
            erases: vec![0; bytes.len() / ERASE],
            ..Chip::default()
        })))
    }

    /// Gives each word a check code, as an STM32 L4, G0, H7 or U5 has: reading a torn word fails.
    pub fn with_ecc(self) -> Self {
        self.0.borrow_mut().ecc_word = Some(WRITE);
        self
    }

    /// Makes a new chip one whose erased bytes are zero, as on an STM32 L0 or L1.
    pub fn erasing_to_zero(self) -> Self {
        let mut chip = self.0.borrow_mut();
        chip.blank = 0;
        chip.bytes.fill(0);
        drop(chip);
        self
    }

    /// Makes reading the word at `offset` fail until it is erased, as damage beyond ECC does.
    pub fn spoil(&self, offset: u32) {
        self.0.borrow_mut().spoiled[offset as usize / WRITE * WRITE..][..WRITE].fill(true);
    }

    /// Makes the driver fail at each read that touches `range`, and at no other.
    pub fn fail_reads(&self, range: Range<u32>) {
        self.0.borrow_mut().failing = range.start as usize..range.end as usize;
    }

    /// The most pages that one call has erased.
    pub fn longest_erase(&self) -> usize {
        self.0.borrow().longest_erase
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
        self.0.borrow_mut().waver();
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
        let span = offset as usize..offset as usize + bytes.len();
        let is_failing = span.start < chip.failing.end && chip.failing.start < span.end;
        if is_failing || chip.spoiled[span.clone()].contains(&true) {
            return Err(PowerCut);
        }
        bytes.copy_from_slice(&chip.bytes[span]);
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
        chip.longest_erase = chip.longest_erase.max((to - from) as usize / E);
        let blank = vec![chip.blank; E];
        for page in from as usize / E..to as usize / E {
            chip.erases[page] += 1;
            chip.torn_writes.retain(|(at, _)| at / E != page);
            chip.change(page * E, &blank)?;
            chip.spoiled[page * E..][..E].fill(false);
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
        // A bit that has flipped away from blank stays so.
        let program = |(a, b): (&u8, &u8)| if chip.blank == 0 { a | b } else { a & b };
        let target: Vec<u8> = bytes.iter().zip(&chip.bytes[at..]).map(program).collect();
        chip.change(at, &target).inspect_err(|_| chip.torn_writes.push((at, target)))
    }
}
