//! An envelope's file: reading it, checking its payloads, and writing it out again.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Envelope;
use super::describe::{Summary, describe};
use super::digest::Function;
use super::outline::Outline;
use super::payloads::{Payload, Source, part};
use crate::format::{Kind, starts_as_envelope, text};
use crate::output::Sink;
use crate::report::Invalid;
use crate::storage::{MAX_SMALL_LEN, cannot};

const CHUNK_LEN: usize = 64 * 1024;

/// An envelope, with the name to blame for it.
pub struct EnvelopeFile<'p> {
    pub path: &'p Path,
    /// With each integrated payload emptied. No signature covers those.
    pub bytes: Vec<u8>,
    payloads: Vec<Payload>,
    source: RefCell<Box<dyn Source>>,
}

impl<'p> EnvelopeFile<'p> {
    pub const MAX_LEN: u64 = 256 << 20;

    /// A new envelope for `manifest`, and perhaps an image to integrate: its name, file and size.
    pub fn new(
        path: &'p Path,
        manifest: &[u8],
        function: Function,
        image: Option<(&str, File, u64)>,
    ) -> Self {
        let bytes = Envelope::write(manifest, function, image.as_ref().map(|image| image.0));
        let (payloads, source): (_, Box<dyn Source>) = match image {
            Some((_, file, size)) => (vec![Payload::of_len(size)], Box::new(file)),
            None => (Vec::new(), Box::new(io::empty())),
        };
        Self { path, bytes, payloads, source: source.into() }
    }

    /// Reads it, also from a pipe.
    pub fn read(path: &'p Path) -> Result<Self> {
        Self::from_source(path, open(path).with_context(|| cannot("read", path))?)
    }

    pub fn from_source(path: &'p Path, mut source: Box<dyn Source>) -> Result<Self> {
        let parted = check_start(&mut *source).and_then(|len| part(&mut *source, len));
        let (bytes, payloads) = parted.map_err(|cause| match cause.is::<io::Error>() {
            true => cause.context(cannot("read", path)),
            false => invalid(path, format!("{cause:#}")),
        })?;
        let file = Self { path, bytes, payloads, source: source.into() };
        file.parse()?;
        Ok(file)
    }

