//! The numbers of draft-ietf-suit-manifest-37, section 11, and their names.

pub const ENVELOPE_TAG: u64 = 107;

/// Members of the envelope.
pub const AUTHENTICATION: i64 = 2;
pub const MANIFEST: i64 = 3;

/// Members of the manifest.
pub mod member {
    pub const VERSION: i64 = 1;
    pub const SEQUENCE_NUMBER: i64 = 2;
    pub const COMMON: i64 = 3;
    pub const REFERENCE_URI: i64 = 4;
    pub const VALIDATE: i64 = 7;
    pub const LOAD: i64 = 8;
    pub const INVOKE: i64 = 9;
    pub const PAYLOAD_FETCH: i64 = 16;
    pub const INSTALL: i64 = 20;
    pub const TEXT: i64 = 23;

    /// In the order in which they run.
    pub const SEQUENCES: [(i64, &str); 5] = [
        (PAYLOAD_FETCH, "payload_fetch"),
        (INSTALL, "install"),
        (VALIDATE, "validate"),
        (LOAD, "load"),
        (INVOKE, "invoke"),
    ];
}

/// Members of the manifest's common part.
pub mod common {
    pub const COMPONENTS: i64 = 2;
    pub const SHARED_SEQUENCE: i64 = 4;
}

pub mod command {
    pub const VENDOR_ID: i64 = 1;
    pub const CLASS_ID: i64 = 2;
    pub const IMAGE_MATCH: i64 = 3;
    pub const SET_COMPONENT_INDEX: i64 = 12;
    pub const TRY_EACH: i64 = 15;
    pub const OVERRIDE_PARAMETERS: i64 = 20;
    pub const FETCH: i64 = 21;
    pub const INVOKE: i64 = 23;
    pub const RUN_SEQUENCE: i64 = 32;

    pub const NAMES: &[(i64, &str)] = &[
        (VENDOR_ID, "condition-vendor-identifier"),
        (CLASS_ID, "condition-class-identifier"),
        (IMAGE_MATCH, "condition-image-match"),
        (5, "condition-component-slot"),
        (6, "condition-check-content"),
        (SET_COMPONENT_INDEX, "directive-set-component-index"),
        (14, "condition-abort"),
        (TRY_EACH, "directive-try-each"),
        (18, "directive-write"),
        (OVERRIDE_PARAMETERS, "directive-override-parameters"),
        (FETCH, "directive-fetch"),
        (22, "directive-copy"),
        (INVOKE, "directive-invoke"),
        (24, "condition-device-identifier"),
        (31, "directive-swap"),
        (RUN_SEQUENCE, "directive-run-sequence"),
    ];
}

pub mod parameter {
    pub const VENDOR_ID: i64 = 1;
    pub const CLASS_ID: i64 = 2;
    pub const IMAGE_DIGEST: i64 = 3;
    pub const IMAGE_SIZE: i64 = 14;
    pub const URI: i64 = 21;
    pub const DEVICE_ID: i64 = 24;

    pub const NAMES: &[(i64, &str)] = &[
        (VENDOR_ID, "vendor_id"),
        (CLASS_ID, "class_id"),
        (IMAGE_DIGEST, "image_digest"),
        (5, "component_slot"),
        (12, "strict_order"),
        (13, "soft_failure"),
        (IMAGE_SIZE, "image_size"),
        (18, "content"),
        (URI, "uri"),
        (22, "source_component"),
        (23, "invoke_args"),
        (DEVICE_ID, "device_id"),
        (25, "fetch_arguments"),
    ];
}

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
pub fn name(table: &[(i64, &str)], number: i128) -> String {
    let found = table.iter().find(|(known, _)| i128::from(*known) == number);
    found.map_or_else(|| number.to_string(), |(_, name)| (*name).into())
}
