//! The directives that store an image (section 8.4.10).

use super::machine::Machine;
use crate::manifest::command::{Parameter, component_index};
use crate::{Error, StorageError, transfer};

impl Machine<'_, '_> {
    /// A URI that is a key of the envelope names an integrated payload.
    #[inline(never)]
    pub(super) fn fetch(&mut self, index: usize) -> Result<(), Error> {
        let (mut uri, size) = (self.get(index, Parameter::Uri)?, self.size(index)?);
        let len = if let Some(payload) = self.manifest.envelope.payload({ uri }.skip()?)? {
            self.store(index, size, payload)?
        } else {
            let arguments = self.get(index, Parameter::FetchArguments).ok();
            let arguments = arguments.map(|mut value| value.bytes()).transpose()?;
            self.fetcher.open(uri.text()?, arguments.unwrap_or_default())?;
            let slot = self.storage.slot(self.manifest.components.get(index)?);
            let slot = slot.ok_or(Error::UnknownComponent)?;
            transfer::store(slot, size, &mut |buffer| Ok(self.fetcher.read(buffer)?))?
        };
        self.note_stored(index, len, true);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn copy(&mut self, index: usize) -> Result<(), Error> {
        let mut source = self.get(index, Parameter::SourceComponent)?;
        let source = component_index(&mut source, self.manifest.components.count())?;
        if source == index {
            return Err(Error::CopyOntoItself);
        }
        let size = self.size(index)?;
        let len = self.state(source).stored.or(self.size(source)?).or(size);
        let len = len.ok_or(Parameter::ImageSize.missing())?;
        if size.is_some_and(|size| size != len) {
            return Err(Error::WrongSize);
        }
        if len > self.slot(index)?.capacity() || len > self.slot(source)?.capacity() {
            return Err(StorageError::TooLarge.into());
        }
        transfer::in_chunks(0..len, &mut |offset, chunk| {
            self.slot(source)?.read(offset, chunk)?;
            Ok(self.slot(index)?.write(offset, chunk)?)
        })?;
        // A staged image may be checked at its destination alone.
        self.state(source).awaits_check = false;
        self.note_stored(index, len, true);
        Ok(())
    }

    /// The manifest vouches for the content, so it needs no digest, and is read back instead.
    #[inline(never)]
    pub(super) fn write(&mut self, index: usize) -> Result<(), Error> {
        let content = self.get(index, Parameter::Content)?.bytes()?;
        let len = self.store(index, Some(content.len() as u32), content)?;
        self.note_stored(index, len, false);
        if self.starts_with(index, content)? { Ok(()) } else { Err(Error::ContentMismatch) }
    }

    fn store(&mut self, index: usize, size: Option<u32>, mut bytes: &[u8]) -> Result<u32, Error> {
        transfer::store(self.slot(index)?, size, &mut |to| Ok(transfer::take(&mut bytes, to)))
    }

    fn note_stored(&mut self, index: usize, len: u32, awaits_check: bool) {
        let state = self.state(index);
        (state.stored, state.matched, state.awaits_check) = (Some(len), None, awaits_check);
    }
}
