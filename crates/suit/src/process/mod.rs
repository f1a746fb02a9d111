//! Running a manifest, with no I/O. The files in `twin` carry out the commands that need a slot.

mod identify;
mod machine;
mod state;

pub(crate) use self::machine::{Machine, Step};
pub(crate) use self::state::{Offset, State};
use crate::manifest::Phase;

/// The update procedure (section 8.4.6).
pub(crate) const UPDATE: &[Phase] = &[Phase::PayloadFetch, Phase::Install, Phase::Validate];