    pub fn parse(&self) -> Result<Envelope<'_>> {
        Envelope::parse(&self.bytes).map_err(|cause| self.invalid(format!("{cause:#}")))
    }

    pub fn describe(&self) -> Result<(Summary, Outline)> {
        let sizes: Vec<_> = self.payloads.iter().map(Payload::size).collect();
        describe(&self.parse()?, &sizes).map_err(|cause| self.invalid(format!("{cause:#}")))
    }

    /// The most that the file can take once it has `added` after its COSE structures.
    pub fn len_with(&self, added: &[Vec<u8>]) -> Result<u64> {
        let payloads = self.payloads.iter().map(|it| it.head.len() as u64 + it.size());
        let len = self.parse()?.with_added(added).len() as u64 + payloads.sum::<u64>();
        ensure!(len <= Self::MAX_LEN, "{} would be too large to read", self.path.display());
        Ok(len)
    }

    pub fn add(&mut self, blocks: &[Vec<u8>]) -> Result<()> {
        self.bytes = self.parse()?.with_added(blocks);
        Ok(())
    }

    /// Returns the names of the integrated payloads, if they are those that the manifest names. No
    /// signature covers them, and a device notices a wrong one only once it has stored it.
    pub fn check_payloads(&self) -> Result<Vec<&str>> {
        self.stream(&mut |_| Ok(()))
    }

    /// Writes the envelope, unless a payload has changed since it was checked.
    pub fn write(self, mut sink: Sink<'_>) -> Result<()> {
        // Not a verdict on the user's input, so the cause is only quoted.
        self.stream(&mut |bytes| sink.write(bytes)).map_err(|cause| anyhow!("{cause:#}"))?;
        // Windows replaces no file that is open.
        drop(self);
        sink.finish(&[])
    }

    /// Gives `consume` the whole envelope, and checks each payload as it passes.
    pub fn stream(&self, consume: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<Vec<&str>> {
        let ((summary, _), envelope) = (self.describe()?, self.parse()?);
        let (mut names, mut done) = (Vec::new(), 0);
        for ((name, place), payload) in envelope.payloads.into_iter().zip(&self.payloads) {
            consume(&self.bytes[done..place.start])?;
            consume(&payload.head)?;
            let mut hashers: Vec<_> = summary.functions().iter().map(|it| it.hasher()).collect();
            self.stream_content(payload, |chunk| {
                hashers.iter_mut().for_each(|hasher| hasher.update(chunk));
                consume(chunk)
            })?;
            let digests: Vec<_> = hashers.into_iter().map(|hasher| hasher.finish()).collect();
            if !summary.names(&digests, payload.size())
                && !summary.may_be_ciphertext(payload.size())
            {
                let cause = format!("its integrated image {name:?} does not match the manifest");
                return Err(self.invalid(cause));
            }
            names.push(name);
            done = place.end;
        }
        consume(&self.bytes[done..])?;
        match summary.uris.iter().find(|uri| uri.starts_with('#') && !names.contains(&&uri[..])) {
            Some(uri) => Err(self.invalid(format!("it lacks the integrated image {uri:?}"))),
            None => Ok(names),
        }
    }

    pub fn stream_only_payload(&self, consume: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let [payload] = &self.payloads[..] else {
            bail!("{} does not hold exactly one payload: give --payload", self.path.display())
        };
        self.stream_content(payload, consume)
    }

    fn stream_content(
        &self,
        payload: &Payload,
        mut consume: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (mut source, mut buffer) = (self.source.borrow_mut(), vec![0; CHUNK_LEN]);
        let failure = || cannot("read the integrated image of", self.path);
        source.seek(SeekFrom::Start(payload.content.start)).with_context(failure)?;
        for at in payload.content.clone().step_by(CHUNK_LEN) {
            let chunk = &mut buffer[..(payload.content.end - at).min(CHUNK_LEN as u64) as usize];
            source.read_exact(chunk).with_context(failure)?;
            consume(chunk)?;
        }
        Ok(())
    }

    /// A verdict against it.
    pub fn invalid(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        invalid(self.path, cause)
    }
}

fn invalid(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    Invalid(format!("{} is not a valid envelope: {cause}", path.display())).into()
}

/// A pipe can be read only once, so an envelope from one goes to a temporary file with no name.
fn open(path: &Path) -> io::Result<Box<dyn Source>> {
    let mut file = File::open(path)?;
    if file.metadata()?.is_file() {
        return Ok(Box::new(file));
    }
    let start = read_start(&mut file)?;
    if !starts_as_envelope(&start) {
        return Ok(Box::new(Cursor::new(start)));
    }
    let mut copy = tempfile::spooled_tempfile(start.len() + 1);
    io::copy(&mut start.chain(file).take(EnvelopeFile::MAX_LEN + 1), &mut copy)?;
    Ok(Box::new(copy))
}

/// All of a key or a signature, and more.
fn read_start(source: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(MAX_SMALL_LEN + 1).read_to_end(&mut start).map(|_| start)
}

/// Returns the source's length, if it starts as an envelope does. If not, says what it is.
fn check_start(source: &mut dyn Source) -> Result<u64> {
    source.rewind()?;
    let (start, len) = (read_start(source)?, source.seek(SeekFrom::End(0))?);
    ensure!(len > 0, "it is empty");
    ensure!(len <= EnvelopeFile::MAX_LEN, "it is over {} MiB", EnvelopeFile::MAX_LEN >> 20);
    if starts_as_envelope(&start) {
        return Ok(len);
    }
    let text = text::as_text(&start);
    match Kind::of(&start) {
        Some(kind) => Err(anyhow!("it is {kind}")),
        None if text?.is_some_and(|text| !text.is_empty()) => {
            Err(anyhow!("it is text, and an envelope is binary CBOR"))
        }
        None => Err(anyhow!("it does not start with SUIT's tag, 107")),
    }
}
