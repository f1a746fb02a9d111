//! The directives that store an image (section 8.4.10).

use super::machine::{Machine, Offset};
use crate::cbor::Item;
use crate::manifest::labels::{COPY, FETCH, Parameter};
use crate::{Error, Fetch, Malformed, Slot, StorageError, transfer};

impl<'a> Machine<'_, 'a> {
    /// Runs fetch, copy or write.
    pub(super) fn direct(
        &mut self,
        command: i32,
        index: usize,
        fetcher: &mut dyn Fetch,
    ) -> Result<(), Error> {
        let (len, awaits_check) = match command {
            FETCH => (self.fetch(index, fetcher)?, true),
            COPY => (self.copy(index)?, true),
            _ => (self.write(index)?, false),
        };
        let state = self.state(index);
        (state.len, state.is_stored) = (len, true);
        (state.matched, state.awaits_check) = (Offset::default(), awaits_check);
        Ok(())
    }

    /// A URI that is a key of the envelope names an integrated payload.
    fn fetch(&mut self, index: usize, fetcher: &mut dyn Fetch) -> Result<u32, Error> {
        let (uri, size) = (self.require(index, Parameter::Uri)?, self.size(index));
        let payload = self.manifest.envelope.map().items().value_of(uri);
        if payload.is_present() {
            return self.store_bytes(index, size, payload.content());
        }
        let uri = str::from_utf8(uri.content()).or(Err(Malformed::UnexpectedItem))?;
        fetcher.open(uri, self.get(index, Parameter::FetchArguments).content())?;
        transfer::store(self.known(index)?, size, &mut |buffer| Ok(fetcher.read(buffer)?))
    }

    fn copy(&mut self, index: usize) -> Result<u32, Error> {
        let source = self.require(index, Parameter::SourceComponent)?.count();
        if source == index {
            return Err(Error::CopyOntoItself);
        }
        let (size, from) = (self.size(index), self.state(source));
        let len = from.is_stored.then_some(from.len).or(self.size(source)).or(size);
        let len = len.ok_or(Parameter::ImageSize.missing())?;
        if size.is_some_and(|size| size != len) {
            return Err(Error::WrongSize);
        }
        if len > self.known(index)?.capacity() || len > self.known(source)?.capacity() {
            return Err(StorageError::TooLarge.into());
        }
        let [from, to] = [source, index].map(|index| self.manifest.component(index));
        transfer::in_chunks(0..len, &mut |offset, chunk| {
            self.storage.slot(from).ok_or(Error::UnknownComponent)?.read(offset, chunk)?;
            Ok(self.storage.slot(to).ok_or(Error::UnknownComponent)?.write(offset, chunk)?)
        })?;
        // A staged image may be checked at its destination alone.
        self.state(source).awaits_check = false;
        Ok(len)
    }

    /// The manifest vouches for the content, so it needs no digest, and is read back instead.
    fn write(&mut self, index: usize) -> Result<u32, Error> {
        let content = self.require(index, Parameter::Content)?.content();
        let len = self.store_bytes(index, Some(content.len() as u32), content)?;
        self.check_content(index, content).map(|()| len)
    }

    fn store_bytes(
        &mut self,
        index: usize,
        size: Option<u32>,
        mut from: &[u8],
    ) -> Result<u32, Error> {
        transfer::store(self.known(index)?, size, &mut |to| Ok(transfer::take(&mut from, to)))
    }

    fn known(&mut self, index: usize) -> Result<&mut dyn Slot, Error> {
        self.slot(index).ok_or(Error::UnknownComponent)
    }

    fn require(&mut self, index: usize, parameter: Parameter) -> Result<Item<'a>, Error> {
        Some(self.get(index, parameter))
            .filter(|value| value.is_present())
            .ok_or(parameter.missing())
    }
}
