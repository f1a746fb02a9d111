//! Every verifier, and both exchanges.

use pqmote::kex::{P256, X25519};
use pqmote::sig::{Sha2, ed25519, p256, p384, rsa};
use pqmote_runtime::unknown::{Calls, any, both_sides, keep, whole_and_in_pieces};

pub const CALLS: &[Calls] = &[
    both_sides::<X25519>,
    both_sides::<P256>,
    || whole_and_in_pieces(&ed25519::VerifyingKey::new(any()).ok()?),
    || whole_and_in_pieces(&p256::VerifyingKey::new(any()).ok()?),
    of_certificates,
];

fn of_certificates() -> Option<()> {
    let hash = *[Sha2::SHA_256, Sha2::SHA_384, Sha2::SHA_512].get(any::<usize>())?;
    keep(p384::VerifyingKey::new(any()).ok()?.verify(hash, any(), any()));
    let key = rsa::VerifyingKey::new(any(), any()).ok()?;
    keep([key.verify_pkcs1(hash, any(), any()), key.verify_pss(hash, any(), any())]);
    Some(())
}
