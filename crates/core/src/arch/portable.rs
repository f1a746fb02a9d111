//! The portable twins, on the `sha2` crate, which uses a host's SHA instructions where it has any.

pub(crate) use sha2::block_api::compress256 as sha256_compress;

use crate::arch::{SHA256, chain_input_bits};
use crate::hash::Digest;

pub(crate) const NAME: &str = "portable";

pub(crate) fn sha256_chain<const N: usize>(
    value: &mut Digest,
    prefix: &[u8; 22],
    first: u8,
    last: u8,
) {
    // A step is one block, so it is padded once for the whole chain.
    let mut block = [0; 64];
    block[..22].copy_from_slice(prefix);
    block[22] = first;
    block[23 + N] = 0x80;
    block[62..].copy_from_slice(&(chain_input_bits(N) as u16).to_be_bytes());
    loop {
        block[23..23 + N].copy_from_slice(&value[..N]);
        let mut state = SHA256.initial;
        sha256_compress(&mut state, core::slice::from_ref(&block));
        for (bytes, word) in value.as_chunks_mut().0.iter_mut().zip(state) {
            *bytes = word.to_be_bytes();
        }
        if block[22] == last {
            return;
        }
        block[22] = block[22].wrapping_add(1);
    }
}
