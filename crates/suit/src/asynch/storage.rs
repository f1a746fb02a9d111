//! The async forms of the traits in [`crate::storage`], and hashing through them.

#![allow(async_fn_in_trait, reason = "they cannot be named outside this crate")]

use core::num::NonZeroU32;

use pqmote_core::hash::{Digest, Hash, Hasher, Sha256};

use super::transfer;
use crate::cbor::Item;
use crate::decryptor::Keystream;
use crate::digest::Hashes;
use crate::numbers::cose;
use crate::{ComponentId, Error, StorageError};

pub trait Slot {
    fn capacity(&self) -> u32;

    async fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError>;

    async fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError>;

    fn sector_len(&self) -> Option<NonZeroU32>;

    fn mapped(&self) -> Option<&[u8]> {
        None
    }
}

impl<S: Slot + ?Sized> Slot for &mut S {
    fn capacity(&self) -> u32 {
        S::capacity(self)
    }

    async fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError> {
        S::read(self, offset, buffer).await
    }

    async fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError> {
        S::write(self, offset, chunk).await
    }

    fn sector_len(&self) -> Option<NonZeroU32> {
        S::sector_len(self)
    }
}

pub trait Storage {
    fn slot(&mut self, id: ComponentId<'_>) -> Option<&mut impl Slot>;

    fn slot_index(&mut self, _id: ComponentId<'_>) -> u32 {
        0
    }
}

/// Checks that the first `len` bytes of `slot` have an image-digest.
pub(super) async fn check_digest(
    slot: &mut impl Slot,
    len: u32,
    keystream: Option<&Keystream<'_>>,
    _: &Hashes<'_>,
    digest: Item<'_>,
) -> Result<(), Error> {
    let found = match digest.inner().at(0).label() {
        cose::SHA_256 => digest_of(slot, len, keystream, Sha256.hasher()).await?,
        #[cfg(feature = "sha3")]
        cose::SHA3_256 => {
            digest_of(slot, len, keystream, pqmote_core::hash::Sha3_256.hasher()).await?
        }
        _ => return Err(Error::Sha3NotGiven),
    };
    if found == digest.inner().at(1).content() { Ok(()) } else { Err(Error::ImageMismatch) }
}

async fn digest_of(
    slot: &mut impl Slot,
    len: u32,
    keystream: Option<&Keystream<'_>>,
    mut hasher: impl Hasher,
) -> Result<Digest, Error> {
    transfer::scan_through(slot, 0..len, keystream, &mut |part| Ok(hasher.update(part)?)).await?;
    let mut digest = Digest::default();
    hasher.finish(&mut digest)?;
    Ok(digest)
}
