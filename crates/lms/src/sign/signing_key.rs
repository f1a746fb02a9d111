//! Signing: taking an index from the store, once, and only then using its leaf.

use core::fmt;
use core::ops::Range;

use pqmote_core::hash::{Digest, Hash, HashError};
use pqmote_core::stack::GLUE;
use pqmote_core::wiping;
use pqmote_sig::{Context, Signer, Signing as _, StreamingSigner, TryCryptoRng};

use super::cache::Cache;
use super::confirm::confirm;
use super::fast_verify::{Candidate, Candidates};
use super::private_key::{PrivateKey, moved};
use super::store::IndexStore;
use super::write::{Path, write_cached_path, write_signature};
use crate::params::Width;

/// A private key joined with its index store. It signs through [`Signer`] and [`StreamingSigner`],
/// and draws no randomness.
///
/// The next index is committed before any byte of a signature is written. The key is not `Clone`,
/// and it is no [`StatelessSigner`](pqmote_sig::StatelessSigner):
///
/// ```compile_fail,E0277
/// # use {pqmote_core::hash::Sha256, pqmote_lms::SigningKey, pqmote_testkit::RamStore};
/// fn copyable<K: Clone>() {}
/// copyable::<SigningKey<'_, Sha256, RamStore>>();
/// ```
///
/// ```compile_fail,E0277
/// # use {pqmote_core::hash::Sha256, pqmote_lms::SigningKey, pqmote_testkit::RamStore};
/// fn handshake<K: pqmote_sig::StatelessSigner>() {}
/// handshake::<SigningKey<'_, Sha256, RamStore>>();
/// ```
#[derive(Debug)]
pub struct SigningKey<'c, H, S> {
    pub(super) key: PrivateKey<'c, H>,
    pub(super) store: S,
    /// One past the last index that this value signed with, in case the store forgets.
    floor: u64,
}

/// An index that is durably marked as used. Only [`SigningKey::reserve`] makes one.
pub(super) struct Reserved(u64);

impl Reserved {
    pub(super) fn into_index(self) -> u64 {
        self.0
    }
}

impl<'c, H: Hash, S: IndexStore> SigningKey<'c, H, S> {
    /// Joins `key` with the one store that has recorded all of its signatures.
    pub fn new(key: PrivateKey<'c, H>, store: S) -> Self {
        wiping!(GLUE, Self::join(moved!(key), store))
    }

    #[inline(always)]
    pub(super) fn join(key: PrivateKey<'c, H>, store: S) -> Self {
        Self { key, store, floor: 0 }
    }

    /// The key, for its parameters and its cache.
    pub fn private_key(&self) -> &PrivateKey<'c, H> {
        &self.key
    }

    /// How many more signatures the key can make.
    pub fn remaining(&mut self) -> Result<u64, SignError<S::Error>> {
        self.unused_indices().map(|unused| unused.end.saturating_sub(unused.start))
    }

    /// Starts a signature that is cheaper to verify, and standard all the same.
    ///
    /// The message is hashed under one more randomiser per element of `candidates`, all open at
    /// once, and the digest that leaves the verifier the fewest chain steps is signed. Upper levels
    /// keep their derived randomiser. The verifier's worst case does not change.
    pub fn begin_fast_verify<'a>(
        &'a mut self,
        candidates: &'a mut [Candidate<H>],
    ) -> Result<Signing<'a, 'c, H, S>, SignError<S::Error>> {
        wiping!(self.key.stack_len(), self.begin_unwiped(candidates))
    }

    fn begin_unwiped<'a>(
        &'a mut self,
        candidates: &'a mut [Candidate<H>],
    ) -> Result<Signing<'a, 'c, H, S>, SignError<S::Error>> {
        let index = self.index_to_sign()?;
        self.key.prepare_to_sign(index)?;
        self.begin_at(index, candidates)
    }

    pub(super) fn begin_at<'a>(
        &'a mut self,
        index: u64,
        candidates: &'a mut [Candidate<H>],
    ) -> Result<Signing<'a, 'c, H, S>, SignError<S::Error>> {
        let params = *self.key.params();
        let bottom = params.levels().len() - 1;
        let tree = self.key.secret.tree(bottom, index)?;
        let (width, message) =
            (tree.level.width, Candidates::new(&tree, params.leaf(bottom, index), candidates)?);
        Ok(Signing { signer: self, index, width, message: Ok(message) })
    }

    pub(super) fn unused_indices(&mut self) -> Result<Range<u64>, SignError<S::Error>> {
        Ok(self.next_index()?..self.key.params().capacity().min(self.store.end_index()))
    }

    pub(super) fn index_to_sign(&mut self) -> Result<u64, SignError<S::Error>> {
        self.unused_indices()?.next().ok_or(SignError::Exhausted)
    }

    fn next_index(&mut self) -> Result<u64, SignError<S::Error>> {
        match self.store.next_index().map_err(SignError::Store)? {
            index if index < self.floor => Err(SignError::StoreInconsistent),
            index => Ok(index),
        }
    }

    fn reserve(&mut self, index: u64) -> Result<Reserved, SignError<S::Error>> {
        if self.next_index()? != index {
            return Err(SignError::StoreInconsistent);
        }
        self.store.commit(index + 1).map_err(SignError::Store)?;
        self.floor = index + 1;
        // Reading back catches a store that reports success and keeps nothing.
        self.next_index()?;
        Ok(Reserved(index))
    }

    /// The part of `out` that a signature fills.
    pub(super) fn fit<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8], SignError<S::Error>> {
        let needed = self.max_signature_len();
        out.get_mut(..needed).ok_or(SignError::BufferTooSmall { needed })
    }
}

