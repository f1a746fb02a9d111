//! The numbers of SUIT (draft-ietf-suit-manifest-37, section 11) and of COSE. The command writes
//! envelopes with these too.

pub const ENVELOPE_TAG: u8 = 107;
/// The tag of a Private Enterprise Number.
pub const PEN_TAG: usize = 112;

/// Members of the envelope.
pub const AUTHENTICATION: u8 = 2;
pub const MANIFEST: u8 = 3;

/// Members of the manifest.
pub mod member {
    pub const VERSION: u8 = 1;
    pub const SEQUENCE_NUMBER: u8 = 2;
    pub const COMMON: u8 = 3;
    pub const REFERENCE_URI: u8 = 4;
    pub const VALIDATE: u8 = 7;
    pub const LOAD: u8 = 8;
    pub const INVOKE: u8 = 9;
    pub const PAYLOAD_FETCH: u8 = 16;
    pub const INSTALL: u8 = 20;
    pub const TEXT: u8 = 23;
}

/// Members of the manifest's common part.
pub mod common {
    pub const COMPONENTS: u8 = 2;
    pub const SHARED: u8 = 4;
}

/// Conditions and directives (sections 8.4.9 and 8.4.10).
pub mod command {
    pub const CHECK_VENDOR: i32 = 1;
    pub const CHECK_CLASS: i32 = 2;
    pub const IMAGE_MATCH: i32 = 3;
    pub const CHECK_SLOT: i32 = 5;
    pub const CHECK_CONTENT: i32 = 6;
    pub const SET_COMPONENT_INDEX: i32 = 12;
    pub const ABORT: i32 = 14;
    pub const TRY_EACH: i32 = 15;
    pub const WRITE: i32 = 18;
    pub const OVERRIDE_PARAMETERS: i32 = 20;
    pub const FETCH: i32 = 21;
    pub const COPY: i32 = 22;
    pub const INVOKE: i32 = 23;
    pub const CHECK_DEVICE: i32 = 24;
    /// No device runs it.
    pub const SWAP: i32 = 31;
    pub const RUN_SEQUENCE: i32 = 32;
}

/// Section 8.4.8.
pub mod parameter {
    pub const VENDOR_ID: i8 = 1;
    pub const CLASS_ID: i8 = 2;
    pub const IMAGE_DIGEST: i8 = 3;
    pub const COMPONENT_SLOT: i8 = 5;
    pub const STRICT_ORDER: i8 = 12;
    pub const SOFT_FAILURE: i8 = 13;
    pub const IMAGE_SIZE: i8 = 14;
    pub const CONTENT: i8 = 18;
    /// Of draft-ietf-suit-firmware-encryption-24.
    pub const ENCRYPTION_INFO: i8 = 19;
    pub const URI: i8 = 21;
    pub const SOURCE_COMPONENT: i8 = 22;
    pub const INVOKE_ARGUMENTS: i8 = 23;
    pub const DEVICE_ID: i8 = 24;
    pub const FETCH_ARGUMENTS: i8 = 25;
}

/// RFC 9052, and IANA's registry of COSE algorithms.
pub mod cose {
    pub const SIGN1_TAG: usize = 18;
    pub const ENCRYPT_TAG: usize = 96;

    /// Headers.
    pub const ALGORITHM: u8 = 1;
    pub const CRITICAL: u8 = 2;
    pub const KEY_ID: u8 = 4;
    pub const IV: u8 = 5;
    /// Of a recipient: its KEM's ciphertext, under the label that COSE-HPKE has for that.
    pub const ENCAPSULATED_KEY: i8 = -4;

    pub const ES256: i32 = -7;
    pub const EDDSA: i32 = -8;
    pub const ESP256: i32 = -9;
    pub const SHA_256: i32 = -16;
    pub const ED25519: i32 = -19;
    pub const HSS_LMS: i32 = -46;
    pub const ML_DSA_44: i32 = -48;
    pub const ML_DSA_65: i32 = -49;
    pub const ML_DSA_87: i32 = -50;
    pub const A256_CTR: i32 = -65532;

    /// Private use: COSE has no number for these.
    pub const FALCON_512: i32 = -65537;
    pub const FALCON_1024: i32 = -65538;
    pub const SHA3_256: i32 = -65539;
    pub const ML_KEM_768_A256_KW: i32 = -65540;
    pub const ML_KEM_1024_A256_KW: i32 = -65541;
    pub const SLH_DSA_SHA2_128S: i32 = -65542;
}
