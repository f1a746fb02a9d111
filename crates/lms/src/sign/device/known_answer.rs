//! Guarding against a fault that lasts.
//!
//! Each stored node is computed twice, but a stuck hash unit or a changed seed in RAM gives the same
//! wrong value both times. It also fails every MAC, so the whole tree would be rebuilt from it.

use core::slice;

use pqmote_core::hash::{Digest, Hash, HashError, Hasher};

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
        let is_right = self.key.fingerprint()? == self.fingerprint && ways_agree(&self.key.hash)?;
        if is_right { Ok(()) } else { Err(HashError) }
    }
}

/// The fingerprint vouches for the short hasher. A leaf also takes the long one and the chains, which
/// may be other hardware, so each must give the short hasher's result for one public chain step.
#[inline(never)]
fn ways_agree<H: Hash>(hash: &H) -> Result<bool, HashError> {
    const PREFIX: [u8; 22] = [0x5A; _];
    const START: Digest = [0xC3; _];

    fn step(hasher: &mut impl Hasher, n: usize, out: &mut Digest) -> Result<(), HashError> {
        [&PREFIX[..], &[0], &START[..n]].into_iter().try_for_each(|part| hasher.update(part))?;
        hasher.finish(out)
    }

    let (n, mut long, mut results) = (H::FUNCTION.output_len(), hash.hasher(), [START; 4]);
    step(&mut hash.short_hasher(&mut long), n, &mut results[0])?;
    step(&mut long, n, &mut results[1])?;
    let [_, _, one, several] = &mut results;
    if n == 24 {
        hash.chain::<24>(&PREFIX, 0, 0, one)?;
        hash.chains::<24>(&PREFIX, 0, 0, slice::from_mut(several))?;
    } else {
        hash.chain::<32>(&PREFIX, 0, 0, one)?;
        hash.chains::<32>(&PREFIX, 0, 0, slice::from_mut(several))?;
    }
    Ok(results.iter().all(|result| result[..n] == results[0][..n]))
}
