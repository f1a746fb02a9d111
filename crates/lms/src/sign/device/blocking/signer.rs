//! A signing key whose trees are in flash.

use core::fmt;
use core::ops::Range;

use pqmote_core::hash::Hash;
use pqmote_core::stack::{GLUE, Marks};
use pqmote_core::wiping;
use pqmote_sig::{Context, Signer, Signing as _, StreamingSigner, TryCryptoRng};

use super::trees::{Failed, Stores, TreeFlash, Trees, of_trees};
use super::{FlashIndex, NorFlash};
use crate::sign::device::DeviceError;
use crate::sign::private_key::moved;
use crate::sign::{PrivateKey, Progress, PublicKey, SignError, Signing, SigningKey, stack};

/// A key that signs in a few leaves of work and little RAM, through [`Signer`] and [`StreamingSigner`].
///
/// The upper rows of its trees are in flash `T`, and its [`FlashIndex`] is in `F`. Each signature also computes
/// a leaf for the paths to come and a leaf of the next lower tree, so none has to build a tree. What
/// a restart or damage to the trees loses is made up by [`prepare`](Self::prepare), or else by the
/// next signature before it takes its index.
///
/// The signatures are those of a [`SigningKey`], with the same guards for the key against faults.
/// Each is checked against the top tree in flash, whose nodes are stored only when two computations
/// agree. The trees' flash holds no secrets, and no node is used without its MAC.
pub struct DeviceSigner<'r, H, F, T = F> {
    signer: SigningKey<'r, H, Stores<F, T>>,
    trees: Trees<'r>,
}

impl<'r, H: Hash, F: NorFlash> DeviceSigner<'r, H, F> {
    /// Joins `key` with its `index`. The trees go in `range` of the index's flash, which may hold
    /// anything. This computes no leaf and writes nothing.
    ///
    /// [`Params::device_flash_len`](crate::Params::device_flash_len) and
    /// [`device_ram_len`](crate::Params::device_ram_len) give the lengths of `range` and `ram`. The
    /// flash's read and write sizes must be powers of two, and its pages a multiple of 64 bytes.
    pub fn new(
        key: PrivateKey<'r, H>,
        index: FlashIndex<F>,
        range: Range<u32>,
        uncached_height: u32,
        ram: &'r mut [u8],
    ) -> Result<Self, DeviceError<F::Error>> {
        let mut stores = Stores { index, flash: TreeFlash::OfTheIndex(|flash| flash) };
        let trees = open_trees(&key, &mut stores, range, uncached_height, ram)?;
        // Apart, because a body that moves the key cannot also borrow it.
        wiping!(GLUE, Ok(Self { signer: SigningKey::join(moved!(key), stores), trees }))
    }
}

fn open_trees<'r, H: Hash, F: NorFlash, T: NorFlash>(
    key: &PrivateKey<'r, H>,
    stores: &mut Stores<F, T>,
    range: Range<u32>,
    uncached_height: u32,
    ram: &'r mut [u8],
) -> Result<Trees<'r>, DeviceError<F::Error, T::Error>> {
    let mut trees = Trees::new(key, stores, range, uncached_height, ram)?;
    stack::on_device::<H, _>(|marks| trees.check_shape(&key.secret, stores, marks))?;
    Ok(trees)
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
        let trees = open_trees(&key, &mut stores, range, uncached_height, ram)?;
        wiping!(GLUE, Ok(Self { signer: SigningKey::join(moved!(key), stores), trees }))
    }

    /// Computes up to `leaves` of the leaves that the next signature waits for; 0 only reports.
    ///
    /// With blank flash this is key generation, in steps that can feed a watchdog, and it resumes
    /// after a power cut. Later it takes work off the next signature, while the device is idle.
    /// Each leaf of a stored node is computed twice. A fault gives [`SignError::HashFailed`] and
    /// stores nothing wrong, so the call can be repeated.
    ///
    /// It also stores again the damaged nodes that the next signature needs. It finds them one by
    /// one, so the progress can fall back before it is complete.
    pub fn prepare(&mut self, leaves: u32) -> Result<Progress, Failed<F, T>> {
        stack::on_device::<H, _>(|marks| self.trees.prepare(&mut self.signer, leaves, marks))
    }

    fn begin_unwiped(
        &mut self,
        context: Context<'_>,
        marks: &Marks,
    ) -> Result<DeviceSigning<'_, 'r, H, F, T>, Failed<F, T>> {
        context.require_empty(SignError::ContextUnsupported)?;
        let index = self.signer.index_to_sign()?;
        self.trees.prepare(&mut self.signer, u32::MAX, marks)?;
        Ok(DeviceSigning { signing: self.signer.begin_at(index, &mut [])?, trees: &mut self.trees })
    }

    /// The public key. This computes whatever [`prepare`](Self::prepare) has left of the top tree.
    pub fn public_key(&mut self) -> Result<PublicKey, Failed<F, T>> {
        stack::on_device::<H, _>(|marks| self.trees.public_key(&mut self.signer, marks))
    }

    /// How many more signatures this device can make, if it does not restart.
    pub fn remaining(&mut self) -> Result<u64, Failed<F, T>> {
        self.signer.remaining()
    }
}

