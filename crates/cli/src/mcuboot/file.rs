//! An image's file: reading it, hashing it, and adding entries.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use pqmote_mcuboot::{Entry, Error, Image, kind};
use sha2::{Digest, Sha256, Sha384, Sha512};

use super::padding;
use crate::format::{Kind, starts_as_image};
use crate::report::Invalid;
use crate::storage::{MAX_SMALL_LEN, cannot};
use crate::suit::hex_file;

/// An image whose entries are well formed, with the name to blame for it.
pub struct ImageFile<'p> {
    pub path: &'p Path,
    bytes: Vec<u8>,
    entries: Vec<Entry>,
}

impl<'p> ImageFile<'p> {
    const MAX_LEN: u64 = 256 << 20;

    /// Reads it, also from a pipe.
    pub fn read(path: &'p Path) -> Result<Self> {
        Self::new(path, Self::read_bytes(path)?)
    }

    /// The images in a file of Intel HEX, which may also hold a boot loader.
    pub fn all_in_hex(path: &'p Path) -> Result<Vec<Self>> {
        let runs =
            hex_file::runs(&Self::read_bytes(path)?).with_context(|| cannot("read", path))?;
        runs.into_iter()
            .filter(|run| starts_as_image(run))
            .map(|run| Self::new(path, run))
            .collect()
    }

    fn read_bytes(path: &Path) -> Result<Vec<u8>> {
        let read = || {
            const TOO_LARGE: &str = "it is over 256 MiB, too large for an image";
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            ensure!(file.metadata()?.len() <= Self::MAX_LEN, TOO_LARGE);
            let len = file.take(Self::MAX_LEN + 1).read_to_end(&mut bytes)?;
            ensure!(len as u64 <= Self::MAX_LEN, TOO_LARGE);
            Ok(bytes)
        };
        read().with_context(|| cannot("read", path))
    }

    pub fn new(path: &'p Path, bytes: Vec<u8>) -> Result<Self> {
        let entries = Image::read(&bytes[..]).and_then(|image| image.entries().collect());
        if entries == Err(Error::NotAnImage) {
            let start = &bytes[..bytes.len().min(MAX_SMALL_LEN as usize)];
            ensure!(
                !hex_file::starts_one(start),
                "{} is Intel HEX, and pqmote takes only binary images. Have imgtool write a .bin \
                 file, sign that, and convert it afterwards",
                path.display()
            );
            if let Some(mistake) = Kind::McubootImage.mistaken_for(start, path) {
                bail!(mistake);
            }
        }
        Ok(Self { path, entries: entries.map_err(|cause| refusal(path, cause))?, bytes })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn image(&self) -> Result<Image<'_, [u8]>> {
        Image::read(&self.bytes[..]).map_err(|cause| refusal(self.path, cause))
    }

    pub fn version(&self) -> Result<String> {
        let [major, minor, revision, build] = self.image()?.version();
        Ok(format!("{major}.{minor}.{revision}+{build}"))
    }

    /// The type and value of each unprotected entry.
    pub fn entries(&self) -> impl Iterator<Item = (u16, &[u8])> {
        self.entries.iter().map(|entry| (entry.kind, &self.bytes[entry.value.clone()]))
    }

    /// Computes its hash. The stored one only names the function, and must be the same.
    pub fn hash(&self) -> Result<Vec<u8>> {
        let name = self.path.display();
        let is_hash = |kind: &u16| (kind::SHA_256..=kind::SHA_512).contains(kind);
        let stored: Vec<_> = self.entries().filter(|(kind, _)| is_hash(kind)).collect();
        let computed = match stored.first() {
            Some((kind::SHA_256, _)) => self.hash_with::<Sha256>()?,
            Some((kind::SHA_384, _)) => self.hash_with::<Sha384>()?,
            Some(_) => self.hash_with::<Sha512>()?,
            None => {
                bail!(Invalid(format!("{name} has no hash TLV, so its hash function is unknown")))
            }
        };
        ensure!(
            stored.iter().all(|(_, hash)| *hash == computed),
            Invalid(format!(
                "{name} does not match its stored hash: it has changed since imgtool wrote it"
            ))
        );
        Ok(computed)
    }

    fn hash_with<D: Digest>(&self) -> Result<Vec<u8>> {
        let mut hasher = D::new();
        let streamed = self.image()?.stream_hashed(&mut [0; 4096], |piece| hasher.update(piece));
        streamed.map(|()| hasher.finalize().to_vec()).map_err(|cause| refusal(self.path, cause))
    }

    /// The same image with these entries after its own. A padded one keeps its length and its trailer.
    pub fn with_entries(&self, added: &[(u16, Vec<u8>)], trailer_len: Option<u32>) -> Result<Self> {
        let (name, area) = (self.path.display(), self.image()?.unprotected());
        let added_len: usize = added.iter().map(|(_, value)| 4 + value.len()).sum();
        let area_len = u16::try_from(area.len() + added_len).map_err(|_| {
            anyhow!("{added_len} more bytes do not fit {name}: a TLV area holds at most 65,535")
        })?;
        let rest = padding::after_taking(&self.bytes[area.end..], added_len, trailer_len)
            .with_context(|| format!("the signature does not fit {name}"))?;

        let mut bytes = self.bytes[..area.end].to_vec();
        bytes[area.start + 2..][..2].copy_from_slice(&area_len.to_le_bytes());
        for (kind, value) in added {
            bytes.extend([kind.to_le_bytes(), (value.len() as u16).to_le_bytes()].as_flattened());
            bytes.extend(value);
        }
        bytes.extend(rest);
        ensure!(bytes.len() as u64 <= Self::MAX_LEN, "{name} would be too large to read");
        Self::new(self.path, bytes)
    }
}

/// An image of a kind that we do not take has not been judged.
fn refusal(path: &Path, cause: Error) -> anyhow::Error {
    let name = path.display();
    match cause {
        Error::OldFormat | Error::BigEndian | Error::Encrypted | Error::Compressed => {
            anyhow!("cannot use {name}: {cause}")
        }
        _ => Invalid(format!("{name} is not a valid MCUboot image: {cause}")).into(),
    }
}
