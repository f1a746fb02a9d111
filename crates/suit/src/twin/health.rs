//! What the banks hold, as far as an install can tell without booting them.

use super::banks::Banks;
use super::{NorFlash, Updater, commands, stored, twin};
use crate::record::Mark;
use crate::{Error, StorageError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Health {
    /// Its envelope is authentic and admitted, and its validate sequence passes.
    Intact(Mark),
    /// Its envelope is authentic and admitted, but only a boot would check its images.
    Unchecked,
    /// It would not boot.
    Unusable,
    /// It could not be read or hashed here, and may boot all the same.
    Unreadable(Error),
}

#[twin]
impl<F: NorFlash, B: Banks> Updater<'_, F, B> {
    /// It writes nothing: the caller may be running from what a load sequence would fill.
    #[inline(never)]
    pub(super) async fn health(&mut self, bank: bool, buffer: &mut [u8]) -> Health {
        match self.validate(bank, buffer).await {
            Ok(mark) => Health::Intact(mark),
            Err(Error::ImageNotChecked | Error::Storage(StorageError::ReadOnly)) => {
                Health::Unchecked
            }
            Err(
                cause @ (Error::BufferTooSmall
                | Error::NoDecryptionKey
                | Error::UnsupportedStoredVersion),
            ) => Health::Unreadable(cause),
            Err(cause) if cause.is_fault() => Health::Unreadable(cause),
            Err(_) => Health::Unusable,
        }
    }

    /// The bank that an install must spare, and its health. That is `kept`, unless only the other
    /// one may boot.
    pub(super) async fn fallback(
        &mut self,
        kept: bool,
        buffer: &mut [u8],
    ) -> Result<(bool, Health), Error> {
        let health = self.health(kept, buffer).await;
        if matches!(health, Health::Intact(_) | Health::Unchecked) {
            return Ok((kept, health));
        }
        match (health, self.health(!kept, buffer).await) {
            (_, Health::Unusable) => Ok((kept, health)),
            // Either could be the only one that boots.
            (Health::Unreadable(cause), _) => Err(cause),
            (_, other) => Ok((!kept, other)),
        }
    }

    async fn validate(&mut self, bank: bool, buffer: &mut [u8]) -> Result<Mark, Error> {
        self.banks.select(bank);
        let envelope = stored::read(self.banks.envelope(), buffer).await?;
        let (manifest, device) =
            (self.trust.authenticate(envelope)?.with_decryptor(&self.decryptor), self.device);
        let mark = Mark::of(&manifest);
        self.state.record().admit(&mark)?;
        commands::validate(&manifest, device, &mut self.banks).await.map(|_| mark)
    }
}
