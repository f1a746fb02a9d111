//! A signing key whose trees are in flash.

use core::fmt;
use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;
use pqmote_core::hash::{Digest, Hash};
use pqmote_core::stack::{GLUE, Marks};
use pqmote_core::wiping;
use pqmote_sig::{Context, Signer, Signing as _, StreamingSigner, TryCryptoRng};

use super::layout::ENTRY_LEN;
use super::traversal::{Position, Traversal};
use super::{DeviceError, Failure, FlashIndex};
use crate::params::MAX_LEVELS;
use crate::sign::private_key::{Root, moved};
use crate::sign::{PrivateKey, Progress, PublicKey, SignError, Signing, SigningKey, stack};

/// A key that signs in a few leaves of work and little RAM, through [`Signer`] and [`StreamingSigner`].
///
/// The upper rows of its trees are in flash, beside its [`FlashIndex`]. Each signature also computes
/// a leaf for the paths to come and a leaf of the next lower tree, so none has to build a tree. What
/// a restart or damage to the trees loses is made up by [`prepare`](Self::prepare), or else by the
/// next signature before it takes its index.
///
/// The signatures are those of a [`SigningKey`], with the same guards for the key against faults.
/// Each is checked against the top tree in flash, whose nodes are stored only when two computations
/// agree. The trees' flash holds no secrets, and no node is used without its MAC.
pub struct DeviceSigner<'r, H, F> {
    signer: SigningKey<'r, H, FlashIndex<F>>,
    trees: Trees<'r>,
}

struct Trees<'r> {
    start: u32,
    uncached_height: u32,
    ram: &'r mut [Digest],
    positions: [Position; MAX_LEVELS],
}

impl Trees<'_> {
    fn level<'a, H, F: NorFlash>(
        &'a mut self,
        key: &'a Root<H>,
        index: &'a mut FlashIndex<F>,
        depth: usize,
        marks: &'a Marks,
    ) -> Traversal<'a, H, F> {
        let shape = |depth| key.params.shape(depth, self.uncached_height);
        let (mut start, mut nodes) = (self.start, 0);
        for above in (0..depth).map(shape) {
            start += above.flash_len(F::ERASE_SIZE as u32) as u32;
            nodes += above.ram_nodes();
        }
        let (shape, position) = (shape(depth), &mut self.positions[depth]);
        let (fingerprint, ram) = (index.fingerprint(), &mut self.ram[nodes..]);
        Traversal {
            key,
            marks,
            fingerprint,
            depth,
            shape,
            flash: index.flash(),
            start,
            ram,
            position,
        }
    }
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
        mut index: FlashIndex<F>,
        range: Range<u32>,
        uncached_height: u32,
        ram: &'r mut [u8],
    ) -> Result<Self, DeviceError<F::Error>> {
        const {
            let entry = ENTRY_LEN as usize;
            assert!(entry.is_multiple_of(F::READ_SIZE) && entry.is_multiple_of(F::WRITE_SIZE));
            assert!(F::ERASE_SIZE.is_multiple_of(entry));
        }
        let trees = stack::on_device::<H, _>(|marks| {
            Self::open_trees(&key, &mut index, range, uncached_height, ram, marks)
        })?;
        // Apart, because a body that moves the key cannot also borrow it.
        wiping!(GLUE, Ok(Self { signer: SigningKey::join(moved!(key), index), trees }))
    }

    fn open_trees(
        key: &PrivateKey<'r, H>,
        index: &mut FlashIndex<F>,
        range: Range<u32>,
        uncached_height: u32,
        ram: &'r mut [u8],
        marks: &Marks,
    ) -> Result<Trees<'r>, DeviceError<F::Error>> {
        index.check_key(key)?;
        let (page_len, counter) = (F::ERASE_SIZE as u32, index.range());
        let flash_len = key.params().device_flash_len(uncached_height, page_len);
        if !range.start.is_multiple_of(page_len)
            || !range.end.is_multiple_of(page_len)
            || range.end.saturating_sub(range.start) < flash_len
            || range.end as usize > index.flash().capacity()
            || (range.start < counter.end && counter.start < range.end)
        {
            return Err(DeviceError::BadRange);
        }
        let needed = key.params().device_ram_len(uncached_height);
        let ram = ram.get_mut(..needed).ok_or(DeviceError::BufferTooSmall { needed })?;

        let (ram, positions) = (ram.as_chunks_mut().0, Default::default());
        let mut trees = Trees { start: range.start, uncached_height, ram, positions };
        match trees.level(&key.secret, index, 0, marks).has_other_shape() {
            Ok(false) => Ok(trees),
            Ok(true) => Err(DeviceError::OtherUncachedHeight),
            Err(SignError::Store(error)) => Err(error),
            Err(_) => Err(DeviceError::HashFailed),
        }
    }

    fn level<'a>(&'a mut self, depth: usize, marks: &'a Marks) -> Traversal<'a, H, F> {
        self.trees.level(&self.signer.key.secret, &mut self.signer.store, depth, marks)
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
    pub fn prepare(&mut self, leaves: u32) -> Result<Progress, SignError<DeviceError<F::Error>>> {
        stack::on_device::<H, _>(|marks| self.prepare_unwiped(leaves, marks))
    }

    fn begin_unwiped(
        &mut self,
        context: Context<'_>,
        marks: &Marks,
    ) -> Result<DeviceSigning<'_, 'r, H, F>, Failure<F>> {
        context.require_empty(SignError::ContextUnsupported)?;
        let index = self.signer.index_to_sign()?;
        self.prepare_unwiped(u32::MAX, marks)?;
        Ok(DeviceSigning { signing: self.signer.begin_at(index, &mut [])?, trees: &mut self.trees })
    }

    fn prepare_unwiped(&mut self, mut leaves: u32, marks: &Marks) -> Result<Progress, Failure<F>> {
        let (indices, mut progress) = (self.signer.unused_indices()?, Progress::default());
        if !indices.is_empty() {
            for depth in 0..self.signer.key.params().levels().len() {
                let level = self.level(depth, marks).prepare(&indices, &mut leaves)?;
                progress.done += level.done;
                progress.total += level.total;
            }
        }
        Ok(progress)
    }

    /// The public key. This computes whatever [`prepare`](Self::prepare) has left of the top tree.
    pub fn public_key(&mut self) -> Result<PublicKey, SignError<DeviceError<F::Error>>> {
        stack::on_device::<H, _>(|marks| {
            let root = self.level(0, marks).top_root()?;
            Ok(self.signer.key.secret.public_key(&root)?)
        })
    }

    /// How many more signatures this device can make, if it does not restart.
    pub fn remaining(&mut self) -> Result<u64, SignError<DeviceError<F::Error>>> {
        self.signer.remaining()
    }
}

