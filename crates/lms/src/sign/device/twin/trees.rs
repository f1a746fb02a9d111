//! The trees of all of a key's levels, and the flash that they and the index are in.

use core::ops::Range;

use embedded_storage::nor_flash::ErrorType;
use pqmote_core::hash::{Digest, Hash};
use pqmote_core::stack::Marks;

use super::traversal::{Position, Traversal};
use super::{FlashIndex, NorFlash, cover_work, twin};
use crate::params::MAX_LEVELS;
use crate::sign::device::DeviceError;
use crate::sign::device::layout::ENTRY_LEN;
use crate::sign::private_key::Root;
use crate::sign::{PrivateKey, Progress, PublicKey, SignError, SigningKey};

pub(super) type Failed<F, T> =
    SignError<DeviceError<<F as ErrorType>::Error, <T as ErrorType>::Error>>;

/// The work on trees fails only in the driver or in the hash.
pub(super) fn of_trees<E, T>(error: SignError<T>) -> SignError<DeviceError<E, T>> {
    match error {
        SignError::Store(error) => SignError::Store(DeviceError::Flash(error)),
        _ => SignError::HashFailed,
    }
}

pub(super) enum TreeFlash<F, T> {
    Own(T),
    /// The two types are the same, and the function shows it.
    OfTheIndex(fn(&mut F) -> &mut T),
}

pub(super) struct Stores<F, T> {
    pub(super) index: FlashIndex<F>,
    pub(super) flash: TreeFlash<F, T>,
}

impl<F: NorFlash, T> Stores<F, T> {
    fn tree_flash(&mut self) -> &mut T {
        match &mut self.flash {
            TreeFlash::Own(flash) => flash,
            TreeFlash::OfTheIndex(same) => same(self.index.flash()),
        }
    }
}

pub(super) struct Trees<'r> {
    start: u32,
    uncached_height: u32,
    ram: &'r mut [Digest],
    positions: [Position; MAX_LEVELS],
}

#[twin]
impl<'r> Trees<'r> {
    pub(super) fn new<H: Hash, F: NorFlash, T: NorFlash>(
        key: &PrivateKey<'_, H>,
        stores: &mut Stores<F, T>,
        range: Range<u32>,
        uncached_height: u32,
        ram: &'r mut [u8],
    ) -> Result<Self, DeviceError<F::Error, T::Error>> {
        const {
            let entry = ENTRY_LEN as usize;
            assert!(entry.is_multiple_of(T::READ_SIZE) && entry.is_multiple_of(T::WRITE_SIZE));
            assert!(T::ERASE_SIZE.is_multiple_of(entry));
        }
        stores.index.check_key(key)?;
        let (page_len, counter) = (T::ERASE_SIZE as u32, stores.index.range());
        let flash_len = key.params().device_flash_len(uncached_height, page_len);
        let is_shared = matches!(stores.flash, TreeFlash::OfTheIndex(_));
        if !range.start.is_multiple_of(page_len)
            || !range.end.is_multiple_of(page_len)
            || range.end.saturating_sub(range.start) < flash_len
            || range.end as usize > stores.tree_flash().capacity()
            || (is_shared && range.start < counter.end && counter.start < range.end)
        {
            return Err(DeviceError::BadRange);
        }
        let needed = key.params().device_ram_len(uncached_height);
        let ram = ram.get_mut(..needed).ok_or(DeviceError::BufferTooSmall { needed })?;
        let (ram, positions) = (ram.as_chunks_mut().0, Default::default());
        Ok(Self { start: range.start, uncached_height, ram, positions })
    }

    /// Fails if the flash holds this key's top tree for another uncached height.
    pub(super) async fn check_shape<H: Hash, F: NorFlash, T: NorFlash>(
        &mut self,
        key: &Root<H>,
        stores: &mut Stores<F, T>,
        marks: &Marks,
    ) -> Result<(), DeviceError<F::Error, T::Error>> {
        match self.level(key, stores, 0, marks).has_other_shape().await {
            Ok(false) => Ok(()),
            Ok(true) => Err(DeviceError::OtherUncachedHeight),
            Err(SignError::Store(error)) => Err(DeviceError::Flash(error)),
            Err(_) => Err(DeviceError::HashFailed),
        }
    }

    pub(super) fn level<'a, H, F: NorFlash, T: NorFlash>(
        &'a mut self,
        key: &'a Root<H>,
        stores: &'a mut Stores<F, T>,
        depth: usize,
        marks: &'a Marks,
    ) -> Traversal<'a, H, T> {
        let shape = |depth| key.params.shape(depth, self.uncached_height);
        let (mut start, mut nodes) = (self.start, 0);
        for above in (0..depth).map(shape) {
            start += above.flash_len(T::ERASE_SIZE as u32) as u32;
            nodes += above.ram_nodes();
        }
        let (shape, position) = (shape(depth), &mut self.positions[depth]);
        let (fingerprint, ram) = (stores.index.fingerprint(), &mut self.ram[nodes..]);
        let flash = stores.tree_flash();
        Traversal { key, marks, fingerprint, depth, shape, flash, start, ram, position }
    }

    /// Computes up to `leaves` of the leaves that the next signature waits for.
    pub(super) async fn prepare<H: Hash, F: NorFlash, T: NorFlash>(
        &mut self,
        signer: &mut SigningKey<'_, H, Stores<F, T>>,
        mut leaves: u32,
        marks: &Marks,
    ) -> Result<Progress, Failed<F, T>> {
        let (indices, mut progress) = (signer.unused_indices()?, Progress::default());
        if !indices.is_empty() {
            for depth in 0..signer.key.params().levels().len() {
                let mut level = self.level(&signer.key.secret, &mut signer.store, depth, marks);
                let level = level.prepare(&indices, &mut leaves).await.map_err(of_trees)?;
                progress.done += level.done;
                progress.total += level.total;
            }
        }
        Ok(progress)
    }

    pub(super) async fn public_key<H: Hash, F: NorFlash, T: NorFlash>(
        &mut self,
        signer: &mut SigningKey<'_, H, Stores<F, T>>,
        marks: &Marks,
    ) -> Result<PublicKey, Failed<F, T>> {
        let mut top = self.level(&signer.key.secret, &mut signer.store, 0, marks);
        let root = top.top_root().await.map_err(of_trees)?;
        cover_work::<H>(marks);
        Ok(signer.key.secret.public_key(&root)?)
    }

    /// A wrong leaf in RAM would spoil the signatures that follow, too.
    pub(super) fn after_signing<S, E>(
        &mut self,
        signed: Result<S, SignError<E>>,
    ) -> Result<S, SignError<E>> {
        if let Err(SignError::Fault) = signed {
            self.positions = Default::default();
        }
        signed
    }
}
