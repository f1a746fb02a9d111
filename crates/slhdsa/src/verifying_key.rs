//! The public key, and the ways to give it a message and a signature.

use core::marker::PhantomData;

use pqmote_core::hash::{Digest, Hash, HashFunction};
use pqmote_sig::{
    Context, FormatError, ReadError, SignatureReader, StreamingVerifier, Verifier, VerifyError,
};

use crate::digits::MessageDigest;
use crate::functions::{Functions, Long, OnUnit, Sha256Source, Software};
use crate::message::{Domain, PreHashed, begin_digest, finish_digest};
use crate::params::{ParameterSet, Shape};
use crate::verify::{Reading, Source, check};

type LongOf<'a, P, S> = <<P as Shape>::Functions<'a, S> as Functions<'a, S>>::Long;

/// A public key, read where it lies.
///
/// It verifies through [`Verifier`] and [`StreamingVerifier`], or with
/// [`begin_from_reader`](Self::begin_from_reader) when the signature is not in memory either.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct VerifyingKey<'a, P, S = Software> {
    bytes: &'a [u8],
    source: S,
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> VerifyingKey<'a, P> {
    /// Checks the length, which is all the form that a key has.
    pub fn new(bytes: &'a [u8]) -> Result<Self, FormatError> {
        FormatError::expect_len(bytes.len(), P::PUBLIC_KEY_LEN).map(|()| Self::trusted(bytes))
    }

    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self { bytes, source: Software, set: PhantomData }
    }

    /// Gives SHA-256 to `hash`, such as a hardware unit. That cannot start from a stored state, so it
    /// gets twice as many blocks. With a SHAKE set or another function, the program does not build.
    pub fn with_hash<H: Hash>(self, hash: H) -> VerifyingKey<'a, P, OnUnit<H>> {
        const {
            let is_sha2 = LongOf::<P, Software>::SHA2_LENS.is_some();
            assert!(
                is_sha2 && matches!(H::FUNCTION, HashFunction::Sha256),
                "this set has no use for that hash"
            );
        }
        VerifyingKey { bytes: self.bytes, source: OnUnit(hash), set: PhantomData }
    }
}

impl<'a, P: ParameterSet, S: Sha256Source> VerifyingKey<'a, P, S> {
    /// The encoded key.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Verifies a signature of HashSLH-DSA.
    pub fn verify_pre_hashed(
        &self,
        digest: PreHashed<'_>,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<(), VerifyError> {
        self.verify_parts(Domain::PreHash(context), &[&digest.0, digest.1], signature)
    }

    /// Algorithm 20, for test vectors.
    #[doc(hidden)]
    pub fn verify_internal(&self, message: &[u8], signature: &[u8]) -> Result<(), VerifyError> {
        self.verify_parts(Domain::Internal, &[message], signature)
    }

    /// Starts to verify a signature of `len` bytes that comes from `reader` and is never in RAM as a
    /// whole. It is read once and in order: its start now, and the rest by `finish`.
    #[inline(always)]
    pub fn begin_from_reader<R: SignatureReader>(
        &self,
        reader: R,
        len: usize,
        context: Context<'_>,
    ) -> Result<ReaderVerification<'_, P, S, R>, ReadError<R::Error>> {
        FormatError::expect_len(len, P::SIGNATURE_LEN)?;
        Stream::new(self, Reading { reader, at: 0 }, context).map(ReaderVerification)
    }

    #[inline(always)]
    fn verify_parts(
        &self,
        domain: Domain<'_>,
        message: &[&[u8]],
        mut signature: &[u8],
    ) -> Result<(), VerifyError> {
        FormatError::expect_len(signature.len(), P::SIGNATURE_LEN)?;
        let digest = &mut MessageDigest([0; _]);
        self.hash_message(domain, message, &mut signature, digest)?;
        check::<P, S, _>((&self.source, self.bytes), digest, &mut signature)
    }

    /// Its hasher is off the stack again before the trees need theirs.
    #[inline(never)]
    fn hash_message(
        &self,
        domain: Domain<'_>,
        message: &[&[u8]],
        signature: &mut &[u8],
        digest: &mut MessageDigest,
    ) -> Result<(), VerifyError> {
        let (long, randomiser) = (&mut P::Functions::empty(&self.source), &mut [0; 32]);
        signature.read::<P>(randomiser)?;
        begin_digest::<P>(long, randomiser, self.bytes, domain)?;
        message.iter().try_for_each(|part| long.update(part))?;
        Ok(finish_digest::<P, _>(long, randomiser, self.bytes, digest)?)
    }
}

