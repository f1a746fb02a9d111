//! What an envelope says, whether or not it is authentic.

use anyhow::{Context, Result, bail, ensure};
use pqmote::suit::limits::MANIFEST_LEN;
use pqmote::suit::numbers::{MANIFEST, command, common, cose, member, parameter};
use uuid::Uuid;

use super::Envelope;
use super::cbor::Item;
use super::cose::Claim;
use super::digest::{Digest, Function};
use super::names::{self, COMPONENT_TEXTS, MANIFEST_TEXTS, SEQUENCES};
use super::outline::Outline;
use crate::scheme::kem::KEMS;

/// More than a device takes.
const MAX_NESTING: usize = 16;
/// The least that RFC 5646, section 4.4.1, lets a protocol allow is 35.
const MAX_LANGUAGE_LEN: usize = 64;

/// The values that a manifest sets anywhere, each once.
#[derive(Default)]
pub struct Summary {
    pub sequence_number: u64,
    pub vendors: Vec<Uuid>,
    pub classes: Vec<Uuid>,
    pub images: Vec<Image>,
    pub uris: Vec<String>,
}

/// A digest, and what is set with it.
#[derive(PartialEq)]
pub struct Image {
    pub digest: Digest,
    pub size: Option<u64>,
    /// A `COSE_Encrypt`.
    pub encryption: Option<Vec<u8>>,
}

/// `sizes` are those of the envelope's payloads, which it holds emptied.
pub fn describe(envelope: &Envelope<'_>, sizes: &[u64]) -> Result<(Summary, Outline)> {
    let digest = Digest::decode(&Item::decode(envelope.digest)?).context("in its digest")?;
    let signatures = list(&envelope.blocks, |block| signature(block)).context("in a signature")?;
    // A description takes several hundred times their bytes.
    for key in [MANIFEST, member::PAYLOAD_FETCH, member::INSTALL] {
        let len = envelope.members.get(key).and_then(|it| it.bytes().ok()).map_or(0, <[u8]>::len);
        ensure!(len <= MANIFEST_LEN, "its manifest or a sequence is over {MANIFEST_LEN} bytes");
    }

    let mut summary = Summary::default();
    let manifest = summary.manifest(envelope).context("in its manifest")?;
    let image = |image: &Image| {
        let size = image.size.map_or(Outline::Null, Outline::Number);
        let mut fields =
            vec![("digest".into(), Outline::word(&image.digest)), ("size".into(), size)];
        let recipients =
            image.encryption.as_ref().map(|info| recipients(info).unwrap_or(Outline::Null));
        fields.extend(recipients.map(|it| ("encrypted_to".into(), it)));
        Outline::Fields(fields)
    };
    let payloads = envelope.payloads.iter().zip(sizes).map(|(&(name, _), &size)| {
        Outline::fields([("name", Outline::Text(name.into())), ("size", Outline::Number(size))])
    });
    let words = |ids: &[Uuid]| Outline::List(ids.iter().map(Outline::word).collect());
    let outline = Outline::fields([
        ("sequence_number", Outline::Number(summary.sequence_number)),
        ("vendor_ids", words(&summary.vendors)),
        ("class_ids", words(&summary.classes)),
        ("images", Outline::List(summary.images.iter().map(image).collect())),
        ("integrated_payloads", Outline::List(payloads.collect())),
        ("signatures", signatures),
        ("manifest_digest", Outline::word(digest)),
        ("manifest", manifest),
    ]);
    Ok((summary, outline))
}

impl Summary {
    /// The hash functions of the images, as far as pqmote has them.
    pub fn functions(&self) -> Vec<Function> {
        let mut functions = Vec::new();
        for function in self.images.iter().filter_map(|image| image.digest.function()) {
            note(&mut functions, function);
        }
        functions
    }

    /// Whether one of the images has one of these digests, and this size.
    pub fn names(&self, digests: &[Digest], len: u64) -> bool {
        self.images.iter().any(|Image { digest, size, .. }| {
            digests.contains(digest) && size.is_none_or(|size| size == len)
        })
    }

    pub fn is_encrypted(&self) -> bool {
        self.images.iter().any(|image| image.encryption.is_some())
    }

    /// Whether an encrypted image has this size, which is all that shows without a key.
    pub fn may_be_ciphertext(&self, len: u64) -> bool {
        self.images.iter().any(|image| image.encryption.is_some() && image.size == Some(len))
    }

