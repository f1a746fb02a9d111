//! From a message to μ, which is what gets signed (sections 5.2, 5.4 and 6.2).

use pqmote_core::keccak::Shake256;
use pqmote_sig::{Context, DigestLengthError, PreHash};

/// The hash `tr` of a public key. It is public, and all that it takes to compute a [`Mu`].
///
/// ```
/// use pqmote_mldsa::{MlDsa65, ParameterSet, PreHash, SeedKey};
/// use pqmote_sig::Context;
/// # let (mut rng, digest) = (pqmote_testkit::SeededRng::new(0), [7; 64]);
/// # let key = SeedKey::<MlDsa65>::generate(&mut rng)?;
/// # let (private, public) = (key.expanded_key(), key.public_key());
///
/// let mu = public.key_hash().pre_hashed(PreHash::Sha512, &digest, Context::EMPTY)?;
/// let mut out = [0; MlDsa65::SIGNATURE_LEN];
/// public.verify_mu(&mu, private.sign_mu(&mu, &mut rng, &mut out)?)?;
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyHash(pub(crate) [u8; 64]);

impl KeyHash {
    /// The hash that [`as_bytes`](Self::as_bytes) gave.
    pub const fn from_bytes(bytes: [u8; 64]) -> Self {
        Self(bytes)
    }

    /// The bytes.
    pub const fn as_bytes(&self) -> &[u8; 64] {
        &self.0
    }

    /// Starts μ for an ordinary signature, for a signer or a verifier that never sees the message.
    #[inline(always)]
    pub fn mu_hasher(&self, context: Context<'_>) -> MuHasher {
        let mut hasher = MuHasher(Shake256::new());
        hasher.start(self, 0, context);
        hasher
    }

    /// μ for HashML-DSA (algorithm 4), from the message's `digest` under `function`.
    ///
    /// Such a signature is not an ordinary signature of the message, nor of the digest. To keep a set's
    /// strength, take a digest of at least 32 bytes for ML-DSA-44, 48 for ML-DSA-65 and 64 for ML-DSA-87
    /// (section 5.4). Shorter ones are not refused.
    pub fn pre_hashed(
        &self,
        function: PreHash,
        digest: &[u8],
        context: Context<'_>,
    ) -> Result<Mu, DigestLengthError> {
        let identifier = function.identifier_for(digest)?;
        let mut hasher = MuHasher(Shake256::new());
        hasher.start(self, 1, context);
        hasher.0.absorb(&identifier).absorb(digest);
        Ok(hasher.finish())
    }

    /// μ of a whole message. The sponge is off the stack again before the polynomials come.
    #[inline(never)]
    pub(crate) fn mu(&self, message: &[u8], context: Context<'_>) -> Mu {
        let mut hasher = self.mu_hasher(context);
        hasher.update(message);
        hasher.finish_in_place()
    }
}

/// The message representative μ: a hash of the public key, the context and the message.
///
/// A verifier must compute it itself, from the key that it trusts. A signature of a μ that came
/// with the signature says nothing about any message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mu([u8; 64]);

impl Mu {
    /// A μ that was computed elsewhere.
    pub const fn from_bytes(bytes: [u8; 64]) -> Self {
        Self(bytes)
    }

    /// The bytes.
    pub const fn as_bytes(&self) -> &[u8; 64] {
        &self.0
    }
}

/// Computes a [`Mu`] from a message in pieces. [`KeyHash::mu_hasher`] starts one.
#[derive(Clone)]
#[must_use]
pub struct MuHasher(Shake256);

pqmote_core::opaque_debug!(MuHasher);

impl MuHasher {
    fn start(&mut self, key: &KeyHash, domain: u8, context: Context<'_>) {
        let context = context.as_bytes();
        self.0.absorb(&key.0).absorb(&[domain, context.len() as u8]).absorb(context);
    }

    /// Appends `chunk` to the message.
    pub fn update(&mut self, chunk: &[u8]) {
        self.0.absorb(chunk);
    }

    /// Ends the message.
    pub fn finish(mut self) -> Mu {
        self.finish_in_place()
    }

    #[inline(always)]
    pub(crate) fn finish_in_place(&mut self) -> Mu {
        let mut mu = Mu([0; 64]);
        self.0.finish(&mut mu.0);
        mu
    }
}
