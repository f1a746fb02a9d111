use core::marker::PhantomData;

use pqmote_core::ct::Mask;
use pqmote_core::{Secret, bytes, wiping};
use pqmote_sig::{FormatError, TryCryptoRng};

use crate::codec::unpack_secret;
use crate::keygen::{self, Fields};
use crate::params::ParameterSet;
use crate::poly::Poly;
use crate::sample::{self, Entry};
use crate::sign::sign;
use crate::{KeyError, KeyHash, Mu, SEED_LEN, SignError, VerifyingKey};

/// The stack of unpacking a polynomial and checking its range.
const CHECK_STACK: usize = 320;

/// A private key in the long form of FIPS 204, which signs from where it lies. Wiping it is up to
/// the owner of the bytes, which a [`Secret`] does.
///
/// ```
/// use pqmote_core::Secret;
/// use pqmote_mldsa::{ExpandedKey, MlDsa44, ParameterSet};
/// use pqmote_sig::{NoRng, Signer, Verifier};
/// # let seed = [0; 32];
///
/// let mut storage = Secret::<{ MlDsa44::EXPANDED_KEY_LEN }>::zeroed();
/// let mut key = ExpandedKey::<MlDsa44>::from_seed(&seed, &mut storage).deterministic();
///
/// let (mut out, mut public) = ([0; MlDsa44::SIGNATURE_LEN], [0; MlDsa44::PUBLIC_KEY_LEN]);
/// let signature = key.sign(b"report", &mut NoRng, &mut out)?;
/// key.public_key(&mut public)?.verify(b"report", signature)?;
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
pub struct ExpandedKey<'a, P> {
    bytes: &'a [u8],
    /// Empty, or all of Â.
    pub(crate) matrix: &'a [Entry],
    is_hedged: bool,
    set: PhantomData<P>,
}

