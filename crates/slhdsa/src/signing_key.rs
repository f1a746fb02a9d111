//! The private key, and the ways to give it a message.

use core::marker::PhantomData;

use pqmote_core::ct::{self, Mask};
use pqmote_core::hash::{Digest, HashError};
use pqmote_core::stack::{GENERATOR, GLUE};
use pqmote_core::{Secret, wiping};
use pqmote_sig::{Context, FormatError, KeyPair, Signer, StatelessSigner, TryCryptoRng};

use crate::address::{Place, Type};
use crate::digits::MessageDigest;
use crate::functions::{Functions, Long, Software};
use crate::message::{self, Domain, PreHashed};
use crate::trees::{Forest, Join, Tree, stack_len};
use crate::{KeyError, ParameterSet, SignError, VerifyingKey, sign};

/// Takes the pieces of a message, in order.
pub type Pieces<'p> = &'p mut dyn FnMut(&[u8]);

type Reader<'r> = &'r mut dyn FnMut(Pieces<'_>) -> bool;

/// A private key in the encoding of FIPS 205: two secret seeds, and then the public key. It is wiped on
/// drop, and is not `Clone`.
///
/// Signing is hedged unless the key is made [`deterministic`](Self::deterministic).
pub struct SigningKey<P> {
    bytes: Secret<128>,
    is_deterministic: bool,
    join: Option<Join>,
    set: PhantomData<fn(P)>,
}

pqmote_core::opaque_debug!([P] SigningKey<P>);

impl<P: ParameterSet> SigningKey<P> {
    #[inline(always)]
    fn blank() -> Self {
        Self { bytes: Secret::zeroed(), is_deterministic: false, join: None, set: PhantomData }
    }

    /// A new key (algorithm 21). It draws its three seeds in one piece, and computes one tree.
    #[inline(always)]
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        wiping!(GENERATOR, {
            let mut key = Self::blank();
            rng.try_fill_bytes(&mut key.bytes.expose_mut()[..3 * P::N])?;
            let root = key.root();
            key.bytes.expose_mut()[3 * P::N..4 * P::N].copy_from_slice(&root[..P::N]);
            Ok(key)
        })
    }

    /// Copies what [`expose`](Self::expose) gave. It checks only the length, and a damaged key then fails
    /// to sign. [`check`](Self::check) finds that sooner.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, KeyError> {
        wiping!(GLUE, {
            FormatError::expect_len(bytes.len(), P::PRIVATE_KEY_LEN)
                .map_err(KeyError::Malformed)?;
            let mut key = Self::blank();
            pqmote_core::bytes::copy(key.bytes.expose_mut(), bytes);
            Ok(key)
        })
    }

    /// Fails unless the seeds lead to the public key. It takes as long as generating a key.
    pub fn check(&self) -> Result<(), KeyError> {
        wiping!(GENERATOR, {
            if self.has_root(&self.root()) { Ok(()) } else { Err(KeyError::Inconsistent) }
        })
    }

    /// The encoded private key, for storing.
    pub fn expose(&self) -> &[u8] {
        &self.bytes.expose()[..P::PRIVATE_KEY_LEN]
    }

    /// The public key.
    pub fn public_key(&self) -> VerifyingKey<'_, P> {
        VerifyingKey::trusted(&self.expose()[2 * P::N..])
    }

    /// Signs without randomness from now on, so that one message always gives one signature. A fault
    /// in two such signatures can let others forge.
    pub fn deterministic(&mut self) -> &mut Self {
        self.is_deterministic = true;
        self
    }

    /// Shares the work of signing and of [`check`](Self::check) among threads from now on.
    pub fn in_parallel(&mut self, join: Join) -> &mut Self {
        self.join = Some(join);
        self
    }

    /// Signs a message that is not in memory. `read` is called twice. It gives all the message to its
    /// argument each time, and returns whether it could. If the two differ, nothing is signed.
    pub fn sign_from<'o, R: TryCryptoRng + ?Sized>(
        &self,
        mut read: impl FnMut(Pieces<'_>) -> bool,
        context: Context<'_>,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        self.sign_in(Domain::Pure(context), (&mut read, true), rng, out)
    }

    /// Signs with HashSLH-DSA.
    pub fn sign_pre_hashed<'o, R: TryCryptoRng + ?Sized>(
        &self,
        digest: PreHashed<'_>,
        context: Context<'_>,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        self.sign_in(
            Domain::PreHash(context),
            (&mut in_memory(&[&digest.0, digest.1]), false),
            rng,
            out,
        )
    }

    /// Algorithm 19, for test vectors.
    #[doc(hidden)]
    pub fn sign_internal<'o>(
        &self,
        message: &[u8],
        rng: &mut impl TryCryptoRng,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        self.sign_in(Domain::Internal, (&mut in_memory(&[message]), false), rng, out)
    }

    fn part(&self, number: usize) -> &[u8] {
        &self.bytes.expose()[number * P::N..][..P::N]
    }

    fn forest(&self) -> Forest<'_> {
        Forest { secret_seed: self.part(0), public_seed: self.part(2), join: self.join }
    }

    fn root(&self) -> Digest {
        let top =
            Tree { place: Place { tree: 0, leaf: 0, layer: P::D as u8 - 1 }, kind: Type::Tree };
        // Software hashes do not fail.
        self.forest().node::<P>(top, (0, P::TREE_HEIGHT), 0, &mut []).unwrap_or_default()
    }

    fn has_root(&self, root: &Digest) -> bool {
        // Both are public.
        Mask::equal(&root[..P::N], self.part(3)).declassify()
    }

    /// `may_change` says whether the two readings must be compared.
    fn sign_in<'o, R: TryCryptoRng + ?Sized>(
        &self,
        domain: Domain<'_>,
        (read, may_change): (Reader<'_>, bool),
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        let needed = P::SIGNATURE_LEN;
        let out = out.get_mut(..needed).ok_or(SignError::BufferTooSmall { needed })?;
        let signed = wiping!(stack_len::<P>() + 1024, {
            let randomness = &mut [0; 32][..P::N];
            match self.is_deterministic {
                true => randomness.copy_from_slice(self.part(2)),
                false => rng.try_fill_bytes(randomness).or(Err(SignError::Rng))?,
            }
            let (randomiser, digest) = self.hash_message(domain, (read, may_change), randomness)?;
            out[..P::N].copy_from_slice(&randomiser[..P::N]);
            let root = sign::sign::<P>(&self.forest(), &digest, &mut out[P::N..])?;
            if self.has_root(&root) { Ok(()) } else { Err(SignError::InconsistentKey) }
        });
        signed.inspect_err(|_| out.fill(0)).map(|()| &*out)
    }

    #[inline(never)]
    fn hash_message(
        &self,
        domain: Domain<'_>,
        (read, may_change): (Reader<'_>, bool),
        randomness: &[u8],
    ) -> Result<(Digest, MessageDigest), SignError> {
        let ([keyed, long], key) =
            (&mut [(); 2].map(|()| P::Functions::empty(&Software)), self.public_key().as_bytes());
        // Software hashes do not fail.
        let mut pass = |feed: Pieces<'_>| read(feed).then_some(()).ok_or(SignError::Unreadable);
        message::begin_randomiser(keyed, self.part(1), randomness, domain)?;
        pass(&mut |piece| _ = keyed.update(piece))?;
        let randomiser = message::finish_randomiser(keyed, self.part(1))?;

        message::begin_randomiser(keyed, self.part(1), randomness, domain)?;
        message::begin_digest::<P>(long, &randomiser, key, domain)?;
        pass(&mut |piece| _ = (long.update(piece), may_change.then(|| keyed.update(piece))))?;
        // The caller is told.
        if may_change
            && !Mask::equal(&message::finish_randomiser(keyed, self.part(1))?, &randomiser)
                .declassify()
        {
            return Err(SignError::MessageChanged);
        }
        let mut digest = MessageDigest([0; _]);
        message::finish_digest::<P, _>(long, &randomiser, key, &mut digest)?;
        // A verifier computes it from the signature.
        ct::declassify(&digest.0);
        Ok((randomiser, digest))
    }
}

