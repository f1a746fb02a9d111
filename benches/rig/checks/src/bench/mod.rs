//! The time, stack and flash of each case, and their record.

mod case;
mod figures;
pub mod measure;
mod record;

pub use case::*;
pub use figures::{Figures, Values, unit};
pub use record::Record;
