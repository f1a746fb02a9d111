//! What `suit show` calls the numbers of draft-ietf-suit-manifest-37, section 11.

use pqmote::suit::numbers::{command, member, parameter};

/// In the order in which they run.
pub const SEQUENCES: [(u8, &str); 5] = [
    (member::PAYLOAD_FETCH, "payload_fetch"),
    (member::INSTALL, "install"),
    (member::VALIDATE, "validate"),
    (member::LOAD, "load"),
    (member::INVOKE, "invoke"),
];

pub const COMMANDS: &[(i32, &str)] = &[
    (command::CHECK_VENDOR, "condition-vendor-identifier"),
    (command::CHECK_CLASS, "condition-class-identifier"),
    (command::IMAGE_MATCH, "condition-image-match"),
    (command::CHECK_SLOT, "condition-component-slot"),
    (command::CHECK_CONTENT, "condition-check-content"),
    (command::SET_COMPONENT_INDEX, "directive-set-component-index"),
    (command::ABORT, "condition-abort"),
    (command::TRY_EACH, "directive-try-each"),
    (command::WRITE, "directive-write"),
    (command::OVERRIDE_PARAMETERS, "directive-override-parameters"),
    (command::FETCH, "directive-fetch"),
    (command::COPY, "directive-copy"),
    (command::INVOKE, "directive-invoke"),
    (command::CHECK_DEVICE, "condition-device-identifier"),
    (command::SWAP, "directive-swap"),
    (command::RUN_SEQUENCE, "directive-run-sequence"),
];

pub const PARAMETERS: &[(i8, &str)] = &[
    (parameter::VENDOR_ID, "vendor_id"),
    (parameter::CLASS_ID, "class_id"),
    (parameter::IMAGE_DIGEST, "image_digest"),
    (parameter::COMPONENT_SLOT, "component_slot"),
    (parameter::STRICT_ORDER, "strict_order"),
    (parameter::SOFT_FAILURE, "soft_failure"),
    (parameter::IMAGE_SIZE, "image_size"),
    (parameter::CONTENT, "content"),
    (parameter::ENCRYPTION_INFO, "encryption_info"),
    (parameter::URI, "uri"),
    (parameter::SOURCE_COMPONENT, "source_component"),
    (parameter::INVOKE_ARGUMENTS, "invoke_args"),
    (parameter::DEVICE_ID, "device_id"),
    (parameter::FETCH_ARGUMENTS, "fetch_arguments"),
];

/// No device reads a manifest's texts.
pub const MANIFEST_TEXTS: &[(i64, &str)] = &[
    (1, "manifest_description"),
    (2, "update_description"),
    (3, "manifest_json_source"),
    (4, "manifest_yaml_source"),
];

pub const COMPONENT_TEXTS: &[(i64, &str)] = &[
    (1, "vendor_name"),
    (2, "model_name"),
    (3, "vendor_domain"),
    (4, "model_info"),
    (5, "component_description"),
    (6, "component_version"),
];

/// The name of `number` in `table`, or else the number.
pub fn name<N: Copy + Into<i128>>(table: &[(N, &str)], number: i128) -> String {
    let found = table.iter().find(|(known, _)| (*known).into() == number);
    found.map_or_else(|| number.to_string(), |(_, name)| (*name).into())
}