    fn manifest(&mut self, envelope: &Envelope<'_>) -> Result<Outline> {
        let manifest = envelope.manifest()?;
        let number = manifest.get(member::SEQUENCE_NUMBER).context("it has no sequence number")?;
        self.sequence_number =
            number.int()?.try_into().context("its sequence number is negative")?;
        let shared = manifest.get(member::COMMON).context("it has no common part")?.unwrapped()?;

        let mut fields = Vec::new();
        for (key, name) in [(member::VERSION, "version"), (member::REFERENCE_URI, "reference_uri")]
        {
            fields.extend(manifest.get(key).map(|value| (name.into(), plain(value))));
        }
        if let Some(components) = shared.get(common::COMPONENTS) {
            fields.push(("components".into(), list(components.array()?, component)?));
        }
        if let Some(sequence) = shared.get(common::SHARED) {
            fields.push(("shared".into(), self.sequence(sequence, 0)?));
        }
        for (key, name) in SEQUENCES.into_iter().chain([(member::TEXT, "text")]) {
            let content = match (manifest.get(key), envelope.members.get(key)) {
                (None, _) => continue,
                (Some(digest @ Item::Array(_)), None) => {
                    let digest = Outline::word(Digest::decode(digest)?);
                    fields.push((name.into(), Outline::fields([("severed", digest)])));
                    continue;
                }
                (Some(Item::Array(_)), Some(content)) | (Some(content), _) => content,
            };
            let outline = match key {
                member::TEXT => text(&content.unwrapped()?),
                _ => self.sequence(content, 0),
            };
            fields.push((name.into(), outline.with_context(|| format!("in `{name}`"))?));
        }
        let is_known = |key: &Item<'_>| {
            let sequences = SEQUENCES.into_iter().map(|(key, _)| key);
            let mut known = (member::VERSION..=member::REFERENCE_URI).chain(sequences);
            key.int().is_ok_and(|key| key == member::TEXT.into() || known.any(|k| key == k.into()))
        };
        for (key, value) in manifest.map()?.iter().filter(|(key, _)| !is_known(key)) {
            fields.push((key.int()?.to_string(), plain(value)));
        }
        Ok(Outline::Fields(fields))
    }

    fn sequence(&mut self, wrapped: &Item<'_>, depth: usize) -> Result<Outline> {
        ensure!(depth <= MAX_NESTING, "its sequences are nested more than {MAX_NESTING} deep");
        let sequence = wrapped.unwrapped()?;
        let (commands, []) = sequence.array()?.as_chunks() else {
            bail!("a command has no argument")
        };
        list(commands, |[number, argument]| {
            let number = number.int()?;
            let argument = match i32::try_from(number) {
                Ok(command::OVERRIDE_PARAMETERS) => self.parameters(argument)?,
                Ok(command::RUN_SEQUENCE) => self.sequence(argument, depth + 1)?,
                Ok(command::TRY_EACH) => list(argument.array()?, |choice| match choice {
                    Item::Null => Ok(Outline::Null),
                    _ => self.sequence(choice, depth + 1),
                })?,
                _ => plain(argument),
            };
            Ok(Outline::Fields(vec![(names::name(names::COMMANDS, number), argument)]))
        })
    }

    fn parameters(&mut self, parameters: &Item<'_>) -> Result<Outline> {
        let mut fields = Vec::new();
        for (key, value) in parameters.map()? {
            let (key, id) =
                (key.int()?, value.bytes().ok().and_then(|id| Uuid::from_slice(id).ok()));
            let value = match (i8::try_from(key), id) {
                (Ok(parameter::VENDOR_ID), Some(id)) => Outline::word(note(&mut self.vendors, id)),
                (Ok(parameter::CLASS_ID), Some(id)) => Outline::word(note(&mut self.classes, id)),
                (Ok(parameter::DEVICE_ID), Some(id)) => Outline::word(id),
                (Ok(parameter::IMAGE_DIGEST), _) => {
                    let size = parameters.get(parameter::IMAGE_SIZE).map(Item::int).transpose()?;
                    let image = Image {
                        digest: Digest::decode(&value.unwrapped()?)?,
                        size: size.map(u64::try_from).transpose().context("a size is negative")?,
                        encryption: parameters
                            .get(parameter::ENCRYPTION_INFO)
                            .map(Item::bytes)
                            .transpose()?
                            .map(Vec::from),
                    };
                    Outline::word(&note(&mut self.images, image).digest)
                }
                (Ok(parameter::ENCRYPTION_INFO), _) if let Ok(info) = value.bytes() => {
                    Outline::word(format!("{} bytes", info.len()))
                }
                (Ok(parameter::URI), _) if let Item::Text(uri) = *value => {
                    Outline::Text(note(&mut self.uris, uri.into()).clone())
                }
                _ => plain(value),
            };
            fields.push((names::name(names::PARAMETERS, key), value));
        }
        Ok(Outline::Fields(fields))
    }
}

