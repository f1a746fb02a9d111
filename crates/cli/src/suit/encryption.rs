//! An image's content key: making one for some recipients, and opening one as a recipient.

use anyhow::{Context, Result};
use getrandom::SysRng;
use pqmote::suit::{Error, encryption};
use zeroize::Zeroizing;

use super::EnvelopeFile;
use crate::report::Invalid;
use crate::scheme::kem::{KemKey, Recipient};

/// The key and the IV.
pub struct ContentKey(Zeroizing<[u8; 48]>);

impl ContentKey {
    /// A new one, and the `COSE_Encrypt` that gives it to each recipient.
    pub fn for_recipients(recipients: &[Recipient]) -> Result<(Self, Vec<u8>)> {
        let (mut key, mut info) = (Self(Zeroizing::new([0; _])), Vec::new());
        getrandom::fill(&mut *key.0)?;
        let raw: Vec<_> = recipients.iter().map(|it| &it.raw[..]).collect();
        encryption::write_info(&key.0, &raw, &mut SysRng, &mut info)
            .context("the system gave no random bytes")?;
        Ok((key, info))
    }

    /// From a `COSE_Encrypt` in `file`, by the code that runs on the chip.
    pub fn open(file: &EnvelopeFile<'_>, info: &[u8], key: &KemKey) -> Result<Self> {
        let (mut content, name) = (Self(Zeroizing::new([0; _])), file.path.display());
        match encryption::open(key.on_a_device(), info, &mut content.0) {
            Ok(()) => Ok(content),
            Err(Error::NotARecipient) => Err(Invalid(format!(
                "{name} is not encrypted to this key, whose id is {}",
                key.public.id()
            ))
            .into()),
            Err(cause) => Err(file.invalid(cause)),
        }
    }

    /// Encrypts or decrypts the chunks of an image, which come in order.
    pub fn cipher(&self) -> impl FnMut(&[u8]) -> Vec<u8> {
        let mut offset = 0_u32;
        move |chunk| {
            let mut chunk = chunk.to_vec();
            encryption::apply(&self.0, offset, &mut chunk);
            // No image has 4 GiB, so a longer input fails its check.
            offset = offset.wrapping_add(chunk.len() as u32);
            chunk
        }
    }
}
