//! Installs what a task needs and the machine lacks, and says so first.

mod packages;
mod targets;

pub use packages::{cargo_fuzz, component, pyhsslms, qemu, strace};
pub use targets::for_target;
