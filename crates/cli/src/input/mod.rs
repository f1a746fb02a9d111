//! Reading keys, signatures and messages, in the forms in which people keep them.

pub mod cisco;
pub mod der;
pub mod device;
mod message;
pub mod private_key;
pub mod public_key;
pub mod released;
pub mod secret;
pub mod signature;
pub mod text;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::{error, fmt};

use anyhow::{Context, Result};
pub use message::Message;
use zeroize::Zeroizing;

use crate::storage::{cannot, open_regular};
use crate::suit::Envelope;

/// The longest key or signature.
pub const MAX_LEN: u64 = 1 << 20;

/// A file is too large to be a key or a signature.
#[derive(Debug)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it is over 1 MiB, too large for a key or a signature")
    }
}

impl error::Error for TooLarge {}

/// Reads a key or a signature, also from a pipe. Any of them may turn out to be a secret.
pub fn read_small(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    read_limited(&File::open(path).with_context(|| cannot("read", path))?, path)
}

pub fn read_limited(file: &File, path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    let read = || -> Result<_> {
        let len = file.metadata()?.len();
        anyhow::ensure!(len <= MAX_LEN, TooLarge);
        let mut bytes = Zeroizing::new(Vec::with_capacity(len as usize + 1));
        anyhow::ensure!(
            file.take(MAX_LEN + 1).read_to_end(&mut bytes)? as u64 <= MAX_LEN,
            TooLarge
        );
        Ok(bytes)
    };
    read().with_context(|| cannot("read", path))
}

/// What a file holds, for telling a user who gave the wrong one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    PrivateKey,
    CiscoPrivateKey,
    PublicKey,
    Signature,
    DeviceRecord,
    DeviceTree,
    Envelope,
}

impl Kind {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        if let Some(secret) = secret::recognise(bytes) {
            Some(secret)
        } else if Envelope::is_tagged(bytes) {
            Some(Self::Envelope)
        } else if device::Tree::of(bytes, bytes.len() as u64).is_some() {
            Some(Self::DeviceTree)
        } else if signature::decode(bytes).is_ok_and(|raw| signature::name_schemes(&raw).is_some())
        {
            Some(Self::Signature)
        } else {
            public_key::decode(bytes).is_ok().then_some(Self::PublicKey)
        }
    }

    /// Of a file that is too long for a key, the start decides.
    pub fn of_file(path: &Path) -> Option<Self> {
        let mut start = Zeroizing::new(Vec::new());
        open_regular(path).ok()?.take(MAX_LEN).read_to_end(&mut start).ok()?;
        Self::of(&start)
    }

    /// Says what the file is, if that is known and not `self`.
    pub fn mistaken_for(self, bytes: &[u8], path: &Path) -> Option<String> {
        let actual = Self::of(bytes).filter(|&actual| actual != self)?;
        let advice = match actual {
            Self::CiscoPrivateKey => ": `pqmote key import` takes it over",
            Self::PrivateKey => ": keep it secret, and verify with its .pub file",
            _ => "",
        };
        Some(format!("{} is {actual}, where {self} is needed{advice}", path.display()))
    }

    /// Adds to `error` that the file `other` is what was wanted, if it is.
    pub fn hint_at_swap(self, error: anyhow::Error, other: &Path) -> anyhow::Error {
        if Self::of_file(other) != Some(self) {
            return error;
        }
        error.context(format!("the arguments look swapped, since {} is {self}", other.display()))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PrivateKey => "a private key",
            Self::CiscoPrivateKey => "a private key of cisco/hash-sigs",
            Self::PublicKey => "a public key",
            Self::Signature => "a signature",
            Self::DeviceRecord => "a device's secret key record",
            Self::DeviceTree => "a device's top tree",
            Self::Envelope => "a SUIT envelope",
        })
    }
}
