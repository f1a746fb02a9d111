//! The firmware image: its digests, and whether it is a raw binary at all.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::digest::{Digest, Function};
use crate::format::{secret, starts_as_envelope, text};
use crate::message::Message;
use crate::storage::MAX_SMALL_LEN;

/// All of a key, and enough of any other file to tell its format.
const HEAD_LEN: usize = MAX_SMALL_LEN as usize;

/// A file that has been read once.
pub struct Image {
    pub size: u64,
    /// One for each function that was asked for.
    pub digests: Vec<Digest>,
    head: Vec<u8>,
    findings: secret::Findings,
}

impl Image {
    pub fn read(mut file: Message, functions: &[Function]) -> Result<Self> {
        let mut hashers: Vec<_> = functions.iter().map(|function| function.hasher()).collect();
        let (mut size, mut head) = (0, Vec::new());
        file.stream(|chunk| {
            size += chunk.len() as u64;
            hashers.iter_mut().for_each(|hasher| hasher.update(chunk));
            head.extend(&chunk[..chunk.len().min(HEAD_LEN - head.len())]);
        })?;
        Ok(Self {
            size,
            digests: hashers.into_iter().map(|hasher| hasher.finish()).collect(),
            findings: secret::Findings::of(&head),
            head,
        })
    }

    /// Fails for what no flag makes an image of.
    pub fn check_plausible(&self, path: &Path) -> Result<()> {
        ensure!(self.size > 0, "{} is empty", path.display());
        match &self.findings.secret {
            Some(secret) => bail!("{} is {secret}, where an image is needed", path.display()),
            None => Ok(()),
        }
    }

    /// Fails for what may be a secret, though nothing marks it as one.
    pub fn check_publishable(&self, path: &Path) -> Result<()> {
        ensure!(
            !self.findings.may_be_seed && self.size != pqmote::mlkem::SEED_LEN as u64,
            "{} is {} bare bytes, which may be a secret seed",
            path.display(),
            if self.findings.may_be_seed { 32 } else { self.size }
        );
        Ok(())
    }

    /// Fails for a format that describes a binary, and is not what lies in flash.
    pub fn check_raw(&self, path: &Path) -> Result<()> {
        let (name, head) = (path.display(), &self.head[..]);
        let objcopy =
            |options| format!("Convert it with `objcopy {options}-O binary {name} FILE.bin`");
        let (format, advice) = match head {
            [0x7F, b'E', b'L', b'F', ..] => ("an ELF file", objcopy("")),
            [b'U', b'F', b'2', b'\n', 0x57, 0x51, 0x5D, 0x9E, ..] => {
                ("a UF2 file", "Use the binary that it was made from".into())
            }
            _ if starts_as_envelope(head) => {
                ("a SUIT envelope", "`pqmote suit sign` adds a signature to one".into())
            }
            _ if has_record(head, ':') => ("an Intel HEX file", objcopy("-I ihex ")),
            _ if has_record(head, 'S') => ("a Motorola S-record file", objcopy("-I srec ")),
            _ => return Ok(()),
        };
        bail!("{name} is {format}, not the raw binary that a chip runs. {advice}")
    }
}

/// Whether the file is text in which a word is `mark` and then at least nine hex digits.
fn has_record(head: &[u8], mark: char) -> bool {
    // Some tools pad the end of a text file with zeros, as they would a paper tape.
    let unpadded = &head[..head.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let text = [head, unpadded].into_iter().find_map(|bytes| text::as_text(bytes).ok().flatten());
    text.unwrap_or_default().to_ascii_uppercase().split_whitespace().any(|word| {
        let digits = word.strip_prefix(mark).unwrap_or_default().bytes();
        digits.take_while(u8::is_ascii_hexdigit).count() >= 9
    })
}
