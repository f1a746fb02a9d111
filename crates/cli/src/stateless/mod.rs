//! The schemes whose private key never changes, behind one interface for the commands.

mod classical;
mod falcon;
mod mldsa;
#[cfg(feature = "research")]
mod walnut;

use std::marker::PhantomData;

use anyhow::{Result, bail};
use getrandom::SysRng;
use pkcs8::ObjectIdentifier;
#[cfg(feature = "research")]
use pqmote::braid::walnut::{Nist128, Nist256, SingleBraid};
use pqmote::falcon::{Falcon512, Falcon1024};
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87};
use pqmote::prelude::*;
use pqmote::sig::{Context, FormatError, Signer, StreamingSigner, VerifyError};
use zeroize::Zeroizing;

pub use self::classical::P256;
#[cfg(feature = "research")]
use self::walnut::Walnut;
use self::{falcon::Falcon, mldsa::MlDsa};
use crate::input::Message;
use crate::report;

pub const SCHEMES: &[&dyn Scheme] = &[
    &MlDsa::<MlDsa44> { name: "ml-dsa-44", last_arc: 17, set: PhantomData },
    &MlDsa::<MlDsa65> { name: "ml-dsa-65", last_arc: 18, set: PhantomData },
    &MlDsa::<MlDsa87> { name: "ml-dsa-87", last_arc: 19, set: PhantomData },
    &Falcon::<Falcon512> { name: "falcon-512", tag: 2, set: PhantomData },
    &Falcon::<Falcon1024> { name: "falcon-1024", tag: 3, set: PhantomData },
    &classical::Ed25519,
    &P256,
    #[cfg(feature = "research")]
    &Walnut::<SingleBraid> { name: "walnut-single-braid", tag: 4, version: PhantomData },
    #[cfg(feature = "research")]
    &Walnut::<Nist128> { name: "walnut-nist1-128", tag: 5, version: PhantomData },
    #[cfg(feature = "research")]
    &Walnut::<Nist256> { name: "walnut-nist1-256", tag: 6, version: PhantomData },
];

pub const NOT_PREPARABLE: &str = "only an ML-DSA key has a prepared form";

/// A private key as its [`Container`] holds it.
pub type Secret = Zeroizing<Vec<u8>>;
pub type Verdict = Result<(), VerifyError>;

/// How a scheme's keys are stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    /// PKCS #8 and SubjectPublicKeyInfo, with this algorithm and curve.
    Standard(ObjectIdentifier, Option<ObjectIdentifier>),
    /// No standard has one: our key file with this scheme byte, and a raw public key.
    Own(u8),
}

pub trait Scheme: Sync {
    /// What `--alg` calls it.
    fn name(&self) -> &'static str;

    fn container(&self) -> Container;

    /// The most bytes in a signature that the command makes.
    fn signature_len(&self) -> usize;

    /// Whether the bytes have the form of a signature.
    fn fits_signature(&self, raw: &[u8]) -> bool;

    /// The sizes that a raw public key can have.
    fn public_key_lens(&self) -> &[usize];

    fn check_public_key(&self, raw: &[u8]) -> Result<(), FormatError>;

    fn generate(&self) -> Result<Secret>;

    /// Checks `secret`, and computes its public key.
    fn public_key(&self, secret: &[u8]) -> Result<Vec<u8>>;

    fn sign(&self, secret: &[u8], message: &mut Message, context: Context<'_>) -> Result<Vec<u8>>;

    /// The verdict, unless the message cannot be read.
    fn verify(
        &self,
        key: &[u8],
        message: &mut Message,
        signature: &[u8],
        context: Context<'_>,
    ) -> Result<Verdict>;

    /// The form of a checked key that `keygen` writes, for a scheme that has several.
    fn canonical_public_key(&self, raw: &[u8]) -> Vec<u8> {
        raw.into()
    }

    fn has_context(&self) -> bool {
        false
    }

    /// The limit on a message, for a signer that needs it in memory.
    fn longest_message(&self) -> Option<usize> {
        None
    }

    fn prepare(&self, _key: &[u8]) -> Result<Vec<u8>> {
        bail!(NOT_PREPARABLE)
    }

    /// What every use must say.
    fn warning(&self) -> Option<&'static str> {
        None
    }
}

impl dyn Scheme {
    pub fn stored_as(container: Container) -> Option<&'static Self> {
        SCHEMES.iter().copied().find(|scheme| scheme.container() == container)
    }

    pub fn with_key_len(len: usize) -> Option<&'static Self> {
        SCHEMES.iter().copied().find(|scheme| scheme.public_key_lens().contains(&len))
    }

    pub fn warn_if_broken(&self) {
        self.warning().into_iter().for_each(report::warn);
    }
}

impl PartialEq for dyn Scheme {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

/// A private key that has been checked.
pub struct Key {
    pub scheme: &'static dyn Scheme,
    pub secret: Secret,
    pub public: Vec<u8>,
}

impl Key {
    pub fn new(scheme: &'static dyn Scheme, secret: Secret) -> Result<Self> {
        Ok(Self { scheme, public: scheme.public_key(&secret)?, secret })
    }
}

fn sign_streaming<S>(mut key: S, message: &mut Message, context: Context<'_>) -> Result<Vec<u8>>
where
    S: StreamingSigner<Error: Send + Sync + 'static>,
{
    let mut out = vec![0; key.max_signature_len()];
    let mut signing = key.begin_with_context(context, &mut SysRng)?;
    message.stream(|chunk| signing.update(chunk))?;
    Ok(signing.finish(&mut out)?.into())
}

/// As much as Falcon's signer takes.
const LONGEST_IN_MEMORY: usize = pqmote::falcon::MAX_MESSAGE_LEN;

fn sign_in_memory<S>(mut key: S, message: &mut Message, context: Context<'_>) -> Result<Vec<u8>>
where
    S: Signer<Error: Send + Sync + 'static>,
{
    let (whole, mut out) = (message.read_all(LONGEST_IN_MEMORY)?, vec![0; key.max_signature_len()]);
    Ok(key.sign_with_context(&whole, context, &mut SysRng, &mut out)?.into())
}
