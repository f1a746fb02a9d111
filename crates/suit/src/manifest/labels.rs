//! The labels of commands and parameters (sections 8.4.8 to 8.4.10).

use crate::Error;
use crate::cbor::{BYTES, Item, SIMPLE, TEXT, UNSIGNED};
pub(crate) use crate::numbers::command::*;
use crate::numbers::parameter;

/// Those that each component has come first.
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
    EncryptionInfo,
    StrictOrder,
    SoftFailure,
}

/// Each parameter in order, with its label and its major type.
static PARAMETERS: [(Parameter, i8, u8); 14] = [
    (Parameter::Vendor, parameter::VENDOR_ID, BYTES),
    (Parameter::Class, parameter::CLASS_ID, BYTES),
    (Parameter::Device, parameter::DEVICE_ID, BYTES),
    (Parameter::ImageDigest, parameter::IMAGE_DIGEST, BYTES),
    (Parameter::ImageSize, parameter::IMAGE_SIZE, UNSIGNED),
    (Parameter::ComponentSlot, parameter::COMPONENT_SLOT, UNSIGNED),
    (Parameter::Content, parameter::CONTENT, BYTES),
    (Parameter::Uri, parameter::URI, TEXT),
    (Parameter::SourceComponent, parameter::SOURCE_COMPONENT, UNSIGNED),
    (Parameter::InvokeArguments, parameter::INVOKE_ARGUMENTS, BYTES),
    (Parameter::FetchArguments, parameter::FETCH_ARGUMENTS, BYTES),
    (Parameter::EncryptionInfo, parameter::ENCRYPTION_INFO, BYTES),
    (Parameter::StrictOrder, parameter::STRICT_ORDER, SIMPLE),
    (Parameter::SoftFailure, parameter::SOFT_FAILURE, SIMPLE),
];

impl Parameter {
    pub(crate) const PER_COMPONENT: usize = Self::StrictOrder as usize;

    #[inline(never)]
    pub(crate) fn with_key(key: Item<'_>) -> Option<Self> {
        let label = key.label();
        PARAMETERS.iter().find(|(_, known, _)| i32::from(*known) == label).map(|entry| entry.0)
    }

    pub(crate) fn major_type(self) -> u8 {
        PARAMETERS[self as usize].2
    }

    pub(crate) fn missing(self) -> Error {
        Error::MissingParameter(PARAMETERS[self as usize].1)
    }
}
