//! Falcon-512 and Falcon-1024, as submitted to round 3 of NIST's process (specification v1.2).
//!
//! **This is not FN-DSA**, which is not published yet and is expected to encode and hash otherwise.
//!
//! [`VerifyingKey`] works in integers only, and reads its key and signatures where they lie.
//!
//! ```
//! use pqmote_falcon::{Falcon512, Form, VerifyingKey};
//! use pqmote_sig::{Verifier, VerifyError};
//!
//! fn check(key: &[u8], image: &[u8], signature: &[u8]) -> Result<(), VerifyError> {
//!     VerifyingKey::<Falcon512>::new(key, Form::Padded)?.verify(image, signature)
//! }
//! ```
//!
//! The feature `sign` adds `SigningKey`, for hosts. It is absent on bare-metal targets.

#![no_std]

mod arch;
mod codec;
mod params;
mod ring;
#[cfg(all(feature = "sign", not(target_os = "none")))]
mod sign;
mod verify;

pub use params::{Falcon512, Falcon1024, Form, ParameterSet};
#[cfg(feature = "self-test")]
#[doc(hidden)]
pub use ring::self_test;
#[cfg(all(feature = "sign", not(target_os = "none")))]
pub use sign::{MAX_MESSAGE_LEN, SignError, SigningKey};
pub use verify::{Verification, VerifyingKey};
