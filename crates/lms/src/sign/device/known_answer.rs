//! Guarding against a fault that lasts.
//!
//! Each stored node is computed twice, but a stuck hash unit or a changed seed in RAM gives the same
//! wrong value both times. It also fails every MAC, so the whole tree would be rebuilt from it.

use pqmote_core::hash::{Hash, HashError};

use super::record::Fingerprint;
use crate::sign::private_key::Root;

/// A hash of the key whose result the index has held since it was provisioned.
pub(super) struct KnownAnswer<'a, H> {
    pub key: &'a Root<H>,
    pub fingerprint: Fingerprint,
}

impl<H: Hash> KnownAnswer<'_, H> {
    /// Call this between two computations of a node: a fault that lasts through both covers it.
    pub(super) fn check(&self) -> Result<(), HashError> {
        if self.key.fingerprint()? == self.fingerprint { Ok(()) } else { Err(HashError) }
    }
}
