//! The inside of the `pqmote` command, for its fuzz targets. **None of it is a public API.**
//!
//! A file goes one way: `format` turns its bytes into a typed key of a `scheme`, and `signer` turns
//! a private key into signatures. Each module uses only those above it here.

#![doc(hidden)]

pub mod redaction;

pub mod report;

pub mod passphrase;

pub mod storage;

pub mod message;

pub mod scheme;

pub mod format;

pub mod input;

pub mod token;

pub mod source;

pub mod output;

pub mod custody;

pub mod signer;

pub mod suit;

pub mod mcuboot;

pub mod tls;

pub mod args;

pub mod commands;
