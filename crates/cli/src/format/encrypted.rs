//! Version 2 of our key file: version 1 under a passphrase. `docs/formats.md` draws the layout.

use anyhow::{Context, Result, anyhow, bail, ensure};
use argon2::{Algorithm, Argon2, Params, Version};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use zeroize::Zeroizing;

use crate::passphrase::{self, Passphrase};
use crate::storage::record::{Format, RecordError};

const FORMAT: Format = Format { magic: b"pqmote-key\0", version: 2 };

/// Argon2id in its version 0x13, with XChaCha20-Poly1305.
const SUITE: u8 = 0x13;

/// KiB of memory, passes and lanes: the second choice of RFC 9106, section 4.
const COST: [u32; 3] = [64 << 10, 3, 4];
const MAX_MEMORY: u32 = 1 << 20;
/// In KiB times passes. It takes several seconds.
const MAX_WORK: u64 = 1 << 22;
const MAX_LANES: u32 = 64;

const SALT_LEN: usize = 16;
const HEADER_LEN: usize = 1 + 12 + SALT_LEN;
const NONCE_LEN: usize = 24;

/// How a key file is to be written again. It keeps the derived key, so that signing derives once.
#[derive(Clone)]
pub struct Protection(Option<Box<Derived>>);

#[derive(Clone)]
struct Derived {
    header: [u8; HEADER_LEN],
    key: Zeroizing<[u8; 32]>,
}

pub fn is_encrypted(file: &[u8]) -> bool {
    file.strip_prefix(FORMAT.magic)
        .is_some_and(|rest| rest.starts_with(&FORMAT.version.to_be_bytes()))
}

impl Protection {
    pub const NONE: Self = Self(None);

    pub fn new(passphrase: &[u8]) -> Result<Self> {
        let header =
            [&[SUITE][..], COST.map(u32::to_be_bytes).as_flattened(), &random::<SALT_LEN>()?]
                .concat();
        Derived::new(header[..].try_into()?, passphrase).map(|derived| Self(Some(derived)))
    }

    /// A new passphrase from the user, if `is_wanted`.
    pub fn chosen(is_wanted: bool) -> Result<Self> {
        if is_wanted { Self::new(&passphrase::new(passphrase::VARIABLE)?) } else { Ok(Self::NONE) }
    }

    /// What is encrypted stays so.
    pub fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.is_some()
    }

    /// The file for `plain`, which is a key file of version 1.
    pub fn apply(&self, plain: Zeroizing<Vec<u8>>) -> Result<Zeroizing<Vec<u8>>> {
        let Some(derived) = &self.0 else { return Ok(plain) };
        let nonce = random::<NONCE_LEN>()?;
        let sealed =
            derived.cipher().encrypt(&nonce.into(), Payload { msg: &plain, aad: &derived.header });
        Ok(FORMAT.seal(&[&derived.header, &nonce, &sealed.ok().context("the key is too long")?]))
    }
}

/// An encrypted file whose checksum is right.
pub struct Sealed<'f> {
    header: [u8; HEADER_LEN],
    nonce: [u8; NONCE_LEN],
    ciphertext: &'f [u8],
}

impl<'f> Sealed<'f> {
    pub fn parse(file: &'f [u8]) -> Result<Self, RecordError> {
        let (_, mut fields) = FORMAT.open(file)?;
        if fields.rest().first() != Some(&SUITE) {
            return Err(RecordError::Newer);
        }
        Ok(Self { header: fields.array()?, nonce: fields.array()?, ciphertext: fields.rest() })
    }

    /// Asks for the passphrase, unless `known` is this file's protection.
    pub fn open(
        &self,
        known: &Protection,
        ask: &dyn Fn() -> Result<Passphrase>,
    ) -> Result<(Zeroizing<Vec<u8>>, Protection)> {
        cost(&self.header)?;
        let (derived, tried) = match known.0.as_ref().filter(|it| it.header == self.header) {
            Some(derived) => (derived.clone(), Passphrase::new(b"known".into())),
            None => ask().and_then(|tried| Ok((Derived::new(self.header, &tried)?, tried)))?,
        };
        let plain = derived
            .cipher()
            .decrypt(&self.nonce.into(), Payload { msg: self.ciphertext, aad: &self.header });
        Ok((plain.map_err(|_| passphrase::is_wrong(&tried))?.into(), Protection(Some(derived))))
    }
}

fn cost(header: &[u8; HEADER_LEN]) -> Result<Params> {
    let [memory, passes, lanes] =
        [0, 1, 2].map(|at| u32::from_be_bytes(header[1..].as_chunks().0[at]));
    ensure!(
        memory <= MAX_MEMORY
            && u64::from(memory) * u64::from(passes) <= MAX_WORK
            && lanes <= MAX_LANES,
        "its key derivation costs too much: {passes} passes over {memory} KiB, in {lanes} lanes"
    );
    Params::new(memory, passes, lanes, None)
        .or_else(|cause| bail!("its key derivation is invalid: {cause}"))
}

impl Derived {
    fn new(header: [u8; HEADER_LEN], passphrase: &[u8]) -> Result<Box<Self>> {
        let mut derived = Box::new(Self { header, key: Zeroizing::default() });
        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, cost(&header)?);
        let done = argon2.hash_password_into(
            passphrase,
            &header[HEADER_LEN - SALT_LEN..],
            &mut *derived.key,
        );
        done.map(|()| derived)
            .map_err(|cause| anyhow!("cannot derive a key from the passphrase: {cause}"))
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new((&*self.key).into())
    }
}

pub(super) fn random<const LEN: usize>() -> Result<[u8; LEN]> {
    let mut bytes = [0; LEN];
    getrandom::fill(&mut bytes).context("the system gave no random numbers").map(|()| bytes)
}
