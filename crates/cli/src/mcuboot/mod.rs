//! MCUboot's images, as imgtool writes them, and our signatures in them.

mod file;
mod padding;
mod signature;

pub use file::ImageFile;
pub use signature::{Binding, Found};
