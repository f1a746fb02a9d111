//! Signing an envelope with several keys. All that can be checked is checked before the first leaf
//! is spent.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pqmote::hash::Hash;
use pqmote::lms::SigningKey;
use pqmote::prelude::*;
use pqmote::sig;

use super::cose::Header;
use super::{EnvelopeFile, device};
use crate::input::Message;
use crate::input::private_key::{self, PrivateKey};
use crate::lms::{Cache, Custody, explain, with_hash};
use crate::scheme::PublicKey;
use crate::storage::Output;
use crate::{report, stateless};

/// A key that has been read, and not locked.
struct Candidate<'a> {
    path: &'a Path,
    public: PublicKey,
    header: Header,
    signature_len: usize,
    /// `None` for LMS, which signs only in [`Custody`].
    stateless: Option<stateless::Key>,
}

impl<'a> Candidate<'a> {
    fn read(path: &'a Path, key_id: Option<&[u8]>) -> Result<Self> {
        let (public, signature_len, stateless) = match private_key::read(path)? {
            PrivateKey::Stateless(key) => {
                let public = PublicKey::Stateless(key.scheme, key.public.clone());
                (public, key.scheme.signature_len(), Some(key))
            }
            other => {
                let key = other.into_lms(path)?;
                let len = with_hash!(key.secret.hash, |hash| Ok(signature_len(&hash, &key)))?;
                (PublicKey::Lms(key.public), len, None)
            }
        };
        let header = Header::of(&public, key_id)
            .with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self { path, public, header, signature_len, stateless })
    }

    fn take_custody(&self, output: &Output) -> Result<(Custody, Cache)> {
        let custody = Custody::take(self.path)?;
        let is_same = PublicKey::Lms(custody.key().public.clone()) == self.public;
        ensure!(is_same, "{} was replaced by another key meanwhile", self.path.display());
        output.spare(&custody.own_files(), "one of the key's own files")?;
        custody.check_usable()?;
        custody.load_cache().map(|cache| (custody, cache))
    }
}

fn signature_len<H: Hash>(_: &H, key: &crate::lms::Key) -> usize {
    key.secret.params.signature_len::<H>()
}

/// Writes `file` to `output` with one more signature from each key, and returns a line about each.
pub fn sign(
    mut file: EnvelopeFile<'_>,
    keys: &[PathBuf],
    key_id: Option<&[u8]>,
    output: &Output,
) -> Result<Vec<String>> {
    ensure!(key_id.is_none() || keys.len() == 1, "--key-id needs exactly one --key");
    let digest = file.parse()?.digest.to_vec();
    let candidates: Vec<_> =
        keys.iter().map(|path| Candidate::read(path, key_id)).collect::<Result<_>>()?;
    for (place, key) in candidates.iter().enumerate() {
        if let Some(twin) =
            candidates[..place].iter().find(|other| other.public.is_same_key(&key.public))
        {
            anyhow::bail!("{} and {} are the same key", twin.path.display(), key.path.display());
        }
        device::check_not_signed(&file, &key.public, key.path)?;
    }
    let blank = |key: &Candidate<'_>| key.header.block(&vec![0; key.signature_len]);
    let mut blocks: Vec<_> = candidates.iter().map(blank).collect();
    let len = file.len_with(&blocks)?;
    device::check_signable(&file, keys.len().max(1))?;

    // One order for all, so that two commands with the same keys cannot deadlock.
    let mut stateful: Vec<_> =
        candidates.iter().enumerate().filter(|(_, key)| key.stateless.is_none()).collect();
    stateful.sort_by_key(|(_, key)| key.public.as_bytes());
    let mut custodies: Vec<_> =
        stateful.iter().map(|(_, key)| key.take_custody(output)).collect::<Result<_>>()?;
    let sink = output.reserve(len)?;

    let mut lines: Vec<_> = (candidates.iter())
        .map(|key| {
            let (scheme, id) = (key.public.algorithm().name(), hex::encode(&key.header.key_id));
            format!("Signed with {} ({scheme}, key id {id}", key.path.display())
        })
        .collect();
    for (key, block) in candidates.iter().zip(&mut blocks) {
        if let Some(stateless::Key { scheme, secret, .. }) = &key.stateless {
            let mut message = Message::in_memory(key.header.to_be_signed(&digest));
            *block = key.header.block(&scheme.sign(secret, &mut message, sig::Context::EMPTY)?);
        }
    }
    for ((place, key), (custody, cache)) in stateful.into_iter().zip(&mut custodies) {
        let message = key.header.to_be_signed(&digest);
        lines[place] += &format!(", index {}", custody.key().share.next);
        let signature =
            with_hash!(custody.key().secret.hash, |hash| sign_lms(hash, custody, cache, &message))?;
        blocks[place] = key.header.block(&signature);
        custody.warn_if_low();
    }

    file.add(&blocks)?;
    for key in &candidates {
        // Not a verdict on the user's input, so the cause is only quoted.
        device::authenticate(&file, &key.public, key.path)
            .map_err(|cause| anyhow::anyhow!("the new envelope was withheld: {cause}"))?;
    }
    let is_unsigned = file.parse()?.blocks.is_empty();
    file.write(sink)?;
    if is_unsigned {
        report::note("the envelope has no signature yet, so no device will accept it");
    }
    Ok(lines.into_iter().map(|line| line + ").").collect())
}

fn sign_lms<H: Hash + Send + Sync>(
    hash: H,
    custody: &mut Custody,
    cache: &mut Cache,
    message: &[u8],
) -> Result<Vec<u8>> {
    let key = custody.key();
    let private = cache.prepare(hash, &key.secret, key.share.next)?;
    let mut signer = SigningKey::new(private, custody);
    let mut buffer = vec![0; signer.max_signature_len()];
    let mut signing = signer.begin_fast_verify(&mut []).map_err(explain)?;
    signing.update(message);
    Ok(signing.finish(&mut buffer).map_err(explain)?.into())
}
