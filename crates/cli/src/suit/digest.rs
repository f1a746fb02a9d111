//! `SUIT_Digest`: a COSE hash algorithm, and what it gave.

use std::fmt;

use anyhow::{Result, bail};
use clap::ValueEnum;
use pqmote::suit::numbers::cose;
use sha2::digest::DynDigest;

use super::cbor::{Item, encoded};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[repr(i32)]
pub enum Function {
    /// What every SUIT device has
    Sha256 = cose::SHA_256,
    /// Under a private-use number, which only pqmote knows
    #[value(name = "sha3-256")]
    Sha3_256 = cose::SHA3_256,
}

impl Function {
    pub fn hasher(self) -> Hasher {
        Hasher(
            self,
            match self {
                Self::Sha256 => Box::new(sha2::Sha256::default()),
                Self::Sha3_256 => Box::new(sha3::Sha3_256::default()),
            },
        )
    }

    pub fn digest(self, bytes: &[u8]) -> Digest {
        let mut hasher = self.hasher();
        hasher.update(bytes);
        hasher.finish()
    }
}

pub struct Hasher(Function, Box<dyn DynDigest>);

impl Hasher {
    pub fn update(&mut self, bytes: &[u8]) {
        self.1.update(bytes);
    }

    pub fn finish(mut self) -> Digest {
        let mut bytes = vec![0; self.1.output_size()];
        self.1.finalize_into_reset(&mut bytes).expect("the buffer has the output's size");
        Digest { algorithm: self.0 as i64, bytes }
    }
}

#[derive(Clone, PartialEq)]
pub struct Digest {
    algorithm: i64,
    bytes: Vec<u8>,
}

impl Digest {
    pub fn decode(item: &Item<'_>) -> Result<Self> {
        let [algorithm, bytes, ..] = item.array()? else { bail!("a digest is incomplete") };
        Ok(Self { algorithm: algorithm.int()?.try_into()?, bytes: bytes.bytes()?.into() })
    }

    pub fn encode(&self) -> Vec<u8> {
        encoded(|e| e.array(2)?.i64(self.algorithm)?.bytes(&self.bytes))
    }

    /// `None` for a hash function that pqmote lacks.
    pub fn function(&self) -> Option<Function> {
        Function::value_variants().iter().copied().find(|known| *known as i64 == self.algorithm)
    }
}

/// `sha256:` and hex, for example.
impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.function().and_then(|function| function.to_possible_value()) {
            Some(known) => f.write_str(known.get_name()),
            None => write!(f, "{}", self.algorithm),
        }?;
        write!(f, ":{}", hex::encode(&self.bytes))
    }
}
