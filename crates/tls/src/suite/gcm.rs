//! GCM (SP 800-38D) with a 12-byte nonce, on the crates `aes` and `ghash`.
//!
//! On a 32-bit chip, `aes` has a routine for two blocks and another of 2.4 KB for one. The `aes-gcm`
//! crate links both. Here every block goes through the first, in one loop.

use aes::cipher::consts::U16;
use aes::cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, ParBlocks,
};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use pqmote_core::Secret;
use pqmote_core::ct::Mask;

/// The counters of the block that masks the tag, and of the first block of data (section 7.1).
const TAG_COUNTER: u32 = 1;
const DATA_COUNTER: u32 = 2;

/// For records, which are far too short to wrap the counter.
pub(super) struct Gcm<Aes> {
    aes: Aes,
    ghash: GHash,
}

impl<Aes: BlockCipherEncrypt<BlockSize = U16>> Gcm<Aes> {
    #[inline(always)]
    pub fn new(aes: Aes) -> Self {
        let mut key = Secret::<16>::zeroed();
        add_keystream(&aes, &[0; 12], 0, key.expose_mut());
        Self { aes, ghash: GHash::new(key.expose().into()) }
    }

    pub fn seal(&self, nonce: &[u8; 12], header: &[u8], data: &mut [u8]) -> [u8; 16] {
        add_keystream(&self.aes, nonce, DATA_COUNTER, data);
        self.tag(nonce, header, data)
    }

    /// Decrypts `data` only if `tag` is right.
    pub fn open(&self, nonce: &[u8; 12], header: &[u8], data: &mut [u8], tag: &[u8; 16]) -> bool {
        // The peer learns the verdict anyway.
        let is_authentic = Mask::equal(&self.tag(nonce, header, data), tag).declassify();
        if is_authentic {
            add_keystream(&self.aes, nonce, DATA_COUNTER, data);
        }
        is_authentic
    }

    #[inline(never)]
    fn tag(&self, nonce: &[u8; 12], header: &[u8], ciphertext: &[u8]) -> [u8; 16] {
        let bits = |bytes: &[u8]| 8 * bytes.len() as u128;
        let lengths = (bits(header) << 64 | bits(ciphertext)).to_be_bytes();
        let mut ghash = self.ghash.clone();
        for part in &[header, ciphertext, &lengths] {
            ghash.update_padded(part);
        }
        let mut tag: [u8; 16] = ghash.finalize().into();
        add_keystream(&self.aes, nonce, TAG_COUNTER, &mut tag);
        tag
    }
}

/// GCTR (section 6.5).
#[inline(never)]
fn add_keystream(
    aes: &impl BlockCipherEncrypt<BlockSize = U16>,
    nonce: &[u8; 12],
    counter: u32,
    data: &mut [u8],
) {
    aes.encrypt_with_backend(Counting { nonce, counter, data });
}

struct Counting<'a> {
    nonce: &'a [u8; 12],
    counter: u32,
    data: &'a mut [u8],
}

impl BlockSizeUser for Counting<'_> {
    type BlockSize = U16;
}

impl BlockCipherEncClosure for Counting<'_> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(mut self, backend: &B) {
        let mut batch = ParBlocks::<B>::default();
        for part in self.data.chunks_mut(16 * batch.len()) {
            for block in &mut batch {
                let (nonce, counter) = block.split_at_mut(12);
                nonce.copy_from_slice(self.nonce);
                counter.copy_from_slice(&self.counter.to_be_bytes());
                self.counter = self.counter.wrapping_add(1);
            }
            backend.encrypt_par_blocks_inplace(&mut batch);
            part.iter_mut().zip(batch.as_flattened()).for_each(|(byte, key)| *byte ^= key);
        }
    }
}

#[cfg(test)]
mod tests {
    use aes_gcm::{AeadInOut, KeyInit};
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(256))]

        /// Up to more than two of a host's longest batches.
        #[test]
        fn it_agrees_with_the_aes_gcm_crate(
            (key, nonce, flip) in any::<([u8; 32], [u8; 12], usize)>(),
            header in vec(any::<u8>(), 0..20),
            plain in vec(any::<u8>(), 0..2200),
        ) {
            let (mut theirs, mut ours) = (plain.clone(), plain.clone());
            let peer = aes_gcm::Aes256Gcm::new(&key.into());
            let expected = peer.encrypt_inout_detached(&nonce.into(), &header, (&mut theirs[..]).into());
            let gcm = Gcm::new(aes::Aes256::new(&key.into()));
            let tag = gcm.seal(&nonce, &header, &mut ours);
            prop_assert_eq!((&ours, &tag[..]), (&theirs, &expected.unwrap()[..]));

            let mut wrong = tag;
            *wrong.get_mut(flip / 8 % 16).unwrap() ^= 1 << (flip % 8);
            prop_assert!(!gcm.open(&nonce, &header, &mut ours, &wrong));
            prop_assert_eq!(&ours, &theirs);
            prop_assert!(gcm.open(&nonce, &header, &mut ours, &tag));
            prop_assert_eq!(ours, plain);
        }
    }
}
