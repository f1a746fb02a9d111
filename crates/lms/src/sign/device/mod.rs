//! Signing on a microcontroller, with the index and the trees in NOR flash.

mod area;
mod error;
mod index;
mod known_answer;
mod layout;
mod record;
mod signer;
mod traversal;

pub use error::{DeviceError, RecordError};
pub use index::FlashIndex;
pub use record::KEY_RECORD_LEN;
pub use signer::{DeviceSigner, DeviceSigning};

use embedded_storage::nor_flash::ErrorType;

type Failure<F> = crate::SignError<DeviceError<<F as ErrorType>::Error>>;
