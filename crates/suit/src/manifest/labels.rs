//! The labels of commands and parameters (sections 8.4.8 to 8.4.10).

use crate::Error;
use crate::cbor::{BYTES, Item, SIMPLE, TEXT, UNSIGNED};

pub(crate) const CHECK_VENDOR: i32 = 1;
pub(crate) const CHECK_CLASS: i32 = 2;
pub(crate) const IMAGE_MATCH: i32 = 3;
pub(crate) const CHECK_SLOT: i32 = 5;
pub(crate) const CHECK_CONTENT: i32 = 6;
pub(crate) const SET_COMPONENT_INDEX: i32 = 12;
pub(crate) const ABORT: i32 = 14;
pub(crate) const TRY_EACH: i32 = 15;
pub(crate) const WRITE: i32 = 18;
pub(crate) const OVERRIDE_PARAMETERS: i32 = 20;
pub(crate) const FETCH: i32 = 21;
pub(crate) const COPY: i32 = 22;
pub(crate) const INVOKE: i32 = 23;
pub(crate) const CHECK_DEVICE: i32 = 24;
pub(crate) const RUN_SEQUENCE: i32 = 32;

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
    StrictOrder,
    SoftFailure,
}

/// Each parameter in order, with its label and its major type.
static PARAMETERS: [(Parameter, i8, u8); 13] = [
    (Parameter::Vendor, 1, BYTES),
    (Parameter::Class, 2, BYTES),
    (Parameter::Device, 24, BYTES),
    (Parameter::ImageDigest, 3, BYTES),
    (Parameter::ImageSize, 14, UNSIGNED),
    (Parameter::ComponentSlot, 5, UNSIGNED),
    (Parameter::Content, 18, BYTES),
    (Parameter::Uri, 21, TEXT),
    (Parameter::SourceComponent, 22, UNSIGNED),
    (Parameter::InvokeArguments, 23, BYTES),
    (Parameter::FetchArguments, 25, BYTES),
    (Parameter::StrictOrder, 12, SIMPLE),
    (Parameter::SoftFailure, 13, SIMPLE),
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
