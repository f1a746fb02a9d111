//! The conditions that need no slot (section 8.4.9). One whose parameter is not set fails like any other.

use super::Machine;
use crate::cbor::{Item, TAG};
use crate::manifest::labels::*;
use crate::{Error, Identifier, Identify};

impl Machine<'_> {
    pub(super) fn identify(
        &mut self,
        device: &dyn Identify,
        index: usize,
        condition: i32,
    ) -> Result<(), Error> {
        let (parameter, refusal) = match condition {
            CHECK_VENDOR => (Parameter::Vendor, Error::WrongVendor),
            CHECK_CLASS => (Parameter::Class, Error::WrongClass),
            CHECK_DEVICE => (Parameter::Device, Error::WrongDevice),
            _ => return Err(Error::Aborted),
        };
        let id = identifier(parameter, self.require(index, parameter)?);
        if !device.has(self.component(index), id) {
            return Err(refusal);
        }
        self.identified.vendor |= u8::from(parameter == Parameter::Vendor) << index;
        self.identified.class |= u8::from(parameter == Parameter::Class) << index;
        Ok(())
    }
}

fn identifier(parameter: Parameter, value: Item<'_>) -> Identifier<'_> {
    match (value.0.last_chunk().filter(|_| !value.is(TAG)), parameter) {
        (None, _) => Identifier::EnterpriseNumber(value.inner().content()),
        (Some(uuid), Parameter::Vendor) => Identifier::Vendor(uuid),
        (Some(uuid), Parameter::Class) => Identifier::Class(uuid),
        (Some(uuid), _) => Identifier::Device(uuid),
    }
}