impl<H, F, T> fmt::Debug for DeviceSigner<'_, H, F, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceSigner").field("key", &self.signer.key).finish_non_exhaustive()
    }
}

impl<H: Hash, F: NorFlash, T: NorFlash> Signer for DeviceSigner<'_, H, F, T> {
    type Error = SignError<DeviceError<F::Error, T::Error>>;

    fn max_signature_len(&self) -> usize {
        self.signer.max_signature_len()
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error> {
        let out = self.signer.fit(out)?;
        stack::on_device::<H, _>(|marks| {
            let mut signing = self.begin_unwiped(context, marks)?;
            signing.update(message);
            signing.finish_confirming(Some(message), out, marks)
        })
    }
}

impl<'r, H: Hash, F: NorFlash, T: NorFlash> StreamingSigner for DeviceSigner<'r, H, F, T> {
    type Signing<'a>
        = DeviceSigning<'a, 'r, H, F, T>
    where
        Self: 'a;

    /// Does the work that is due for the next index. That index is not used up before `finish`.
    fn begin_with_context<R: TryCryptoRng + ?Sized>(
        &mut self,
        context: Context<'_>,
        _: &mut R,
    ) -> Result<Self::Signing<'_>, Self::Error> {
        stack::on_device::<H, _>(|marks| self.begin_unwiped(context, marks))
    }
}

/// A [`DeviceSigner`]'s signature that waits for the rest of its message, as a [`Signing`] does.
#[must_use = "only `finish` signs"]
pub struct DeviceSigning<'a, 'r, H: Hash, F, T = F> {
    signing: Signing<'a, 'r, H, Stores<F, T>>,
    trees: &'a mut Trees<'r>,
}

pqmote_core::opaque_debug!([H: Hash, F, T] DeviceSigning<'_, '_, H, F, T>);

impl<H: Hash, F: NorFlash, T: NorFlash> pqmote_sig::Signing for DeviceSigning<'_, '_, H, F, T> {
    type Error = SignError<DeviceError<F::Error, T::Error>>;

    fn update(&mut self, chunk: &[u8]) {
        self.signing.update(chunk);
    }

    /// After an error, `out` holds no part of a signature.
    fn finish(self, out: &mut [u8]) -> Result<&[u8], Self::Error> {
        stack::on_device::<H, _>(|marks| self.finish_confirming(None, out, marks))
    }
}

impl<H: Hash, F: NorFlash, T: NorFlash> DeviceSigning<'_, '_, H, F, T> {
    fn finish_confirming<'o>(
        self,
        message: Option<&[u8]>,
        out: &'o mut [u8],
        marks: &Marks,
    ) -> Result<&'o [u8], Failed<F, T>> {
        let Self { signing, trees } = self;
        let signed = signing.finish_with(message, out, |_, store, path| {
            let mut level = trees.level(path.key, store, path.depth, marks);
            level.write_path(path.tree, path.index, path.out).map_err(of_trees)
        });
        trees.after_signing(signed)
    }
}
