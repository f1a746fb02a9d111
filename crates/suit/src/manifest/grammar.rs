//! Checks every command of a sequence before any runs, in the branches not taken too. So no update
//! stops halfway at something that this processor does not know.

use super::command::{Command, Commands, Parameter, Selection, component_index};
use crate::cbor::{Item, Reader};
use crate::digest::Hashes;
use crate::{Error, Malformed, limits};

/// The tag of a Private Enterprise Number.
const PEN_TAG: u64 = 112;

/// What a sequence may do besides checking conditions and setting parameters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rights {
    None,
    Store,
    StoreAndInvoke,
}

pub(super) struct Grammar<'h, 'a> {
    pub(super) hashes: &'h Hashes<'a>,
    pub(super) components: usize,
    pub(super) rights: Rights,
}

impl<'a> Grammar<'_, 'a> {
    /// Checks the sequence in the byte string that `wrapped` starts with, and returns it.
    pub(super) fn check(&self, mut wrapped: Reader<'a>) -> Result<Reader<'a>, Error> {
        self.sequence(&mut wrapped, 0)
    }

    fn sequence(&self, wrapped: &mut Reader<'a>, depth: usize) -> Result<Reader<'a>, Error> {
        if depth > limits::SEQUENCE_DEPTH {
            return Err(Malformed::TooDeep.into());
        }
        let sequence = super::open(wrapped)?;
        let mut commands = Commands::new(sequence)?;
        let mut must_select = depth == 0 && self.components > 1;
        while let Some((command, mut argument)) = commands.next()? {
            if core::mem::take(&mut must_select) && !matches!(command, Command::SetComponentIndex) {
                return Err(Malformed::NoComponentIndex.into());
            }
            match command {
                Command::SetComponentIndex => _ = Selection::read(argument, self.components)?,
                Command::OverrideParameters => self.parameters(argument, depth)?,
                Command::RunSequence => _ = self.sequence(&mut argument, depth + 1)?,
                Command::TryEach => {
                    let len = argument.array()?;
                    if len < 2 {
                        return Err(Malformed::UnexpectedItem.into());
                    }
                    for index in 0..len {
                        // Only the last may be nil.
                        if index == 0 || argument.rest() != [0xF6] {
                            self.sequence(&mut argument, depth + 1)?;
                        }
                    }
                }
                Command::Write | Command::Fetch | Command::Copy if self.rights < Rights::Store => {
                    return Err(Malformed::Misplaced.into());
                }
                Command::Invoke if self.rights < Rights::StoreAndInvoke => {
                    return Err(Malformed::Misplaced.into());
                }
                // A reporting policy, which is a hint.
                _ => _ = argument.unsigned()?,
            }
        }
        Ok(sequence)
    }

    #[inline(never)]
    fn parameters(&self, mut map: Reader<'a>, depth: usize) -> Result<(), Error> {
        use Parameter::*;
        for _ in 0..map.map()? {
            let (parameter, mut value) = Parameter::read(&mut map)?;
            let mut rest = value;
            match (parameter, rest.item()?) {
                (Vendor | Class | Device, Item::Bytes(id)) if id.len() == 16 => {}
                (Vendor, Item::Tag(PEN_TAG)) => _ = rest.bytes()?,
                (ImageDigest, _) => _ = self.hashes.read(&mut value.embedded()?)?,
                (SourceComponent, _) => _ = component_index(&mut value, self.components)?,
                (SoftFailure, _) if depth == 0 => return Err(Malformed::Misplaced.into()),
                (ImageSize | ComponentSlot, Item::Unsigned(_))
                | (Content | InvokeArguments | FetchArguments, Item::Bytes(_))
                | (Uri, Item::Text(_))
                | (StrictOrder | SoftFailure, Item::Bool(_)) => {}
                _ => return Err(Malformed::UnexpectedItem.into()),
            }
        }
        Ok(())
    }
}
