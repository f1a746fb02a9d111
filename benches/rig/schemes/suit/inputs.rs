//! The inputs of the update programs.

use pqmote::suit::Identity;
use pqmote_runtime::input;

/// The device that the benchmarks' updates are for.
pub const MEASURED_DEVICE: Identity = Identity::named("arm.com", "suit");
/// The demo's.
pub const LAMP: Identity = Identity::named("example.com", "lamp");

input! {
    pub struct Update<'a> {
        /// An LMS public key.
        pub key: &'a [u8],
        pub image: &'a [u8],
        pub envelope: &'a [u8],
    }
}

input! {
    /// What the demo's board finds when it is powered on.
    pub struct PowerOn<'a> {
        /// The scheme of the trusted key, as `--alg` names it.
        pub scheme: &'a [u8],
        /// A key of that scheme in generation 1, or empty.
        pub spare_key: &'a [u8],
        /// Of an ML-KEM-768 key, or empty.
        pub seed: &'a [u8],
        /// With no update, the envelope is empty.
        pub update: Update<'a>,
        /// Whether the application fails its self-test.
        pub is_faulty: bool,
        /// Whether the bootloader may install the update that it has reverted.
        pub may_retry: bool,
    }
}