impl<'a, P: ParameterSet> ExpandedKey<'a, P> {
    /// Checks the length, and the range of the secret vectors.
    ///
    /// For a key from elsewhere, also call [`check_pair`](Self::check_pair) or
    /// [`check_seed`](Self::check_seed): an inconsistent key makes signatures that do not verify.
    pub fn new(bytes: &'a [u8]) -> Result<Self, KeyError> {
        wiping!(CHECK_STACK, {
            FormatError::expect_len(bytes.len(), P::EXPANDED_KEY_LEN)?;
            let (key, mut s, mut is_outside) =
                (Self::trusted(bytes), Poly::ZERO, Mask::from_bit(0));
            for index in 0..P::L + P::K {
                unpack_secret::<P>(key.fields().secrets, index, &mut s);
                is_outside = is_outside | s.reaches(P::ETA + 1);
            }
            // Public: the answer is no for every real key.
            if is_outside.declassify() { Err(KeyError::SecretOutOfRange) } else { Ok(key) }
        })
    }

    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self { bytes, matrix: &[], is_hedged: true, set: PhantomData }
    }

    /// A new key in `out` (algorithm 1). It draws 32 bytes. See [`from_seed`](Self::from_seed).
    pub fn generate<R: TryCryptoRng + ?Sized, const LEN: usize>(
        rng: &mut R,
        out: &'a mut Secret<LEN>,
    ) -> Result<Self, R::Error> {
        wiping!(P::KEY_STACK, {
            let mut seed = Secret::zeroed();
            rng.try_fill_bytes(seed.expose_mut())?;
            Ok(Self::expand(seed.expose(), out))
        })
    }

    /// Expands a seed into `out` (algorithm 6).
    ///
    /// Unless `LEN` is [`EXPANDED_KEY_LEN`](ParameterSet::EXPANDED_KEY_LEN), the program does not
    /// build:
    ///
    /// ```compile_fail,E0080
    /// use pqmote_mldsa::{ExpandedKey, MlDsa65};
    /// ExpandedKey::<MlDsa65>::from_seed(&[0; 32], &mut pqmote_core::Secret::<2560>::zeroed());
    /// ```
    pub fn from_seed<const LEN: usize>(seed: &[u8; SEED_LEN], out: &'a mut Secret<LEN>) -> Self {
        wiping!(P::KEY_STACK, Self::expand(seed, out))
    }

    #[inline(always)]
    fn expand<const LEN: usize>(seed: &[u8; SEED_LEN], out: &'a mut Secret<LEN>) -> Self {
        const { assert!(LEN == P::EXPANDED_KEY_LEN, "`LEN` is not `EXPANDED_KEY_LEN`") };
        keygen::generate::<P>(seed, out.expose_mut(), &mut []);
        Self::trusted(out.expose())
    }

    /// The same key, signing with no randomness: it leaves the generator alone, and a message
    /// always gets the same signature.
    ///
    /// Prefer hedged signing wherever an attacker can measure the chip or make it fail (section 3.4).
    #[must_use = "the key that signs deterministically is the one returned"]
    pub fn deterministic(self) -> Self {
        Self { is_hedged: false, ..self }
    }

    /// The same key, with its matrix sampled once into the first
    /// [`WORKSPACE_LEN`](ParameterSet::WORKSPACE_LEN) bytes of `workspace`, and not again at every
    /// attempt to sign. The signatures are the same. The matrix is public, so nothing needs wiping.
    pub fn with_workspace(self, workspace: &'a mut [u8]) -> Result<Self, KeyError> {
        let needed = P::WORKSPACE_LEN;
        let bytes = workspace.get_mut(..needed).ok_or(KeyError::BufferTooSmall { needed })?;
        let matrix = bytes.as_chunks_mut().0;
        let places = (0..P::K).flat_map(|row| (0..P::L).map(move |column| (row, column)));
        for (place, entry) in places.zip(&mut *matrix) {
            sample::entry(self.fields().rho, place, entry);
        }
        Ok(Self { matrix, ..self })
    }

    /// The encoded key, for storing.
    pub fn expose(&self) -> &'a [u8] {
        self.bytes
    }

    /// The hash of its public key, as the key states it.
    pub fn key_hash(&self) -> KeyHash {
        let mut hash = KeyHash([0; 64]);
        bytes::copy(&mut hash.0, self.fields().key_hash);
        hash
    }

    /// Computes the public key into the start of `out`. It makes the checks of
    /// [`check_pair`](Self::check_pair) on the way.
    pub fn public_key<'o>(&self, out: &'o mut [u8]) -> Result<VerifyingKey<'o, P>, KeyError> {
        let needed = P::PUBLIC_KEY_LEN;
        let out = out.get_mut(..needed).ok_or(KeyError::BufferTooSmall { needed })?;
        wiping!(P::KEY_STACK, keygen::check_pair::<P>(&self.fields(), out))?;
        Ok(VerifyingKey::trusted(out))
    }

    /// Refuses a key whose t0 or `tr` does not follow from its secret vectors. It takes as long as
    /// generating a key.
    pub fn check_pair(&self) -> Result<(), KeyError> {
        wiping!(P::KEY_STACK, keygen::check_pair::<P>(&self.fields(), &mut []))
    }

    /// Refuses a key that is not the expansion of `seed`, for formats that carry both.
    pub fn check_seed(&self, seed: &[u8; SEED_LEN]) -> Result<(), KeyError> {
        wiping!(P::KEY_STACK, {
            // Public: the answer is yes for every real key.
            let is_same = keygen::secrets_come_from::<P>(seed, &self.fields()).declassify();
            if is_same {
                keygen::check_pair::<P>(&self.fields(), &mut [])
            } else {
                Err(KeyError::WrongSeed)
            }
        })
    }

    /// Signs `mu`, which must come from this key's [`key_hash`](Self::key_hash), and returns the
    /// part of `out` that is the signature.
    pub fn sign_mu<'o, R: TryCryptoRng + ?Sized>(
        &self,
        mu: &Mu,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        wiping!(P::SIGN_STACK, self.sign_mu_unwiped(mu, rng, out))
    }

    #[inline(always)]
    pub(crate) fn sign_mu_unwiped<'o, R: TryCryptoRng + ?Sized>(
        &self,
        mu: &Mu,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        let mut randomness = Secret::zeroed();
        self.draw(rng, &mut randomness)?;
        sign::<P>(self.bytes, self.matrix, mu, randomness.expose(), out)
    }

    /// Fills `zeros` with `rnd`.
    pub(crate) fn draw<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        zeros: &mut Secret<32>,
    ) -> Result<(), SignError> {
        if self.is_hedged {
            rng.try_fill_bytes(zeros.expose_mut()).or(Err(SignError::RngFailed))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn fields(&self) -> Fields<&'a [u8]> {
        Fields::of::<P>(self.bytes, |bytes, at| bytes.split_at(at.min(bytes.len())))
    }
}

pqmote_core::opaque_debug!([P: ParameterSet] ExpandedKey<'_, P>);
