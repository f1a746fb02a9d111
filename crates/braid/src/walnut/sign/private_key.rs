//! Private keys: drawing them, and their bytes.

use core::{array, fmt};

use pqmote_core::Secret;
use pqmote_sig::{FormatError, KeyPair, TryCryptoRng};
use zeroize::Zeroizing;

use super::dice::Dice;
use super::public_key::PublicKey;
use crate::emul::TValues;
use crate::field::Field;
use crate::group::{Overflow, Word};
use crate::walnut::key_layout::{Layout, read_bits, write_bits};
use crate::walnut::version::Parameters;
use crate::walnut::{Nist256, PackedWord, ParameterSet, Permutation, STRANDS, VerifyingKey};

/// The shortest single-braid secret in the 2016 paper's experiment.
const FEWEST_SINGLE_BRAID_LETTERS: usize = 64;

type SecretWord = Zeroizing<Word<STRANDS, { Nist256::SECRET_LETTERS }>>;

/// The T-values and the secret braids. It is wiped on drop, and never printed.
///
/// Its bytes are the packed T-values, as in the public key, and then each braid as a
/// [`PackedWord`](crate::group::PackedWord). They do not name the version.
pub struct PrivateKey<V: ParameterSet> {
    bytes: Secret<{ Nist256::MAX_PRIVATE_KEY_LEN }>,
    len: usize,
    t: TValues<V::Field, STRANDS>,
    /// The labels `a` and `b`, whose T-values are 1.
    pub(super) ones: [usize; 2],
}

impl<V: ParameterSet> PrivateKey<V> {
    /// Eight T-values take as many bytes as one takes bits.
    const T_LEN: usize = V::Field::BITS;

    /// Draws a key under which every bit of a digest counts. It takes 32 bytes from `rng`.
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut dice = Dice::new(rng)?;
        // About one draw in 10,000 has a permutation that is not allowed.
        loop {
            let mut bytes = Secret::<{ Nist256::MAX_PRIVATE_KEY_LEN }>::zeroed();
            if let Ok(len) = Self::draw(&mut dice, bytes.expose_mut())
                && let Ok(key) = Self::from_bytes(&bytes.expose()[..len])
            {
                return Ok(key);
            }
        }
    }

    fn draw(dice: &mut Dice, out: &mut [u8]) -> Result<usize, Overflow> {
        let ones = if V::HAS_TWO_SECRETS { [0, 1] } else { dice.pair(1, STRANDS - 2) };
        let value = |dice: &mut Dice| dice.between(2, (1 << V::Field::BITS) - 1) as u8;
        let mut t = array::from_fn(|label| if ones.contains(&label) { 1 } else { value(dice) });

        let mut len = Self::T_LEN;
        for _ in 0..=usize::from(V::HAS_TWO_SECRETS) {
            len += PackedWord::encode(&Self::draw_braid(dice)?, &mut out[len..])?.len();
        }
        // At most 12 values are bad, and the last label is never one of `ones`.
        while Self::confuses_nibbles(t) {
            t[STRANDS - 1] = value(dice);
        }
        write_bits(out, 0, V::Field::BITS, t);
        Ok(len)
    }

    /// A nibble of the digest picks `g(i, 8)` for an odd `i`, to a power from 1 to 4. That matrix has
    /// the eigenvalue `T[i - 1] T[7]`, and two of the powers are equal if its order is below 4.
    fn confuses_nibbles(t: [u8; STRANDS]) -> bool {
        let t = t.map(|bits| V::Field::new(bits).unwrap_or(V::Field::ZERO));
        let mut eigenvalues = t.iter().step_by(2).map(|&value| value * t[STRANDS - 1]);
        // No element has order 2, and order 1 divides 3.
        eigenvalues.any(|x| x * x * x == V::Field::ONE)
    }

    fn draw_braid(dice: &mut Dice) -> Result<SecretWord, Overflow> {
        let mut word = SecretWord::default();
        if V::HAS_TWO_SECRETS {
            word.append_reduced((0..V::SECRET_LETTERS).map(|_| dice.letter()))?;
        } else {
            let len = dice.between(FEWEST_SINGLE_BRAID_LETTERS, V::SECRET_LETTERS);
            while word.len() < len {
                word.append_reduced([dice.letter()])?;
            }
        }
        Ok(word)
    }

    /// Checks and copies what [`expose`](Self::expose) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, KeyError> {
        let (t, braids) = bytes.split_at_checked(Self::T_LEN).ok_or(FormatError::Truncated)?;
        Self::from_parts(t, braids)
    }

    /// Joins the secret braids, which are the whole of a NIST secret key, with the T-values of
    /// `public`, and checks that they give that key.
    pub fn from_braids(braids: &[u8], public: &VerifyingKey<'_, V>) -> Result<Self, KeyError> {
        let t = &public.as_bytes()[Layout::of::<V>().t_values / 8..][..Self::T_LEN];
        let key = Self::from_parts(t, braids)?;
        if key.public_key().as_bytes() != public.as_bytes() {
            return Err(KeyError::OtherPublicKey);
        }
        Ok(key)
    }

    fn from_parts(packed_t: &[u8], braids: &[u8]) -> Result<Self, KeyError> {
        let bits = V::Field::BITS;
        let t = array::from_fn(|label| {
            V::Field::new(read_bits(packed_t, label * bits, bits)).unwrap_or(V::Field::ZERO)
        });
        let t = TValues::new(t).ok_or(FormatError::ZeroTValue)?;
        let allowed = if V::HAS_TWO_SECRETS { 0..=1 } else { 1..=STRANDS - 2 };
        let mut ones = allowed.filter(|label| t.values()[*label] == V::Field::ONE);
        let (Some(a), Some(b)) = (ones.next(), ones.next()) else {
            return Err(KeyError::NoCloakingPair);
        };

        let [p1, p2] = Self::parse_braids(braids)?.map(|braid| Permutation::of(braid.letters()));
        if [p1, p2].contains(&Permutation::IDENTITY) || V::HAS_TWO_SECRETS && p1 == p2 {
            return Err(KeyError::WeakPermutation);
        }

        let len = Self::T_LEN + braids.len();
        let mut key = Self { bytes: Secret::zeroed(), len, t, ones: [a, b] };
        key.bytes.expose_mut()[..Self::T_LEN].copy_from_slice(packed_t);
        key.bytes.expose_mut()[Self::T_LEN..len].copy_from_slice(braids);
        Ok(key)
    }

    fn parse_braids(bytes: &[u8]) -> Result<[PackedWord<'_>; 2], FormatError> {
        if V::HAS_TWO_SECRETS {
            let (first, rest) = PackedWord::split(bytes, V::SECRET_LETTERS)?;
            Ok([first, PackedWord::parse(rest, V::SECRET_LETTERS)?])
        } else {
            Ok([PackedWord::parse(bytes, V::SECRET_LETTERS)?; 2])
        }
    }

    /// Its encoding, of at most [`MAX_PRIVATE_KEY_LEN`](ParameterSet::MAX_PRIVATE_KEY_LEN) bytes. Keep
    /// it secret.
    pub fn expose(&self) -> &[u8] {
        &self.bytes.expose()[..self.len]
    }

    /// The secret braids `s1` and `s2`, which are the same in the single-braid version.
    pub fn expose_braids(&self) -> [PackedWord<'_>; 2] {
        // They parsed when the key was made.
        Self::parse_braids(&self.expose()[Self::T_LEN..]).unwrap_or_default()
    }

    /// Computes the public key.
    pub fn public_key(&self) -> PublicKey<V> {
        PublicKey::of(&self.t, self.expose_braids())
    }
}

