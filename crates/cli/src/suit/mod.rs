//! SUIT envelopes on a host (draft-ietf-suit-manifest-37): writing, signing and describing them.
//!
//! No verdict is made here. [`device`] asks the code that runs on the chip.

mod cbor;
pub mod cose;
pub mod describe;
pub mod device;
pub mod digest;
pub mod encryption;
mod envelope;
mod file;
pub mod hex_file;
pub mod identity;
pub mod image;
pub mod manifest;
mod names;
pub mod outline;
pub mod output;
mod payloads;
pub mod signers;

pub use envelope::Envelope;
pub use file::EnvelopeFile;
