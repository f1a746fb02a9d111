//! The ML-KEM keys that updates are encrypted to, with the private keys of RFC 9935, section 6.

use anyhow::{Context, Result, bail};
use pkcs8::ObjectIdentifier;
use pkcs8::der::Decode;
use pkcs8::der::asn1::OctetStringRef;
use pqmote::mlkem::{
    EncapsulationKey, ExpandedKey, MlKem768, MlKem1024, ParameterSet, SEED_LEN, SeedKey,
};
use pqmote::suit::DecryptionKey;
use pqmote::suit::numbers::cose;
use zeroize::Zeroizing;

type Seed = [u8; SEED_LEN];

/// From a seed, which an expanded key must then match.
type Derive = fn(&Seed, Option<&[u8]>) -> Result<Vec<u8>>;

/// `[0] IMPLICIT OCTET STRING (SIZE (64))`.
const SEED_HEADER: [u8; 2] = [0x80, SEED_LEN as u8];

pub struct Kem {
    /// What `--alg` calls it.
    pub name: &'static str,
    pub oid: ObjectIdentifier,
    pub cose: i32,
    pub public_key_len: usize,
    check_public_key: fn(&[u8]) -> Result<()>,
    public_key: Derive,
    on_a_device: fn(&Seed) -> DecryptionKey<'_>,
}

const fn row<P: ParameterSet>(
    name: &'static str,
    oid: &str,
    cose: i32,
    on_a_device: fn(&Seed) -> DecryptionKey<'_>,
) -> Kem {
    Kem {
        name,
        oid: ObjectIdentifier::new_unwrap(oid),
        cose,
        public_key_len: P::ENCAPSULATION_KEY_LEN,
        check_public_key: |raw| Ok(EncapsulationKey::<P>::new(raw).map(drop)?),
        public_key: |seed, expanded| {
            expanded.map(|bytes| ExpandedKey::<P>::new(bytes)?.check_seed(seed)).transpose()?;
            Ok(SeedKey::<P>::from_seed(seed).public_key().as_bytes().into())
        },
        on_a_device,
    }
}

pub const KEMS: &[Kem] = &[
    row::<MlKem768>("ml-kem-768", "2.16.840.1.101.3.4.4.2", cose::ML_KEM_768_A256_KW, |seed| {
        DecryptionKey::ml_kem_768(seed)
    }),
    row::<MlKem1024>("ml-kem-1024", "2.16.840.1.101.3.4.4.3", cose::ML_KEM_1024_A256_KW, |seed| {
        DecryptionKey::ml_kem_1024(seed)
    }),
];

/// A public key that has been checked.
#[derive(Clone)]
pub struct Recipient {
    pub kem: &'static Kem,
    pub raw: Vec<u8>,
}

impl Recipient {
    pub fn new(kem: &'static Kem, raw: &[u8]) -> Result<Self> {
        (kem.check_public_key)(raw)
            .with_context(|| format!("it is no sound key of {}", kem.name))?;
        Ok(Self { kem, raw: raw.into() })
    }

    /// By which an envelope names it.
    pub fn id(&self) -> String {
        hex::encode(pqmote::suit::encryption::key_id(&self.raw))
    }
}

pub struct KemKey {
    pub seed: Zeroizing<Seed>,
    pub public: Recipient,
}

impl KemKey {
    pub fn generate(kem: &'static Kem) -> Result<Self> {
        let mut seed = Zeroizing::new([0; SEED_LEN]);
        getrandom::fill(&mut *seed)?;
        Self::new(kem, &*seed, None)
    }

    fn new(kem: &'static Kem, seed: &[u8], expanded: Option<&[u8]>) -> Result<Self> {
        let seed = Zeroizing::new(seed.try_into().context("its seed is not 64 bytes")?);
        Ok(Self { public: Recipient { kem, raw: (kem.public_key)(&seed, expanded)? }, seed })
    }

    /// From what PKCS #8 holds: a seed, alone or with its expanded key.
    pub fn decode(kem: &'static Kem, secret: &[u8]) -> Result<Self> {
        match Vec::<&OctetStringRef>::from_der(secret).as_deref() {
            // Before the RFC, tools stored a bare seed.
            _ if secret.len() == SEED_LEN => Self::new(kem, secret, None),
            _ if let Some(seed) = secret.strip_prefix(&SEED_HEADER) => Self::new(kem, seed, None),
            Ok([seed, expanded]) => Self::new(kem, seed.as_bytes(), Some(expanded.as_bytes())),
            _ => bail!("it does not hold the key's seed, which is what a device keeps"),
        }
    }

    pub fn encode(&self) -> Zeroizing<Vec<u8>> {
        [&SEED_HEADER[..], &*self.seed].concat().into()
    }

    pub fn on_a_device(&self) -> DecryptionKey<'_> {
        (self.public.kem.on_a_device)(&self.seed)
    }
}
