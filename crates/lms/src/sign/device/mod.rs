//! Signing on a microcontroller, with the index and the trees in NOR flash.

#[cfg(feature = "embedded-storage-async-04")]
pub mod asynch;
mod blocking;
mod entry;
mod error;
mod known_answer;
mod layout;
mod record;

pub use blocking::{DeviceSigner, DeviceSigning, FlashIndex};
pub use error::{DeviceError, RecordError};
pub use record::KEY_RECORD_LEN;
