//! Which entries hold a key's signature, and checking them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use pqmote::lms::{Form, SignatureInfo};
use pqmote::sig::Context;
use pqmote_mcuboot::kind;
use sha2::{Digest, Sha256};

use super::ImageFile;
use crate::message::Message;
use crate::report::Invalid;
use crate::scheme::{PublicKey, lms};

/// The start of a scheme's name, and its type of entry.
const FAMILIES: [(&str, u16); 3] =
    [("lms", kind::LMS), ("ml-dsa", kind::ML_DSA), ("slh-dsa", kind::SLH_DSA)];

/// A key that can sign images, in the form that its signatures have there.
#[derive(Clone)]
pub struct Binding {
    key: PublicKey,
    kind: u16,
    path: PathBuf,
}

impl Binding {
    pub fn new(key: &PublicKey, path: &Path) -> Result<Self> {
        let (name, scheme) = (path.display(), key.algorithm().name());
        let Some(&(_, kind)) = FAMILIES.iter().find(|(family, _)| scheme.starts_with(family))
        else {
            bail!("{name} is a key of {scheme}, and an MCUboot image takes LMS, ML-DSA or SLH-DSA");
        };
        let key = match key {
            PublicKey::Lms(key) => {
                let levels = key.info.level_count;
                ensure!(
                    levels == 1,
                    "{name} has {levels} levels, and an MCUboot image takes only a one-level LMS key"
                );
                PublicKey::Lms(lms::PublicKey::new(key.tree_key(), Form::Bare)?)
            }
            other => other.clone(),
        };
        Ok(Self { key, kind, path: path.into() })
    }

    /// The entries for a signature as `signer`, which is this key in its own form, makes it.
    pub fn entries(&self, signer: &PublicKey, signature: &[u8]) -> Vec<(u16, Vec<u8>)> {
        let PublicKey::Lms(signer) = signer else { return vec![(self.kind, signature.into())] };
        let bare = &signature[if signer.form == Form::Hss { 4 } else { 0 }..];
        vec![(kind::KEY_HASH, Sha256::digest(signer.tree_key()).to_vec()), (self.kind, bare.into())]
    }

    /// Whether any entry is this key's signature of `hash`.
    pub fn has_signed(&self, image: &ImageFile<'_>, hash: &[u8]) -> Result<bool> {
        for (_, signature) in image.entries().filter(|(kind, _)| *kind == self.kind) {
            let message = &mut Message::in_memory(hash.into());
            if self.key.verify(message, signature, Context::EMPTY)?.is_ok() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn verify(&self, image: &ImageFile<'_>) -> Result<()> {
        if self.has_signed(image, &image.hash()?)? {
            return Ok(());
        }
        let (name, key, scheme) =
            (image.path.display(), self.path.display(), self.key.algorithm().name());
        bail!(Invalid(match image.entries().any(|(kind, _)| kind == self.kind) {
            true =>
                format!("{name} is not valid: its signature does not match the image and {key}"),
            false => format!("{name} is not valid: it has no signature of {scheme}"),
        }))
    }
}

/// One of our entries, not yet verified.
pub struct Found<'a> {
    pub family: &'static str,
    pub signature: &'a [u8],
    pub lms: Option<SignatureInfo<'a>>,
}

impl<'a> Found<'a> {
    /// How many there are, well formed or not.
    pub fn count(image: &ImageFile<'_>) -> usize {
        image.entries().filter(|(kind, _)| FAMILIES.iter().any(|it| it.1 == *kind)).count()
    }

    pub fn all(image: &'a ImageFile<'_>) -> Result<Vec<Self>> {
        let ours = image.entries().filter_map(|(kind, signature)| {
            Some((FAMILIES.iter().find(|it| it.1 == kind)?, signature))
        });
        let describe = |(&(family, kind), signature)| {
            let lms = (kind == kind::LMS).then(|| SignatureInfo::parse(signature, Form::Bare));
            let lms = lms.transpose().map_err(|cause| {
                Invalid(format!("{} has a damaged LMS signature: {cause}", image.path.display()))
            })?;
            Ok(Self { family, signature, lms })
        };
        ours.map(describe).collect()
    }
}
