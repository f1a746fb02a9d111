//! The inside of the `pqmote` command, for its fuzz targets. **None of it is a public API.**

#![doc(hidden)]

pub mod args;
pub mod commands;
pub mod input;
pub mod lms;
pub mod report;
pub mod scheme;
pub mod stateless;
pub mod storage;
pub mod suit;
