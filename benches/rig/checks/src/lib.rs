//! What a scheme's folder declares, and the measurements and checks that follow from it. Start at
//! [`Scheme`].

pub mod answers;
pub mod bench;
pub mod boards;
pub mod digests;
pub mod exchange;
pub mod host_services;
pub mod networked;
pub mod no_panic;
pub mod profile;
pub mod published;
mod registry;
pub mod residue;
mod scheme;
pub mod signature;
pub mod sizes;
mod step;
pub mod text;
pub mod timing;
pub mod vectors;

pub use registry::Registry;
pub use scheme::{Scheme, Standing};
pub use step::{Skipped, Step, UseOfCommand};