impl<H, F> fmt::Debug for DeviceSigner<'_, H, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceSigner").field("key", &self.signer.key).finish_non_exhaustive()
    }
}

impl<H: Hash, F: NorFlash> Signer for DeviceSigner<'_, H, F> {
    type Error = SignError<DeviceError<F::Error>>;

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

impl<'r, H: Hash, F: NorFlash> StreamingSigner for DeviceSigner<'r, H, F> {
    type Signing<'a>
        = DeviceSigning<'a, 'r, H, F>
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
pub struct DeviceSigning<'a, 'r, H: Hash, F> {
    signing: Signing<'a, 'r, H, FlashIndex<F>>,
    trees: &'a mut Trees<'r>,
}

pqmote_core::opaque_debug!([H: Hash, F] DeviceSigning<'_, '_, H, F>);

impl<H: Hash, F: NorFlash> pqmote_sig::Signing for DeviceSigning<'_, '_, H, F> {
    type Error = SignError<DeviceError<F::Error>>;

    fn update(&mut self, chunk: &[u8]) {
        self.signing.update(chunk);
    }

    /// After an error, `out` holds no part of a signature.
    fn finish(self, out: &mut [u8]) -> Result<&[u8], Self::Error> {
        stack::on_device::<H, _>(|marks| self.finish_confirming(None, out, marks))
    }
}

impl<H: Hash, F: NorFlash> DeviceSigning<'_, '_, H, F> {
    fn finish_confirming<'o>(
        self,
        message: Option<&[u8]>,
        out: &'o mut [u8],
        marks: &Marks,
    ) -> Result<&'o [u8], Failure<F>> {
        let Self { signing, trees } = self;
        let signed = signing.finish_with(message, out, |_, store, path| {
            let mut level = trees.level(path.key, store, path.depth, marks);
            level.write_path(path.tree, path.index, path.out)
        });
        // A wrong leaf in RAM would spoil the signatures that follow, too.
        if matches!(signed, Err(SignError::Fault)) {
            trees.positions = Default::default();
        }
        signed
    }
}
