//! A signing key whose trees are in async flash.

use core::fmt;
use core::ops::Range;

use pqmote_core::hash::{Digest, Hash};
use pqmote_core::stack::{GLUE, Marks, wipe_each_poll};
use pqmote_core::wiping;
use pqmote_sig::{AsyncSigner, Signer as _, Signing as _, TryCryptoRng};

use super::trees::{Failed, Stores, TreeFlash, Trees, of_trees};
use super::{FlashIndex, NorFlash, cover_work};
use crate::params::MAX_LEVELS;
use crate::sign::device::DeviceError;
use crate::sign::private_key::moved;
use crate::sign::write::path_range;
use crate::sign::{PrivateKey, Progress, PublicKey, SignError, SigningKey};

/// [`crate::DeviceSigner`] for async flash. Its index is in `F`, and its trees are in `T`.
pub struct DeviceSigner<'r, H, F, T = F> {
    signer: SigningKey<'r, H, Stores<F, T>>,
    trees: Trees<'r>,
    is_shape_checked: bool,
}

impl<'r, H: Hash, F: NorFlash> DeviceSigner<'r, H, F> {
    /// As [`crate::DeviceSigner::new`]. It does not read the flash, so the first use is the one to
    /// report [`DeviceError::OtherUncachedHeight`].
    pub fn new(
        key: PrivateKey<'r, H>,
        index: FlashIndex<F>,
        range: Range<u32>,
        uncached_height: u32,
        ram: &'r mut [u8],
    ) -> Result<Self, DeviceError<F::Error>> {
        let mut stores = Stores { index, flash: TreeFlash::OfTheIndex(|flash| flash) };
        let trees = Trees::new(&key, &mut stores, range, uncached_height, ram)?;
        wiping!(GLUE, Ok(Self::of(SigningKey::join(moved!(key), stores), trees)))
    }
}

impl<'r, H: Hash, F: NorFlash, T: NorFlash> DeviceSigner<'r, H, F, T> {
    /// As [`new`](DeviceSigner::new), with the trees in `range` of another `flash`, which may be
    /// external. The index must not be.
    pub fn with_tree_flash(
        key: PrivateKey<'r, H>,
        index: FlashIndex<F>,
        flash: T,
        range: Range<u32>,
        uncached_height: u32,
        ram: &'r mut [u8],
    ) -> Result<Self, DeviceError<F::Error, T::Error>> {
        let mut stores = Stores { index, flash: TreeFlash::Own(flash) };
        let trees = Trees::new(&key, &mut stores, range, uncached_height, ram)?;
        wiping!(GLUE, Ok(Self::of(SigningKey::join(moved!(key), stores), trees)))
    }

    #[inline(always)]
    fn of(signer: SigningKey<'r, H, Stores<F, T>>, trees: Trees<'r>) -> Self {
        Self { signer, trees, is_shape_checked: false }
    }

    /// As [`crate::DeviceSigner::prepare`].
    pub async fn prepare(&mut self, leaves: u32) -> Result<Progress, Failed<F, T>> {
        wipe_each_poll(async |marks| {
            self.catch_up(marks).await?;
            self.trees.prepare(&mut self.signer, leaves, marks).await
        })
        .await
    }

    /// The public key. This computes whatever [`prepare`](Self::prepare) has left of the top tree.
    pub async fn public_key(&mut self) -> Result<PublicKey, Failed<F, T>> {
        wipe_each_poll(async |marks| {
            self.catch_up(marks).await?;
            self.trees.public_key(&mut self.signer, marks).await
        })
        .await
    }

    /// Signs `message`, and returns the part of `out` that is the signature. The next index is
    /// stored before its leaf is used. After an error, `out` holds no part of a signature.
    pub async fn sign<'o>(
        &mut self,
        message: &[u8],
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Failed<F, T>> {
        let out = self.signer.fit(out)?;
        let signed =
            wipe_each_poll(async |marks| self.sign_unwiped(message, out, marks).await).await;
        self.trees.after_signing(signed).inspect_err(|_| out.fill(0))?;
        Ok(out)
    }

    /// How many more signatures this device can make, if it does not restart.
    pub fn remaining(&mut self) -> Result<u64, Failed<F, T>> {
        self.signer.remaining()
    }

    /// Reads what a blocking signer knows from its start.
    async fn catch_up(&mut self, marks: &Marks) -> Result<(), Failed<F, T>> {
        let SigningKey { key, store, .. } = &mut self.signer;
        if !self.is_shape_checked {
            self.trees.check_shape(&key.secret, store, marks).await.map_err(SignError::Store)?;
            self.is_shape_checked = true;
        }
        store.index.settle().await.map_err(SignError::Store)
    }

    /// All that waits comes first, so that no wait falls within a signature.
    async fn sign_unwiped(
        &mut self,
        message: &[u8],
        out: &mut [u8],
        marks: &Marks,
    ) -> Result<(), Failed<F, T>> {
        self.catch_up(marks).await?;
        let index = self.signer.index_to_sign()?;
        self.trees.prepare(&mut self.signer, u32::MAX, marks).await?;
        let SigningKey { key, store, .. } = &mut self.signer;
        let mut roots = [Digest::default(); MAX_LEVELS];
        for (depth, root) in roots.iter_mut().enumerate().take(key.params().levels().len()) {
            cover_work::<H>(marks);
            let tree = key.secret.tree(depth, index)?;
            let path = &mut out[path_range::<H>(key.params(), depth)];
            let mut level = self.trees.level(&key.secret, store, depth, marks);
            *root = level.write_path(&tree, index, path).await.map_err(of_trees)?;
        }
        store.index.reserve(index + 1).await.map_err(SignError::Store)?;
        self.complete(index, message, &roots, out, marks)
    }

    /// `out` has its paths already.
    #[inline(never)]
    fn complete(
        &mut self,
        index: u64,
        message: &[u8],
        roots: &[Digest; MAX_LEVELS],
        out: &mut [u8],
        marks: &Marks,
    ) -> Result<(), Failed<F, T>> {
        cover_work::<H>(marks);
        let mut signing = self.signer.begin_at(index, &mut [])?;
        signing.update(message);
        signing.finish_with(Some(message), out, |_, _, path| Ok(roots[path.depth])).map(drop)
    }
}

impl<H: Hash, F: NorFlash, T: NorFlash> AsyncSigner for DeviceSigner<'_, H, F, T> {
    type Error = SignError<DeviceError<F::Error, T::Error>>;

    fn signature_room(&self) -> usize {
        self.signer.max_signature_len()
    }

    async fn sign_async<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error> {
        self.sign(message, out).await
    }
}

impl<H, F, T> fmt::Debug for DeviceSigner<'_, H, F, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceSigner").field("key", &self.signer.key).finish_non_exhaustive()
    }
}
