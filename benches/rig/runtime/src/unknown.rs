//! Values and drivers of which the compiler knows nothing, for programs that are only linked.

use core::hint::black_box;

use embedded_hal::delay::DelayNs;
use embedded_io::{ErrorKind, Read, ReadReady, Seek, SeekFrom, Write};
use embedded_storage::nor_flash::{self, NorFlash, NorFlashErrorKind, ReadNorFlash};
use pqmote_kex::{KeyExchange, Reusable};
use pqmote_sig::{Context, StreamingVerifier, Verification};
use rand_core::{TryCryptoRng, TryRng};

/// Any value of the type: for a slice, any length and any content.
pub fn any<T>() -> T {
    let source: fn() -> T = || crate::harness::fail("this program is not meant to run");
    black_box(source)()
}

/// Uses `value`, so that the code which computes it stays.
pub fn keep<T>(value: T) {
    black_box(&value);
}

/// Calls that must not be able to panic. `None` only ends them early.
pub type Calls = fn() -> Option<()>;

/// Puts these functions in the firmware, and calls none, so that one cannot make another dead code.
pub fn link_all(functions: &[&[Calls]]) -> ! {
    loop {
        black_box(functions);
    }
}

/// Verifies with `key` in each way.
pub fn whole_and_in_pieces(key: &impl StreamingVerifier) -> Option<()> {
    let context = Context::new(any()).ok()?;
    keep(key.verify_with_context(any(), any(), context));
    in_pieces(key.begin_with_context(any(), context).ok()?)
}

/// Any calls of a verification, also after its verdict.
pub fn in_pieces(mut verification: impl Verification) -> Option<()> {
    while any() {
        if any() { verification.update(any()) } else { keep(verification.finish()) }
    }
    Some(())
}

/// Each side of an exchange takes a message from its peer.
pub fn both_sides<K: KeyExchange>() -> Option<()> {
    keep(K::offer(&mut Driver, any()));
    keep(K::reply(any(), &mut Driver, any()));
    keep(K::finish(any(), any()));
    Some(())
}

/// [`both_sides`], also with a secret that is kept.
pub fn reusable<K: Reusable>() -> Option<()> {
    keep(K::check_offer(any()));
    keep(K::finish_reusing(&any(), any()));
    both_sides::<K>()
}

/// A flash, a stream, a timer and a generator, which may answer anything.
pub struct Driver;

fn answer<T>(request: impl Sized) -> T {
    keep(request);
    any()
}

impl nor_flash::ErrorType for Driver {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Driver {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        answer((offset, bytes))
    }

    fn capacity(&self) -> usize {
        any()
    }
}

impl NorFlash for Driver {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 4096;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        answer((from, to))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        answer((offset, bytes))
    }
}

impl embedded_io::ErrorType for Driver {
    type Error = ErrorKind;
}

impl Read for Driver {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        answer(buffer)
    }
}

impl ReadReady for Driver {
    fn read_ready(&mut self) -> Result<bool, ErrorKind> {
        any()
    }
}

impl Seek for Driver {
    fn seek(&mut self, position: SeekFrom) -> Result<u64, ErrorKind> {
        answer(position)
    }
}

impl Write for Driver {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        answer(bytes)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        any()
    }
}

impl DelayNs for Driver {
    fn delay_ns(&mut self, ns: u32) {
        keep(ns);
    }
}

impl TryRng for Driver {
    type Error = ErrorKind;

    fn try_next_u32(&mut self) -> Result<u32, ErrorKind> {
        any()
    }

    fn try_next_u64(&mut self) -> Result<u64, ErrorKind> {
        any()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), ErrorKind> {
        answer(bytes)
    }
}

impl TryCryptoRng for Driver {}
