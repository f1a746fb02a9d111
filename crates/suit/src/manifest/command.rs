//! The commands and parameters of a sequence (sections 8.4.6 to 8.4.10).

use crate::cbor::{Item, Reader};
use crate::{Error, Malformed, limits};

#[derive(Clone, Copy)]
pub(crate) enum Condition {
    Vendor,
    Class,
    Device,
    ImageMatch,
    ComponentSlot,
    CheckContent,
    Abort,
}

#[derive(Clone, Copy)]
pub(crate) enum Command {
    Check(Condition),
    SetComponentIndex,
    TryEach,
    RunSequence,
    OverrideParameters,
    Write,
    Fetch,
    Copy,
    Invoke,
}

/// The commands that are still to be read.
pub(crate) struct Commands<'a>(Reader<'a>);

impl<'a> Commands<'a> {
    /// `sequence` holds one array, and nothing after it.
    pub(crate) fn new(mut sequence: Reader<'a>) -> Result<Self, Malformed> {
        match sequence.array()? {
            len if len > 0 && len % 2 == 0 => Ok(Self(sequence)),
            _ => Err(Malformed::UnexpectedItem),
        }
    }

    /// The next command, with its argument or its reporting policy.
    #[inline(never)]
    pub(crate) fn next(&mut self) -> Result<Option<(Command, Reader<'a>)>, Error> {
        if self.0.rest().is_empty() {
            return Ok(None);
        }
        let command = match self.0.label()? {
            1 => Command::Check(Condition::Vendor),
            2 => Command::Check(Condition::Class),
            3 => Command::Check(Condition::ImageMatch),
            5 => Command::Check(Condition::ComponentSlot),
            6 => Command::Check(Condition::CheckContent),
            12 => Command::SetComponentIndex,
            14 => Command::Check(Condition::Abort),
            15 => Command::TryEach,
            18 => Command::Write,
            20 => Command::OverrideParameters,
            21 => Command::Fetch,
            22 => Command::Copy,
            23 => Command::Invoke,
            24 => Command::Check(Condition::Device),
            32 => Command::RunSequence,
            other => return Err(Error::UnknownCommand(other)),
        };
        Ok(Some((command, Reader::new(self.0.skip()?))))
    }
}

/// The parameters that each component has come first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Parameter {
    Vendor,
    Class,
    Device,
    ImageDigest,
    ImageSize,
    ComponentSlot,
    Content,
    Uri,
    SourceComponent,
    InvokeArguments,
    FetchArguments,
    StrictOrder,
    SoftFailure,
}

impl Parameter {
    pub(crate) const PER_COMPONENT: usize = Self::StrictOrder as usize;

    /// In the order of the variants.
    const LABELS: [(Self, u8); 13] = [
        (Self::Vendor, 1),
        (Self::Class, 2),
        (Self::Device, 24),
        (Self::ImageDigest, 3),
        (Self::ImageSize, 14),
        (Self::ComponentSlot, 5),
        (Self::Content, 18),
        (Self::Uri, 21),
        (Self::SourceComponent, 22),
        (Self::InvokeArguments, 23),
        (Self::FetchArguments, 25),
        (Self::StrictOrder, 12),
        (Self::SoftFailure, 13),
    ];

    /// Reads one entry of override-parameters.
    pub(crate) fn read<'a>(map: &mut Reader<'a>) -> Result<(Self, Reader<'a>), Error> {
        let label = map.label()?;
        let known = Self::LABELS.iter().find(|(_, known)| i32::from(*known) == label);
        Ok((known.ok_or(Error::UnknownParameter(label))?.0, Reader::new(map.skip()?)))
    }

    pub(crate) fn missing(self) -> Error {
        Error::MissingParameter(Self::LABELS[self as usize].1.into())
    }
}

/// The component indices that commands apply to, in order (section 6.5).
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    indices: [u8; limits::COMPONENTS],
    len: u8,
}

impl Selection {
    pub(crate) fn one(index: usize) -> Self {
        Self { indices: [index as u8; limits::COMPONENTS], len: 1 }
    }

    /// Reads the argument of set-component-index, in a manifest of `components`.
    pub(crate) fn read(mut argument: Reader<'_>, components: usize) -> Result<Self, Malformed> {
        let whole = argument;
        let (len, is_all) = match argument.item()? {
            Item::Bool(true) => (components, true),
            Item::Array(len @ 1..=limits::COMPONENTS) => (len, false),
            Item::Array(1..) => return Err(Malformed::TooManyComponents),
            _ => return Ok(Self::one(component_index(&mut { whole }, components)?)),
        };
        let mut indices = [0; limits::COMPONENTS];
        for (place, index) in indices.iter_mut().enumerate().take(len) {
            *index = if is_all { place } else { component_index(&mut argument, components)? } as u8;
        }
        Ok(Self { indices, len: len as u8 })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.indices.iter().take(self.len.into()).map(|index| usize::from(*index))
    }
}

pub(crate) fn component_index(from: &mut Reader<'_>, count: usize) -> Result<usize, Malformed> {
    let index = usize::try_from(from.unsigned()?).ok();
    index.filter(|index| *index < count).ok_or(Malformed::IndexOutOfRange)
}
