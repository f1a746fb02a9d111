//! A forward-only counter in NOR flash, on `embedded-storage` 0.3: an LMS index, a rollback floor
//! or a replay guard.
//!
//! ```
//! use pqmote_counter::{Counter, Error};
//! # let mut flash = pqmote_testkit::MockFlash::<4>::new(2);
//!
//! // Blank flash is not zero. Provision it once, at the factory.
//! let pages = 0..8192;
//! assert!(matches!(Counter::<_>::open(&mut flash, pages.clone()), Err(Error::NotProvisioned)));
//! Counter::provision(&mut flash, pages.clone(), 0, [])?;
//!
//! let mut counter = Counter::open(&mut flash, pages)?;
//! counter.advance(7, [])?;
//! assert_eq!(counter.advance(7, []), Err(Error::NotForward));
//! assert_eq!(counter.value(), 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Once a call has returned a value, no power cuts and no one flipped bit bring back a lower one.
//! After a cut during [`Counter::advance`], the counter holds the old value or the new one, each
//! with its own payload. It is no defence against someone who can rewrite the flash.
//!
//! The feature `embedded-storage-async-04` adds the module `asynch`, for async drivers.

#![no_std]

#[cfg(feature = "embedded-storage-async-04")]
pub mod asynch;
mod blocking;
mod error;
mod geometry;
mod record;

pub use blocking::{Counter, SharedFlash};
pub use error::{Error, SharedError};
pub use geometry::provisioned;
pub use record::{Peeked, record_in};