/// To sign, join the key with a workspace in a [`SigningKey`](super::SigningKey).
impl<V: ParameterSet> KeyPair for PrivateKey<V> {
    const PUBLIC_KEY_LEN: usize = V::PUBLIC_KEY_LEN;

    type VerifyingKey<'k> = VerifyingKey<'k, V>;
    type LoadError = KeyError;

    #[inline(always)]
    fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::generate(rng)
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Result<Self, KeyError> {
        Self::from_bytes(bytes)
    }

    #[inline(always)]
    fn expose(&self) -> impl AsRef<[u8]> {
        self.expose()
    }

    fn public_key(&self) -> impl AsRef<[u8]> {
        self.public_key()
    }

    fn verifying_key(bytes: &[u8]) -> Result<VerifyingKey<'_, V>, FormatError> {
        VerifyingKey::new(bytes)
    }
}

pqmote_core::opaque_debug!([V: ParameterSet] PrivateKey<V>);

/// Why bytes are not a private key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeyError {
    /// They do not parse.
    Malformed(FormatError),
    /// Cloaks need two T-values of 1: those of labels 0 and 1, or in the single-braid version any
    /// two of labels 1 to 6.
    NoCloakingPair,
    /// A secret braid permutes no strands, or both permute them alike.
    WeakPermutation,
    /// The braids do not give the public key that came with them.
    OtherPublicKey,
}

impl From<FormatError> for KeyError {
    fn from(cause: FormatError) -> Self {
        Self::Malformed(cause)
    }
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(cause) => write!(f, "malformed private key: {cause}"),
            Self::NoCloakingPair => {
                f.write_str("the key lacks the two T-values of 1 that cloaks need")
            }
            Self::WeakPermutation => {
                f.write_str("a secret braid has a trivial or repeated permutation")
            }
            Self::OtherPublicKey => f.write_str("the secret braids belong to another public key"),
        }
    }
}

impl core::error::Error for KeyError {}