impl<H: Hash, S: IndexStore> Signer for SigningKey<'_, H, S> {
    type Error = SignError<S::Error>;

    fn max_signature_len(&self) -> usize {
        self.key.params().signature_len::<H>()
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        _: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], Self::Error> {
        let out = self.fit(out)?;
        context.require_empty(SignError::ContextUnsupported)?;
        wiping!(self.key.stack_len(), {
            let mut signing = self.begin_unwiped(&mut [])?;
            signing.update(message);
            signing.finish_confirming(Some(message), out)
        })
    }
}

impl<'c, H: Hash, S: IndexStore> StreamingSigner for SigningKey<'c, H, S> {
    type Signing<'a>
        = Signing<'a, 'c, H, S>
    where
        Self: 'a;

    /// Builds what the cache lacks for the next index. That index is not used up before `finish`.
    fn begin_with_context<R: TryCryptoRng + ?Sized>(
        &mut self,
        context: Context<'_>,
        _: &mut R,
    ) -> Result<Self::Signing<'_>, Self::Error> {
        context.require_empty(SignError::ContextUnsupported)?;
        self.begin_fast_verify(&mut [])
    }
}

/// A signature that waits for the rest of its message. Dropping it uses up no leaf.
///
/// A streamed message can be hashed only once. A silent fault in that one hash gives an invalid
/// signature, and does not endanger the key. [`Signer::sign`] hashes its message twice.
#[must_use = "only `finish` signs"]
pub struct Signing<'a, 'c, H: Hash, S> {
    signer: &'a mut SigningKey<'c, H, S>,
    index: u64,
    width: Width,
    message: Result<Candidates<'a, H>, HashError>,
}

pqmote_core::opaque_debug!([H: Hash, S] Signing<'_, '_, H, S>);

impl<H: Hash, S: IndexStore> pqmote_sig::Signing for Signing<'_, '_, H, S> {
    type Error = SignError<S::Error>;

    fn update(&mut self, chunk: &[u8]) {
        if let Ok(message) = &mut self.message
            && let Err(error) = message.update(chunk)
        {
            self.message = Err(error);
        }
    }

    /// After an error, `out` holds no part of a signature.
    fn finish(self, out: &mut [u8]) -> Result<&[u8], Self::Error> {
        wiping!(self.signer.key.stack_len(), self.finish_confirming(None, out))
    }
}

impl<H: Hash, S: IndexStore> Signing<'_, '_, H, S> {
    /// `message` is all that `update` has taken, if it is still at hand.
    fn finish_confirming<'o>(
        self,
        message: Option<&[u8]>,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError<S::Error>> {
        self.finish_with(message, out, |cache, _, path| Ok(write_cached_path(cache, path)?))
    }

    /// Takes the authentication paths from `write_path`; see [`write_signature`].
    pub(super) fn finish_with<'o>(
        self,
        message: Option<&[u8]>,
        out: &'o mut [u8],
        mut write_path: impl FnMut(
            &mut Cache<'_>,
            &mut S,
            Path<'_, H>,
        ) -> Result<Digest, SignError<S::Error>>,
    ) -> Result<&'o [u8], SignError<S::Error>> {
        let out = self.signer.fit(out)?;
        let (randomiser, digest) = self.message?.choose(self.width)?;
        if let Some(message) = message {
            let secret = &self.signer.key.secret;
            let bottom = secret.params.levels().len() - 1;
            let (tree, q) =
                (secret.tree(bottom, self.index)?, secret.params.leaf(bottom, self.index));
            confirm::<H>(&digest, |digest| tree.message_digest(q, &randomiser, message, digest))?;
        }

        let reserved = self.signer.reserve(self.index)?;
        let SigningKey { key, store, .. } = self.signer;
        let write_path = |path: Path<'_, H>| write_path(&mut key.cache, store, path);
        write_signature(&key.secret, reserved, randomiser, digest, out, write_path)
            .inspect_err(|_| out.fill(0))?;
        Ok(out)
    }
}

/// Why nothing was signed. `E` is the index store's error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SignError<E> {
    /// No leaf was used. Sign again with a buffer of `needed` bytes.
    BufferTooSmall {
        /// The length of a signature.
        needed: usize,
    },
    /// LMS has no context string, and one was given. No leaf was used.
    ContextUnsupported,
    /// Every one-time key is used. Move to a new key.
    Exhausted,
    /// The store failed. A leaf may have been skipped.
    Store(E),
    /// The store went back, dropped a commit, or moved while a signature was under way.
    StoreInconsistent,
    /// The hash unit failed, or gave two results for one input. A leaf may have been skipped.
    HashFailed,
    /// The new signature did not verify, so the hash or the memory is faulty. A leaf was skipped.
    Fault,
}

impl<E> From<HashError> for SignError<E> {
    fn from(_: HashError) -> Self {
        Self::HashFailed
    }
}

impl<E: fmt::Debug> fmt::Display for SignError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { needed } => write!(f, "the signature needs {needed} bytes"),
            Self::ContextUnsupported => f.write_str("LMS takes no context string"),
            Self::Exhausted => f.write_str("every one-time key is used"),
            Self::Store(error) => write!(f, "the index store failed: {error:?}"),
            Self::StoreInconsistent => f.write_str("the index store contradicts itself"),
            Self::HashFailed => HashError.fmt(f),
            Self::Fault => f.write_str("the new signature did not verify, and was withheld"),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for SignError<E> {}
