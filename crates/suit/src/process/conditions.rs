//! The conditions (section 8.4.9). One whose parameter is not set fails like any other.

use subtle::{Choice, ConstantTimeEq};

use super::machine::{Machine, Stop};
use crate::cbor::Item;
use crate::manifest::command::{Condition, Parameter};
use crate::{Error, Identifier, Malformed, StorageError, transfer};

fn require(is_met: bool, otherwise: Error) -> Result<(), Stop> {
    if is_met { Ok(()) } else { Err(Stop::Unmet(otherwise)) }
}

impl Machine<'_, '_> {
    #[inline(never)]
    pub(super) fn check(&mut self, index: usize, condition: Condition) -> Result<(), Stop> {
        match condition {
            Condition::Vendor => {
                require(self.has_id(index, Parameter::Vendor)?, Error::WrongVendor)?;
                self.has_vendor = true;
                Ok(())
            }
            Condition::Class => {
                require(self.has_id(index, Parameter::Class)?, Error::WrongClass)?;
                self.has_class = true;
                Ok(())
            }
            Condition::Device => {
                require(self.has_id(index, Parameter::Device)?, Error::WrongDevice)
            }
            Condition::ImageMatch => self.image_match(index),
            Condition::ComponentSlot => {
                let mut wanted = self.get(index, Parameter::ComponentSlot).map_err(Stop::Unmet)?;
                let actual = self.storage.slot_index(self.manifest.components.get(index)?);
                require(wanted.unsigned()? == actual.into(), Error::WrongSlot)
            }
            Condition::CheckContent => {
                let content = self.get(index, Parameter::Content).map_err(Stop::Unmet)?.bytes()?;
                require(self.starts_with(index, content)?, Error::ContentMismatch)
            }
            Condition::Abort => Err(Stop::Unmet(Error::Aborted)),
        }
    }

    #[inline(never)]
    fn has_id(&mut self, index: usize, parameter: Parameter) -> Result<bool, Stop> {
        let mut value = self.get(index, parameter).map_err(Stop::Unmet)?;
        let id = match value.item()? {
            Item::Bytes(bytes) => {
                let uuid = bytes.try_into().or(Err(Malformed::UnexpectedItem))?;
                match parameter {
                    Parameter::Vendor => Identifier::Vendor(uuid),
                    Parameter::Class => Identifier::Class(uuid),
                    _ => Identifier::Device(uuid),
                }
            }
            _ => Identifier::EnterpriseNumber(value.bytes()?),
        };
        Ok(self.device.has(self.manifest.components.get(index)?, id))
    }

    /// With no image-size, the image is what this procedure stored.
    fn image_match(&mut self, index: usize) -> Result<(), Stop> {
        let missing = |parameter: Parameter| Stop::Unmet(parameter.missing());
        let digest = self.offset(index, Parameter::ImageDigest);
        let digest = digest.ok_or(missing(Parameter::ImageDigest))?;
        let stored = self.state(index).stored;
        let len = self.size(index)?.or(stored).ok_or(missing(Parameter::ImageSize))?;
        require(stored.is_none_or(|stored| stored == len), Error::WrongSize)?;
        let expected = digest.expected(self.manifest)?;
        let slot = self.slot(index)?;
        require(len <= slot.capacity(), StorageError::TooLarge.into())?;
        require(transfer::holds(slot, len, &expected)?, Error::ImageMismatch)?;
        let state = self.state(index);
        (state.matched, state.awaits_check) = (Some((digest, len)), false);
        Ok(())
    }

    /// The time that this takes does not depend on where the bytes differ.
    #[inline(never)]
    pub(super) fn starts_with(&mut self, index: usize, mut content: &[u8]) -> Result<bool, Error> {
        let (slot, len) = (self.slot(index)?, content.len() as u32);
        if len > slot.capacity() {
            return Ok(false);
        }
        let mut is_equal = Choice::from(1);
        transfer::scan(slot, 0..len, &mut |part| {
            is_equal &= content.split_off(..part.len()).unwrap_or_default().ct_eq(part);
            Ok(())
        })?;
        Ok(is_equal.into())
    }
}