impl<P: ParameterSet, S: Sha256Source> AsRef<[u8]> for VerifyingKey<'_, P, S> {
    fn as_ref(&self) -> &[u8] {
        self.bytes
    }
}

impl<P: ParameterSet, S: Sha256Source> Verifier for VerifyingKey<'_, P, S> {
    fn verify_with_context(
        &self,
        message: &[u8],
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<(), VerifyError> {
        self.verify_parts(Domain::Pure(context), &[message], signature)
    }
}

impl<P: ParameterSet, S: Sha256Source> StreamingVerifier for VerifyingKey<'_, P, S> {
    type Verification<'a>
        = Verification<'a, P, S>
    where
        Self: 'a;

    #[inline(always)]
    fn begin_with_context<'a>(
        &'a self,
        signature: &'a [u8],
        context: Context<'_>,
    ) -> Result<Verification<'a, P, S>, VerifyError> {
        FormatError::expect_len(signature.len(), P::SIGNATURE_LEN)?;
        Stream::new(self, signature, context).map(Verification)
    }
}

struct Stream<'a, P: Shape, S: Sha256Source + 'a, R> {
    long: LongOf<'a, P, S>,
    randomiser: Digest,
    key: (&'a S, &'a [u8]),
    signature: R,
    status: Result<(), VerifyError>,
}

impl<'a, P: Shape, S: Sha256Source, R: Source> Stream<'a, P, S, R> {
    #[inline(always)]
    fn new(
        key: &'a VerifyingKey<'_, P, S>,
        signature: R,
        context: Context<'_>,
    ) -> Result<Self, R::Error> {
        let (long, key) = (P::Functions::empty(&key.source), (&key.source, key.bytes));
        let mut stream = Self { long, randomiser: [0; 32], key, signature, status: Ok(()) };
        stream.signature.read::<P>(&mut stream.randomiser)?;
        begin_digest::<P>(&mut stream.long, &stream.randomiser, key.1, Domain::Pure(context))?;
        Ok(stream)
    }

    fn update(&mut self, chunk: &[u8]) {
        self.status = self.status.and_then(|()| Ok(self.long.update(chunk)?));
    }

    fn finish(&mut self) -> Result<(), R::Error> {
        core::mem::replace(&mut self.status, Err(VerifyError::AlreadyFinished))?;
        let digest = &mut MessageDigest([0; _]);
        finish_digest::<P, _>(&mut self.long, &self.randomiser, self.key.1, digest)?;
        check::<P, S, R>(self.key, digest, &mut self.signature)
    }
}

/// A verification of a signature in memory, waiting for its message.
#[must_use = "only `finish` gives a verdict"]
pub struct Verification<'a, P: ParameterSet, S: Sha256Source + 'a = Software>(
    Stream<'a, P, S, &'a [u8]>,
);

/// A verification of a signature from a [`SignatureReader`], waiting for its message.
#[must_use = "only `finish` gives a verdict"]
pub struct ReaderVerification<'a, P: ParameterSet, S: Sha256Source + 'a, R>(
    Stream<'a, P, S, Reading<R>>,
);

pqmote_core::opaque_debug!([P: ParameterSet, S: Sha256Source] Verification<'_, P, S>);
pqmote_core::opaque_debug!([P: ParameterSet, S: Sha256Source, R] ReaderVerification<'_, P, S, R>);

impl<P: ParameterSet, S: Sha256Source> pqmote_sig::Verification for Verification<'_, P, S> {
    type Error = VerifyError;

    fn update(&mut self, chunk: &[u8]) {
        self.0.update(chunk);
    }

    fn finish(&mut self) -> Result<(), VerifyError> {
        self.0.finish()
    }
}

impl<P: ParameterSet, S: Sha256Source, R: SignatureReader> pqmote_sig::Verification
    for ReaderVerification<'_, P, S, R>
{
    type Error = ReadError<R::Error>;

    fn update(&mut self, chunk: &[u8]) {
        self.0.update(chunk);
    }

    fn finish(&mut self) -> Result<(), Self::Error> {
        self.0.finish()
    }
}
