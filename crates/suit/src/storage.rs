//! Where images lie.

use core::fmt;
use core::num::NonZeroU32;
use core::ops::Range;

use pqmote_core::bytes;

use crate::ComponentId;

/// The bytes that are read or written at a time, in a buffer on the stack.
pub const CHUNK_LEN: usize = 256;

/// The largest unit in which a flash reads or writes.
pub(crate) const WORD_LEN: usize = 32;

/// Why a slot could not be read or written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum StorageError {
    /// The data does not fit the slot.
    TooLarge,
    /// The slot cannot be written.
    ReadOnly,
    /// A range is not made of whole pages within its flash.
    BadRange,
    /// The memory or its driver failed.
    Failed,
}

impl fmt::Display for StorageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLarge => "the data does not fit its slot",
            Self::ReadOnly => "the slot is read-only",
            Self::BadRange => "the range is not made of whole pages within the flash",
            Self::Failed => "the memory or its driver failed",
        })
    }
}

impl core::error::Error for StorageError {}

/// The memory that holds one image.
pub trait Slot {
    /// The most bytes that it holds.
    fn capacity(&self) -> u32;

    /// Fills `buffer` from any `offset`.
    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError>;

    /// Stores the next chunk of an image. Offset 0 starts a new one, the chunks come in order,
    /// and all but the last have [`CHUNK_LEN`] bytes.
    fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError>;

    /// Lets a download resume, by giving the length of a sector. That must be a multiple of 32.
    ///
    /// [`write`](Self::write) must then also take chunks of any multiple of 32 bytes, and begin again
    /// at the start of any sector, with the bytes before it kept. They must outlast a reset.
    fn sector_len(&self) -> Option<NonZeroU32> {
        None
    }

    /// The whole slot, if it is in the address space. It is then hashed without a copy.
    fn mapped(&self) -> Option<&[u8]> {
        None
    }
}

impl<S: Slot + ?Sized> Slot for &mut S {
    fn capacity(&self) -> u32 {
        S::capacity(self)
    }

    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError> {
        S::read(self, offset, buffer)
    }

    fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError> {
        S::write(self, offset, chunk)
    }

    fn sector_len(&self) -> Option<NonZeroU32> {
        S::sector_len(self)
    }

    fn mapped(&self) -> Option<&[u8]> {
        S::mapped(self)
    }
}

/// Moves bytes from the front of `source` to `buffer`, and returns how many.
pub(crate) fn take(source: &mut &[u8], buffer: &mut [u8]) -> usize {
    let len = source.len().min(buffer.len());
    bytes::copy(buffer, source);
    *source = source.get(len..).unwrap_or_default();
    len
}

fn span(offset: u32, len: usize) -> Range<usize> {
    offset as usize..(offset as usize).saturating_add(len)
}

/// A read-only slot in the address space, such as the flash that code runs from.
#[derive(Debug, Clone, Copy)]
pub struct MappedSlot<'a>(pub &'a [u8]);

impl Slot for MappedSlot<'_> {
    fn capacity(&self) -> u32 {
        self.0.len().try_into().unwrap_or(u32::MAX)
    }

    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError> {
        bytes::copy(buffer, self.0.get(span(offset, buffer.len())).ok_or(StorageError::TooLarge)?);
        Ok(())
    }

    fn write(&mut self, _: u32, _: &[u8]) -> Result<(), StorageError> {
        Err(StorageError::ReadOnly)
    }

    fn mapped(&self) -> Option<&[u8]> {
        Some(self.0)
    }
}

/// A slot in RAM.
#[derive(Debug)]
pub struct RamSlot<'a>(pub &'a mut [u8]);

impl Slot for RamSlot<'_> {
    fn capacity(&self) -> u32 {
        MappedSlot(self.0).capacity()
    }

    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), StorageError> {
        MappedSlot(self.0).read(offset, buffer)
    }

    fn write(&mut self, offset: u32, chunk: &[u8]) -> Result<(), StorageError> {
        let to = self.0.get_mut(span(offset, chunk.len())).ok_or(StorageError::TooLarge)?;
        bytes::copy(to, chunk);
        Ok(())
    }

    fn mapped(&self) -> Option<&[u8]> {
        Some(self.0)
    }
}

/// The components of a device. A [`Component`] is one, and a pair of storages has those of both.
pub trait Storage {
    /// The slot of the component `id`, if the device has it. No two ids may share memory.
    fn slot(&mut self, id: ComponentId<'_>) -> Option<&mut dyn Slot>;

    /// Which of the component's slots that is, for the component-slot condition.
    fn slot_index(&mut self, _id: ComponentId<'_>) -> u32 {
        0
    }
}

impl<S: Storage + ?Sized> Storage for &mut S {
    fn slot(&mut self, id: ComponentId<'_>) -> Option<&mut dyn Slot> {
        S::slot(self, id)
    }

    fn slot_index(&mut self, id: ComponentId<'_>) -> u32 {
        S::slot_index(self, id)
    }
}

impl<A: Storage, B: Storage> Storage for (A, B) {
    fn slot(&mut self, id: ComponentId<'_>) -> Option<&mut dyn Slot> {
        self.0.slot(id).or_else(|| self.1.slot(id))
    }

    fn slot_index(&mut self, id: ComponentId<'_>) -> u32 {
        if self.0.slot(id).is_some() { self.0.slot_index(id) } else { self.1.slot_index(id) }
    }
}

/// A slot under a component id.
#[derive(Debug)]
pub struct Component<'a, S> {
    id: &'a [&'a [u8]],
    slot: S,
    index: u32,
}

impl<'a, S: Slot> Component<'a, S> {
    /// The component whose id has these segments.
    pub const fn new(id: &'a [&'a [u8]], slot: S) -> Self {
        Self { id, slot, index: 0 }
    }

    /// The component `[h'00']`, which `pqmote suit create` addresses.
    pub const fn main(slot: S) -> Self {
        Self::new(&[&[0]], slot)
    }

    /// Sets the slot's index, which is 0 otherwise.
    #[must_use]
    pub const fn with_slot_index(mut self, index: u32) -> Self {
        self.index = index;
        self
    }
}

impl<S: Slot> Storage for Component<'_, S> {
    fn slot(&mut self, id: ComponentId<'_>) -> Option<&mut dyn Slot> {
        if id.is(self.id) { Some(&mut self.slot) } else { None }
    }

    fn slot_index(&mut self, _: ComponentId<'_>) -> u32 {
        self.index
    }
}
