//! A verification whose message comes in pieces.

use pqmote_core::hash::{Hash, Hasher};
use pqmote_sig::VerifyError;

use super::VerifyingKey;
use super::source::Source;
use super::walk::Walk;

/// Starts its walk on first use. One that had started would have to be copied to the caller's
/// frame, which doubles the stack.
#[repr(C)]
pub(super) struct Stream<'a, H: Hash, S: Source<'a>> {
    walk: Walk<'a, H, S>,
    started: bool,
    status: Result<(), S::Error>,
}

impl<'a, H: Hash, S: Source<'a>> Stream<'a, H, S> {
    #[inline(always)]
    pub(super) fn new(key: &'a VerifyingKey<'_, H>, source: S) -> Self {
        Self { walk: Walk::new(key, source), started: false, status: Ok(()) }
    }

    #[inline(never)]
    pub(super) fn update(&mut self, chunk: &[u8]) {
        if !self.started {
            self.started = true;
            self.status = self.walk.start();
        }
        if self.status.is_ok()
            && let Err(error) = self.walk.hasher.update(chunk)
        {
            self.status = Err(error.into());
        }
    }

    #[inline(always)]
    pub(super) fn finish(&mut self) -> Result<(), S::Error> {
        self.update(&[]);
        core::mem::replace(&mut self.status, Err(VerifyError::AlreadyFinished.into()))?;
        self.walk.finish()
    }
}
