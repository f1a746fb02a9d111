//! A whole boot loader, from a constant and a flash driver.
//!
//! It reads only the envelopes that `pqmote suit create` writes ([`shape`]), and so needs no
//! interpreter. Against a skipped instruction, it decides twice:
//!
//! 1. The first pass chooses a bank, copies its image, and stores the next record through a
//!    [guard](guard), which has read the floor by itself.
//! 2. The second reads the record, the envelope and the image again, and checks all of it anew.
//!
//! Each pass makes a token only as it succeeds, and the jump needs both. A skip that changes a result
//! disturbs one pass. Against one that changes an argument, the drivers lie behind a [fence](fence).

mod arch;
mod cursor;
mod fence;
mod guard;
mod pass;
mod read;
mod shape;
mod small_memory;

use embedded_storage::nor_flash::NorFlash;

use self::cursor::Cursor;
use self::fence::{Buffers, Fenced};
use self::guard::Guarded;
use self::pass::Board;
use crate::decryptor::Decryptor;
use crate::record::Record;
use crate::{
    DecryptionKey, Error, Identity, Layout, Manifest, SharedFlash, Stage, StorageError, TrustStore,
};

/// What a boot loader knows: who may sign, which device this is, and where things lie. Make it a
/// `const`, and give the same one to the application's [`Updater::for_bootloader`](crate::Updater::for_bootloader).
///
/// It takes envelopes of up to `ENVELOPE_LEN` bytes, which it keeps on the stack.
#[derive(Debug, Clone)]
pub struct Bootloader<'a, const ENVELOPE_LEN: usize> {
    pub(crate) trust: TrustStore<'a>,
    pub(crate) device: Identity,
    pub(crate) layout: Layout,
    pub(crate) key: Option<DecryptionKey<'a>>,
    is_hardened: bool,
}

impl<'a, const ENVELOPE_LEN: usize> Bootloader<'a, ENVELOPE_LEN> {
    /// A boot loader that checks everything twice. It copies images to the layout's `RUN`, or if there
    /// is none, starts them in their banks.
    pub const fn new(trust: TrustStore<'a>, device: Identity, layout: Layout) -> Self {
        Self { trust, device, layout, key: None, is_hardened: true }
    }

    /// Lets the device take encrypted updates.
    #[must_use]
    pub const fn with_decryption(self, key: DecryptionKey<'a>) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Checks once, in half the time. One skipped instruction can then start any image.
    #[must_use]
    pub const fn without_hardening(self) -> Self {
        Self { is_hardened: false, ..self }
    }

    /// Where things lie.
    pub const fn layout(&self) -> &Layout {
        &self.layout
    }

    fn decryptor(&self) -> Decryptor<'a> {
        let mut decryptor = Decryptor::for_layout(&self.layout);
        decryptor.key = self.key;
        decryptor
    }

    /// Fails unless each range is whole pages of its driver. It has no loop, so that constants fold.
    #[inline(always)]
    fn check_layout(
        &self,
        banks: &mut Fenced<impl NorFlash>,
        run: &mut Fenced<impl NorFlash>,
    ) -> Result<(), StorageError> {
        let Layout { images, envelopes, .. } = &self.layout;
        let images = images.as_ref().ok_or(StorageError::BadRange)?;
        banks.check(&images[0]).and(banks.check(&envelopes[0]))?;
        banks.check(&images[1]).and(banks.check(&envelopes[1]))?;
        self.layout.run.as_ref().map_or(Ok(()), |range| run.check(range))
    }

    /// Chooses an image in the order of [`Updater::boot`](crate::Updater::boot), puts it where it runs,
    /// and checks it there.
    ///
    /// It calls `feed_watchdog` before each envelope, for every 256 bytes of an image, and before it
    /// stores the boot state. After an error, reset the chip: a trial that has begun is then reverted.
    #[inline(always)]
    pub fn boot(
        &self,
        flash: impl NorFlash,
        feed_watchdog: impl FnMut(),
    ) -> Result<Verified, Error> {
        let flash = &SharedFlash::new(flash);
        self.boot_from(flash, flash, flash, feed_watchdog)
    }

    /// As [`boot`](Self::boot), with a driver each for the boot state, the banks and `RUN`.
    #[inline(always)]
    pub fn boot_from(
        &self,
        state: impl NorFlash,
        banks: impl NorFlash,
        run: impl NorFlash,
        feed_watchdog: impl FnMut(),
    ) -> Result<Verified, Error> {
        let (buffers, layout) = (&mut { Buffers::<ENVELOPE_LEN>::EMPTY }, &self.layout);
        let mut banks = Fenced::new(banks, buffers, 0..0);
        let mut run = Fenced::new(run, buffers, layout.run.clone().unwrap_or_default());
        self.check_layout(&mut banks, &mut run)?;
        let Buffers { chunk, stored: buffer, .. } = buffers;
        let board = &mut Board { banks, run, feed_watchdog, chunk };
        let (range, state) = (&layout.state, &mut Guarded::new(state, self.is_hardened));

        let is_torn = state.read(range)?;
        let choice = Record::decode(&state.record).choose(
            #[inline(always)]
            |attempt| self.first_pass(board, attempt, buffer),
        )?;
        let next = &choice.next.encode();
        if is_torn || *next != state.record {
            (board.feed_watchdog)();
            state.store(range, next, self.is_hardened)?;
        }
        let second = if self.is_hardened {
            state.read(range)?;
            self.second_pass(board, &Record::decode(&state.record), choice.bank, buffer)?
        } else {
            !choice.prepared
        };
        Ok(Verified {
            bank: choice.bank.into(),
            sequence_number: choice.sequence_number,
            is_on_trial: choice.next.stage == Stage::Trial,
            tokens: [choice.prepared, second],
        })
    }
}

/// An image that has been checked where it runs.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "`start` jumps to the image"]
pub struct Verified {
    /// The bank that it comes from: 0 or 1.
    pub bank: usize,
    /// Its manifest's sequence number.
    pub sequence_number: u64,
    /// Whether it has yet to confirm itself.
    pub is_on_trial: bool,
    /// Its address from the first pass, and the complement from the second.
    tokens: [u32; 2],
}

impl Verified {
    /// Where it starts. On Arm that is its vector table.
    pub fn address(&self) -> u32 {
        self.tokens[0]
    }
}

/// What an installer asks of its boot loader.
pub(crate) trait Gate {
    /// Fails unless the boot loader would read this authentic manifest from `bank`.
    fn admit(&self, manifest: &Manifest<'_>, bank: bool) -> Result<(), Error>;
}

impl<const ENVELOPE_LEN: usize> Gate for Bootloader<'_, ENVELOPE_LEN> {
    fn admit(&self, manifest: &Manifest<'_>, bank: bool) -> Result<(), Error> {
        let parts @ [_, authentication, _, body] = manifest.envelope.stripped();
        if parts.iter().map(|part| part.len()).sum::<usize>() > ENVELOPE_LEN {
            return Err(Error::BufferTooSmall);
        }
        let (wrapper, read) = (&mut Cursor::new(authentication), &mut shape::Manifest::default());
        shape::Envelope::default().read_wrapper(wrapper);
        wrapper.finish()?;
        read.read(body, bank, &self.trust.hashes)?;
        self.decryptor().for_reading(read.image.encryption)?;
        self.check_len(bank, &read.image)
    }
}
