//! The one table of the command's schemes.

use std::marker::PhantomData;
use std::ops::Deref;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pkcs8::ObjectIdentifier;
#[cfg(feature = "research")]
use pqmote::braid::walnut::{Nist128, Nist256, SingleBraid};
use pqmote::falcon::{Falcon512, Falcon1024};
use pqmote::mldsa::{MlDsa44, MlDsa65, MlDsa87};
use pqmote::sig::Context;
use pqmote::slhdsa;
use pqmote::suit::numbers::cose;

use super::kem::{KEMS, Kem};
use super::stateless::falcon::Falcon;
use super::stateless::mldsa::MlDsa;
use super::stateless::slhdsa::SlhDsa;
#[cfg(feature = "research")]
use super::stateless::walnut::Walnut;
use super::stateless::{Operations, Secret, classical, ecdsa};

/// A scheme whose private key never changes.
pub struct Scheme {
    /// What `--alg` calls it.
    pub name: &'static str,
    /// The number under which it signs an envelope, if it may.
    cose: Option<i32>,
    pub container: Container,
    operations: &'static dyn Operations,
}

/// How a scheme's keys are stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    /// PKCS #8 and SubjectPublicKeyInfo, with this algorithm and curve.
    Standard(ObjectIdentifier, Option<ObjectIdentifier>),
    /// No standard has one: our key file with this scheme byte, and a raw public key.
    Own(u8),
}

const fn standard(oid: &str) -> Container {
    Container::Standard(ObjectIdentifier::new_unwrap(oid), None)
}

const fn row(
    name: &'static str,
    cose: Option<i32>,
    container: Container,
    operations: &'static dyn Operations,
) -> Scheme {
    Scheme { name, cose, container, operations }
}

/// Where two schemes' signatures have one form, the one that asks more of it comes first.
#[rustfmt::skip]
pub const SCHEMES: &[Scheme] = &[
    row("ml-dsa-44", Some(cose::ML_DSA_44), standard("2.16.840.1.101.3.4.3.17"), &MlDsa::<MlDsa44>(PhantomData)),
    row("ml-dsa-65", Some(cose::ML_DSA_65), standard("2.16.840.1.101.3.4.3.18"), &MlDsa::<MlDsa65>(PhantomData)),
    row("ml-dsa-87", Some(cose::ML_DSA_87), standard("2.16.840.1.101.3.4.3.19"), &MlDsa::<MlDsa87>(PhantomData)),
    row("slh-dsa-sha2-128s", Some(cose::SLH_DSA_SHA2_128S), standard("2.16.840.1.101.3.4.3.20"), &SlhDsa::<slhdsa::Sha2_128s>(PhantomData)),
    row("slh-dsa-sha2-128f", None, standard("2.16.840.1.101.3.4.3.21"), &SlhDsa::<slhdsa::Sha2_128f>(PhantomData)),
    row("slh-dsa-sha2-192s", None, standard("2.16.840.1.101.3.4.3.22"), &SlhDsa::<slhdsa::Sha2_192s>(PhantomData)),
    row("slh-dsa-sha2-192f", None, standard("2.16.840.1.101.3.4.3.23"), &SlhDsa::<slhdsa::Sha2_192f>(PhantomData)),
    row("slh-dsa-sha2-256s", None, standard("2.16.840.1.101.3.4.3.24"), &SlhDsa::<slhdsa::Sha2_256s>(PhantomData)),
    row("slh-dsa-sha2-256f", None, standard("2.16.840.1.101.3.4.3.25"), &SlhDsa::<slhdsa::Sha2_256f>(PhantomData)),
    row("slh-dsa-shake-128s", None, standard("2.16.840.1.101.3.4.3.26"), &SlhDsa::<slhdsa::Shake128s>(PhantomData)),
    row("slh-dsa-shake-128f", None, standard("2.16.840.1.101.3.4.3.27"), &SlhDsa::<slhdsa::Shake128f>(PhantomData)),
    row("slh-dsa-shake-192s", None, standard("2.16.840.1.101.3.4.3.28"), &SlhDsa::<slhdsa::Shake192s>(PhantomData)),
    row("slh-dsa-shake-192f", None, standard("2.16.840.1.101.3.4.3.29"), &SlhDsa::<slhdsa::Shake192f>(PhantomData)),
    row("slh-dsa-shake-256s", None, standard("2.16.840.1.101.3.4.3.30"), &SlhDsa::<slhdsa::Shake256s>(PhantomData)),
    row("slh-dsa-shake-256f", None, standard("2.16.840.1.101.3.4.3.31"), &SlhDsa::<slhdsa::Shake256f>(PhantomData)),
    row("falcon-512", Some(cose::FALCON_512), Container::Own(2), &Falcon::<Falcon512>(PhantomData)),
    row("falcon-1024", Some(cose::FALCON_1024), Container::Own(3), &Falcon::<Falcon1024>(PhantomData)),
    row("ed25519", Some(cose::ED25519), standard("1.3.101.112"), &classical::Ed25519),
    P256,
    #[cfg(feature = "research")]
    row("walnut-single-braid", None, Container::Own(4), &Walnut::<SingleBraid>(PhantomData)),
    #[cfg(feature = "research")]
    row("walnut-nist1-128", None, Container::Own(5), &Walnut::<Nist128>(PhantomData)),
    #[cfg(feature = "research")]
    row("walnut-nist1-256", None, Container::Own(6), &Walnut::<Nist256>(PhantomData)),
];

