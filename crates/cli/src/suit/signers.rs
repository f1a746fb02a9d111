//! Signing an envelope with several keys. All that can be checked is checked before the first leaf
//! is spent.

use anyhow::{Context, Result, anyhow, bail, ensure};
use pqmote::sig;

use super::cose::Header;
use super::{EnvelopeFile, device};
use crate::message::Message;
use crate::output::Output;
use crate::report;
use crate::scheme::PublicKey;
use crate::signer::{Key, Signer};
use crate::source::KeySource;

/// Writes `file` to `output` with one more signature from each key, and returns a line about each.
pub fn sign(
    mut file: EnvelopeFile<'_>,
    sources: &[KeySource],
    key_id: Option<&[u8]>,
    output: &Output,
) -> Result<Vec<String>> {
    ensure!(key_id.is_none() || sources.len() == 1, "--key-id needs exactly one --key");
    let mut keys: Vec<(Key<'_>, Header)> = Vec::new();
    for source in sources {
        let (key, path) = (Key::read(source)?, source.name());
        let header = Header::of(&key.public, key_id)
            .with_context(|| format!("cannot use {}", path.display()))?;
        if let Some((twin, _)) = keys.iter().find(|(it, _)| it.public.is_same_key(&key.public)) {
            bail!("{} and {} are the same key", twin.name().display(), path.display());
        }
        device::check_not_signed(&file, &key.public, path)?;
        keys.push((key, header));
    }
    let blank = |(key, header): &(Key<'_>, Header)| header.block(&vec![0; key.signature_len]);
    let mut blocks: Vec<_> = keys.iter().map(blank).collect();
    let len = file.len_with(&blocks)?;
    device::check_signable(&file, keys.len().max(1))?;

    let signers = open_in_order(&keys, output)?;
    let (sink, mut lines) = (output.reserve(len)?, vec![String::new(); keys.len()]);
    for (place, mut signer) in signers {
        let (key, header) = &keys[place];
        let (scheme, id) = (key.public.algorithm().name(), hex::encode(&header.key_id));
        let index = signer.index().map(|index| format!(", index {index}")).unwrap_or_default();
        lines[place] =
            format!("Signed with {} ({scheme}, key id {id}{index}).", key.name().display());

        let mut message = Message::in_memory(header.to_be_signed(file.parse()?.digest));
        let (signature, ()) = signer.sign(&mut message, sig::Context::EMPTY, 1, || Ok(()))?;
        blocks[place] = header.block(&signature);
        signer.warn_if_low();
    }

    file.add(&blocks)?;
    for (key, _) in &keys {
        // Not a verdict on the user's input, so the cause is only quoted.
        device::authenticate(&file, &key.public, key.name())
            .map_err(|cause| anyhow!("the new envelope was withheld: {cause}"))?;
    }
    let is_unsigned = file.parse()?.blocks.is_empty();
    file.write(sink)?;
    if is_unsigned {
        report::note("the envelope has no signature yet, so no device will accept it");
    }
    Ok(lines)
}

/// Each key's signer, with its place. Every command locks keys in this one order, so that two cannot
/// deadlock. LMS comes last, so that another key's failure costs no leaf.
fn open_in_order<'k>(
    keys: &'k [(Key<'_>, Header)],
    output: &Output,
) -> Result<Vec<(usize, Signer<'k>)>> {
    let mut keys: Vec<_> = keys.iter().map(|(key, _)| key).enumerate().collect();
    keys.sort_by_key(|(_, key)| (matches!(key.public, PublicKey::Lms(_)), key.public.as_bytes()));
    let open = |(place, key): (usize, &'k Key<'_>)| {
        let signer = key.open(1)?;
        output.spare(&signer.own_files(), "one of the key's own files").map(|()| (place, signer))
    };
    keys.into_iter().map(open).collect()
}
