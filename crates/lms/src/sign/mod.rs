//! Key generation and signing.

mod cache;
mod confirm;
#[cfg(feature = "embedded-storage-03")]
mod device;
mod fast_verify;
mod private_key;
mod row;
mod signing_key;
mod stack;
mod store;
mod tree;
mod write;

pub use cache::{CacheStatus, Progress};
#[cfg(feature = "embedded-storage-async-04")]
pub use device::asynch;
#[cfg(feature = "embedded-storage-03")]
pub use device::{
    DeviceError, DeviceSigner, DeviceSigning, FlashIndex, KEY_RECORD_LEN, RecordError,
};
pub use fast_verify::Candidate;
pub use private_key::{PrivateKey, PublicKey};
pub use row::Join;
pub use signing_key::{SignError, Signing, SigningKey};
pub use store::IndexStore;
#[cfg(feature = "hazmat")]
pub(crate) use tree::Tree;