fn in_memory<'p>(parts: &'p [&[u8]]) -> impl FnMut(Pieces<'_>) -> bool + 'p {
    |feed| {
        parts.iter().for_each(|part| feed(part));
        true
    }
}

impl From<HashError> for SignError {
    fn from(_: HashError) -> Self {
        Self::TaskNotRun
    }
}

impl<P: ParameterSet> Signer for SigningKey<P> {
    type Error = SignError;

    fn max_signature_len(&self) -> usize {
        P::SIGNATURE_LEN
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        self.sign_in(Domain::Pure(context), (&mut in_memory(&[message]), false), rng, out)
    }
}

impl<P: ParameterSet> StatelessSigner for SigningKey<P> {}

impl<P: ParameterSet> KeyPair for SigningKey<P> {
    const PUBLIC_KEY_LEN: usize = P::PUBLIC_KEY_LEN;

    type VerifyingKey<'k> = VerifyingKey<'k, P>;
    type LoadError = KeyError;

    #[inline(always)]
    fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::generate(rng)
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Result<Self, KeyError> {
        Self::from_bytes(bytes)
    }

    fn expose(&self) -> impl AsRef<[u8]> {
        self.expose()
    }

    fn public_key(&self) -> impl AsRef<[u8]> {
        self.public_key()
    }

    fn verifying_key(bytes: &[u8]) -> Result<VerifyingKey<'_, P>, FormatError> {
        VerifyingKey::new(bytes)
    }
}