/// Adds `value` to `seen`, unless it is there.
fn note<T: PartialEq>(seen: &mut Vec<T>, value: T) -> &T {
    let place = seen.iter().position(|other| *other == value).unwrap_or(seen.len());
    if place == seen.len() {
        seen.push(value);
    }
    &seen[place]
}

fn list<T>(items: &[T], each: impl FnMut(&T) -> Result<Outline>) -> Result<Outline> {
    items.iter().map(each).collect::<Result<_>>().map(Outline::List)
}

fn signature(block: &[u8]) -> Result<Outline> {
    let Some(claim) = Claim::decode(block)? else {
        return Ok(Outline::fields([("algorithm", Outline::word("not a COSE_Sign1"))]));
    };
    let mut fields = vec![
        ("algorithm".into(), Outline::Word(claim.algorithm_name())),
        ("key_id".into(), claim.key_id.map_or(Outline::Null, |id| Outline::Word(hex::encode(id)))),
        ("size".into(), Outline::Number(claim.signature.len() as u64)),
    ];
    fields.extend(claim.lms_index().map(|index| ("index".into(), Outline::Number(index))));
    Ok(Outline::Fields(fields))
}

/// Those of a `COSE_Encrypt`.
fn recipients(info: &[u8]) -> Result<Outline> {
    let Item::Tagged(_, fields) = Item::decode(info)? else { bail!("it has no tag") };
    list(fields.array()?.get(3).context("it has no recipients")?.array()?, |recipient| {
        let [protected, headers, ..] = recipient.array()? else {
            bail!("a recipient is incomplete")
        };
        let number =
            protected.unwrapped()?.get(cose::ALGORITHM).context("it has no algorithm")?.int()?;
        let known = KEMS.iter().find(|kem| number == kem.cose.into());
        Ok(Outline::fields([
            (
                "algorithm",
                known.map_or_else(|| Outline::word(number), |kem| Outline::word(kem.name)),
            ),
            ("key_id", headers.get(cose::KEY_ID).map_or(Outline::Null, plain)),
        ]))
    })
}

/// Its parts in hex, joined by slashes.
fn component(id: &Item<'_>) -> Result<Outline> {
    let parts = id.array()?.iter().map(|part| part.bytes().map(hex::encode));
    Ok(Outline::Word(parts.collect::<Result<Vec<_>>>()?.join("/")))
}

/// One entry for the manifest and one for each component, in each language.
fn text(languages: &Item<'_>) -> Result<Outline> {
    let mut entries = Vec::new();
    for (language, texts) in languages.map()? {
        // Each entry repeats it.
        let is_short = matches!(language, Item::Text(tag) if tag.len() <= MAX_LANGUAGE_LEN);
        ensure!(is_short, "a language is not a text of at most {MAX_LANGUAGE_LEN} bytes");
        let heading = || ("language".to_string(), plain(language));
        let (mut own, mut components) = (vec![heading()], Vec::new());
        for (key, value) in texts.map()? {
            if let Item::Int(key) = key {
                own.push((names::name(MANIFEST_TEXTS, *key), plain(value)));
                continue;
            }
            let mut fields = vec![heading(), ("component".into(), component(key)?)];
            for (key, value) in value.map()? {
                fields.push((names::name(COMPONENT_TEXTS, key.int()?), plain(value)));
            }
            components.push(Outline::Fields(fields));
        }
        entries.extend([Outline::Fields(own)].into_iter().chain(components));
    }
    Ok(Outline::List(entries))
}

/// Any item, with no meaning read into it.
fn plain(item: &Item<'_>) -> Outline {
    match item {
        Item::Int(number) => {
            u64::try_from(*number).map_or_else(|_| Outline::word(number), Outline::Number)
        }
        Item::Bytes(bytes) => Outline::Word(hex::encode(bytes)),
        Item::Text(text) => Outline::Text((*text).into()),
        Item::Array(items) => Outline::List(items.iter().map(plain).collect()),
        Item::Map(entries) => Outline::List(
            (entries.iter())
                .map(|(key, value)| Outline::fields([("key", plain(key)), ("value", plain(value))]))
                .collect(),
        ),
        Item::Tagged(tag, value) => {
            Outline::fields([("tag", Outline::Number(*tag)), ("value", plain(value))])
        }
        Item::Bool(value) => Outline::Bool(*value),
        Item::Null => Outline::Null,
    }
}