/// It has a name here, since its keys and signatures have DER forms of their own.
pub const P256: Scheme = {
    let ec_public_key = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");
    let container = Container::Standard(ec_public_key, Some(ecdsa::SECP256R1));
    row("p256", Some(cose::ESP256), container, &classical::P256)
};

impl Scheme {
    pub fn stored_as(container: Container) -> Option<&'static Self> {
        SCHEMES.iter().find(|scheme| scheme.container == container)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        SCHEMES.iter().find(|scheme| scheme.name == name)
    }

    pub fn with_key_len(len: usize) -> Option<&'static Self> {
        SCHEMES
            .iter()
            .find(|scheme| scheme.is_known_by_length() && scheme.public_key_lens().contains(&len))
    }
}

impl Deref for Scheme {
    type Target = dyn Operations;

    fn deref(&self) -> &Self::Target {
        self.operations
    }
}

impl PartialEq for Scheme {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A row of the table, or LMS, whose key has a state.
#[derive(Clone, Copy, PartialEq)]
pub enum Algorithm {
    Lms,
    Stateless(&'static Scheme),
}

impl Algorithm {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Lms].into_iter().chain(SCHEMES.iter().map(Self::Stateless))
    }

    pub fn parser() -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(Self::all().map(Self::name))
            .try_map(|name| Self::all().find(|known| known.name() == name).ok_or("unknown"))
    }

    /// The one that a device verifies under this number, which may be an older one than ours.
    pub fn of_cose(number: i32) -> Option<Self> {
        let wanted = pqmote::suit::Algorithm::from_cose(number)?;
        Self::all()
            .find(|it| it.cose().and_then(pqmote::suit::Algorithm::from_cose) == Some(wanted))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Lms => "lms",
            Self::Stateless(scheme) => scheme.name,
        }
    }

    pub fn cose(self) -> Option<i32> {
        match self {
            Self::Lms => Some(cose::HSS_LMS),
            Self::Stateless(scheme) => scheme.cose,
        }
    }

    /// `bytes` as a context string, which must be empty where the standard has none.
    pub fn context(self, bytes: &[u8]) -> Result<Context<'_>> {
        let has_one = matches!(self, Self::Stateless(scheme) if scheme.has_context());
        ensure!(has_one || bytes.is_empty(), "{} takes no context string", self.name());
        Ok(Context::new(bytes)?)
    }
}

/// What a new key is for.
#[derive(Clone, Copy)]
pub enum Purpose {
    Signing(Algorithm),
    Decrypting(&'static Kem),
}

impl Purpose {
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        let all = || {
            let signing = Algorithm::all().map(|it| (it.name(), Self::Signing(it)));
            signing.chain(KEMS.iter().map(|kem| (kem.name, Self::Decrypting(kem))))
        };
        PossibleValuesParser::new(all().map(|it| it.0))
            .try_map(move |name| all().find(|it| it.0 == name).map(|it| it.1).ok_or("unknown"))
    }
}

/// A private key that has been checked.
pub struct StatelessKey {
    pub scheme: &'static Scheme,
    pub secret: Secret,
    pub public: Vec<u8>,
}

impl StatelessKey {
    pub fn new(scheme: &'static Scheme, secret: Secret) -> Result<Self> {
        let secret = scheme.standard_secret(secret)?;
        Ok(Self { scheme, public: scheme.public_key(&secret)?, secret })
    }
}
