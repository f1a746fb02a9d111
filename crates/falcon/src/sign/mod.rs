//! Key generation and signing on a host, by the `fn-dsa` crate in its round-3 mode.

mod basis;
mod stream;

use core::fmt;
use core::marker::PhantomData;

use fn_dsa::{
    DOMAIN_NONE, HASH_ID_ORIGINAL_FALCON, KeyPairGenerator, KeyPairGeneratorStandard,
    SigningKey as _, SigningKeyStandard,
};
use pqmote_core::{Secret, wiping};
use pqmote_sig::{Context, FormatError, KeyPair, Signer, StatelessSigner, TryCryptoRng};

use self::stream::Stream;
use crate::{Falcon1024, Form, ParameterSet, VerifyingKey, codec};

/// The longest message that can be signed: 256 MiB. The signer cannot stream, so the message must
/// be in memory whole. Verifying has no limit. A release may raise this one.
pub const MAX_MESSAGE_LEN: usize = 256 << 20;

/// A header is this plus log n.
const PRIVATE_KEY: u8 = 0x50;

/// The stack beneath an operation's own frame, where `fn-dsa` builds a whole key once more, and
/// moves it twice if it is not optimised.
const STACK: usize = match size_of::<SigningKeyStandard>() {
    key if cfg!(debug_assertions) => 3 * key,
    key => key + (32 << 10),
};

/// A private key, for hosts only: signing takes floating point, and up to 700 KiB of stack.
///
/// It is wiped on drop. It signs through [`Signer`], and needs a buffer of
/// [`ParameterSet::PADDED_SIGNATURE_LEN`] bytes in either form.
pub struct SigningKey<P> {
    private: Secret<{ Falcon1024::PRIVATE_KEY_LEN }>,
    public: [u8; Falcon1024::PUBLIC_KEY_LEN],
    form: Form,
    set: PhantomData<P>,
}

impl<P: ParameterSet> SigningKey<P> {
    /// Makes a key that signs in `form`.
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R, form: Form) -> Result<Self, R::Error> {
        wiping!(STACK, {
            let (mut stream, mut key) = (Stream::draw(rng, &[b"generate"])?, Self::blank(form));
            KeyPairGeneratorStandard::default().keygen(
                P::LOG_N.into(),
                &mut stream,
                &mut key.private.expose_mut()[..P::PRIVATE_KEY_LEN],
                &mut key.public[..P::PUBLIC_KEY_LEN],
            );
            Ok(key)
        })
    }

    /// Loads a key in the encoding of section 3.11.5, to sign in `form`. It is refused unless key
    /// generation could have made it.
    pub fn from_bytes(bytes: &[u8], form: Form) -> Result<Self, FormatError> {
        wiping!(STACK, {
            let body = codec::key_body::<P>(bytes, PRIVATE_KEY, P::PRIVATE_KEY_LEN)?;
            let mut key = Self::blank(form);
            // Borrowed, because each move would take another 100 KB of stack.
            SigningKeyStandard::decode(bytes)
                .as_ref()
                .ok_or(FormatError::InvalidKey)?
                .to_verifying_key(&mut key.public[..P::PUBLIC_KEY_LEN]);
            if !basis::is_trapdoor::<P>(body, codec::public_key::<P>(key.public_key())?) {
                return Err(FormatError::InvalidKey);
            }
            key.private.expose_mut()[..bytes.len()].copy_from_slice(bytes);
            Ok(key)
        })
    }

    fn blank(form: Form) -> Self {
        Self { private: Secret::zeroed(), public: [0; _], form, set: PhantomData }
    }

    /// The encoded private key, for storing. The form is not part of it.
    pub fn expose(&self) -> &[u8] {
        &self.private.expose()[..P::PRIVATE_KEY_LEN]
    }

    /// The encoded public key.
    pub fn public_key(&self) -> &[u8] {
        &self.public[..P::PUBLIC_KEY_LEN]
    }
}

/// Its keys sign and verify in [`Form::Padded`].
impl<P: ParameterSet> KeyPair for SigningKey<P> {
    const PUBLIC_KEY_LEN: usize = P::PUBLIC_KEY_LEN;

    type VerifyingKey<'k> = VerifyingKey<'k, P>;
    type LoadError = FormatError;

    #[inline(always)]
    fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::generate(rng, Form::Padded)
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::from_bytes(bytes, Form::Padded)
    }

    #[inline(always)]
    fn expose(&self) -> impl AsRef<[u8]> {
        self.expose()
    }

    fn public_key(&self) -> impl AsRef<[u8]> {
        self.public_key()
    }

    fn verifying_key(bytes: &[u8]) -> Result<VerifyingKey<'_, P>, FormatError> {
        VerifyingKey::new(bytes, Form::Padded)
    }
}

impl<P: ParameterSet> Signer for SigningKey<P> {
    type Error = SignError;

    fn max_signature_len(&self) -> usize {
        P::PADDED_SIGNATURE_LEN
    }

    fn sign_with_context<'o, R: TryCryptoRng + ?Sized>(
        &mut self,
        message: &[u8],
        context: Context<'_>,
        rng: &mut R,
        out: &'o mut [u8],
    ) -> Result<&'o [u8], SignError> {
        context.require_empty(SignError::ContextUnsupported)?;
        if message.len() > MAX_MESSAGE_LEN {
            return Err(SignError::MessageTooLong);
        }
        let needed = P::PADDED_SIGNATURE_LEN;
        let out = out.get_mut(..needed).ok_or(SignError::BufferTooSmall { needed })?;
        wiping!(STACK, {
            // Bound to the key and the message, so that a generator that repeats itself can only
            // repeat a whole signature. Sharing less than that between two would leak the key.
            let mut stream = Stream::draw(rng, &[b"sign", self.expose(), message])
                .or(Err(SignError::RngFailed))?;
            let mut key = SigningKeyStandard::decode(self.expose());
            let key = key.as_mut().ok_or(SignError::Fault)?;
            key.sign(&mut stream, &DOMAIN_NONE, &HASH_ID_ORIGINAL_FALCON, message, out);
            Ok(())
        })?;

        // The last coefficient ends in a set bit, so every zero byte at the end is padding.
        let padding = match self.form {
            Form::Padded => 0,
            Form::Compressed => out.iter().rev().take_while(|byte| **byte == 0).count(),
        };
        Ok(&out[..needed - padding])
    }
}

impl<P: ParameterSet> StatelessSigner for SigningKey<P> {}

impl<P> fmt::Debug for SigningKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("form", &self.form).finish_non_exhaustive()
    }
}

/// Why nothing was signed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SignError {
    /// Sign again with a buffer of `needed` bytes.
    BufferTooSmall {
        /// The length of a padded signature.
        needed: usize,
    },
    /// Falcon has no context string, and one was given.
    ContextUnsupported,
    /// The message has more than [`MAX_MESSAGE_LEN`] bytes.
    MessageTooLong,
    /// The random number generator failed.
    RngFailed,
    /// The key has changed in memory since it was checked.
    Fault,
}

impl fmt::Display for SignError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { needed } => write!(f, "signing needs {needed} bytes of buffer"),
            Self::ContextUnsupported => f.write_str("Falcon takes no context string"),
            Self::MessageTooLong => {
                write!(f, "Falcon signs messages of at most {} MiB", MAX_MESSAGE_LEN >> 20)
            }
            Self::RngFailed => f.write_str("the random number generator failed"),
            Self::Fault => f.write_str("the private key has changed in memory"),
        }
    }
}

impl core::error::Error for SignError {}
