//! HMAC-SHA256 (RFC 2104) with a key of 32 bytes. The caller wipes the stack.

use super::{Digest, Hash, Hasher, Sha256};

/// Of `parts`, one after another.
#[doc(hidden)]
#[inline(never)]
pub fn hmac_sha256(key: &Digest, parts: &[&[u8]]) -> Digest {
    keyed(key, 0x5C, &[&keyed(key, 0x36, parts)])
}

#[inline(never)]
fn keyed(key: &Digest, pad: u8, parts: &[&[u8]]) -> Digest {
    let (mut block, mut hasher, mut digest) = ([pad; 64], Sha256.hasher(), [0; 32]);
    block.iter_mut().zip(key).for_each(|(byte, key)| *byte ^= key);
    // Only a hardware hasher can fail.
    [&block[..]].iter().chain(parts).for_each(|part| _ = hasher.update(part));
    _ = hasher.finish(&mut digest);
    digest
}
