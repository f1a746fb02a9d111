//! x86-64 hosts: key generation walks many chains at once, on a kernel chosen at run time.
//! Everything else is the portable set.

mod avx2;
#[path = "../portable.rs"]
mod portable;
mod sha_ni;

pub(crate) use portable::{NAME, sha256_chain, sha256_compress};

use crate::hash::Digest;

cpufeatures::new!(has_sha_ni, "sha", "avx");
cpufeatures::new!(has_avx2, "avx2");

/// [`Hash::chains`](crate::hash::Hash::chains). Returns `false`, with nothing done, on a processor
/// that has no kernel for it.
#[inline]
pub(crate) fn sha256_chains<const N: usize>(
    prefix: &[u8; 22],
    first: u8,
    last: u8,
    values: &mut [Digest],
) -> bool {
    const { assert!(N == 24 || N == 32) };
    let chains = if N == 24 { chains_192 } else { chains_256 };
    chains(&Start::new(prefix, first, last), values)
}

/// [`SeededSha256::chains`](crate::hash::SeededSha256::chains). Returns `false`, with nothing done, on a
/// processor without SHA-NI.
pub(crate) fn sha256_seeded_chains(
    state: &[u32; 8],
    n: usize,
    addresses: &[[u8; 22]],
    steps: u8,
    values: &mut [Digest],
) -> bool {
    if !has_sha_ni::get() || cfg!(pqmote_without_sha_ni) {
        return false;
    }
    for (addresses, values) in addresses.chunks(4).zip(values.chunks_mut(4)) {
        // SAFETY: the processor has the features that the function enables.
        unsafe { sha_ni::seeded_chains(state, n, addresses, steps, values) };
    }
    true
}

// These two are not generic, so that the large kernels are compiled once, at this crate's
// `opt-level`, and not again in every crate that makes a key.
#[inline(never)]
fn chains_192(start: &Start, values: &mut [Digest]) -> bool {
    chains::<24>(start, values)
}

#[inline(never)]
fn chains_256(start: &Start, values: &mut [Digest]) -> bool {
    chains::<32>(start, values)
}

#[inline(always)]
fn chains<const N: usize>(start: &Start, values: &mut [Digest]) -> bool {
    if has_sha_ni::get() && !cfg!(pqmote_without_sha_ni) {
        // SAFETY: the processor has the features that the function enables.
        unsafe { sha_ni::chains::<N>(start, values) };
    } else if has_avx2::get() {
        // SAFETY: the processor has AVX2.
        unsafe { avx2::chains::<N>(start, values) };
    } else {
        return false;
    }
    true
}

/// What a batch of chains has in common, as words of the block.
struct Start {
    /// `W[0..5]`.
    words: [u32; 5],
    first_chain: u16,
    first_step: u8,
    last_step: u8,
}

impl Start {
    fn new(prefix: &[u8; 22], first_step: u8, last_step: u8) -> Self {
        let words = core::array::from_fn(|i| u32::from_be_bytes(prefix.as_chunks().0[i]));
        Self {
            words,
            first_chain: u16::from_be_bytes([prefix[20], prefix[21]]),
            first_step,
            last_step,
        }
    }

    /// The part of `W[5]` that numbers the batch's chain `k`.
    fn chain_bits(&self, k: usize) -> u32 {
        u32::from(self.first_chain.wrapping_add(k as u16)) << 16
    }

    /// The part of `W[5]` that numbers the step, for each step.
    fn step_bits(&self) -> impl Iterator<Item = u32> {
        let count = u32::from(self.last_step.wrapping_sub(self.first_step)) + 1;
        (0..count).map(|step| ((u32::from(self.first_step) + step) % 256) << 8)
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use proptest::prelude::*;

    use super::*;

    /// Runs both kernels, whichever of them the processor would choose.
    fn agree_with_twin<const N: usize>(prefix: [u8; 22], first: u8, last: u8, values: &[Digest]) {
        let start = Start::new(&prefix, first, last);
        let mut expected = values.to_vec();
        for (k, value) in expected.iter_mut().enumerate() {
            let mut prefix = prefix;
            prefix[20..].copy_from_slice(&start.first_chain.wrapping_add(k as u16).to_be_bytes());
            sha256_chain::<N>(value, &prefix, first, last);
        }
        type Kernel = unsafe fn(&Start, &mut [Digest]);
        let kernels: [(&str, bool, Kernel); 2] = [
            ("SHA-NI", has_sha_ni::get(), sha_ni::chains::<N>),
            ("AVX2", has_avx2::get(), avx2::chains::<N>),
        ];
        for (name, _, kernel) in kernels.into_iter().filter(|(_, present, _)| *present) {
            let mut values = values.to_vec();
            // SAFETY: the kernel's features were detected.
            unsafe { kernel(&start, &mut values) };
            assert!(values.iter().map(|v| &v[..N]).eq(expected.iter().map(|v| &v[..N])), "{name}");
        }
    }

    #[test]
    fn edge_values() {
        for (byte, (first, last)) in
            [0, 0x80, 0xFF].into_iter().zip([(0, 0), (255, 14), (255, 254)])
        {
            agree_with_twin::<32>([byte; 22], first, last, &[[byte; 32]; 11]);
            agree_with_twin::<24>([byte; 22], first, last, &[[byte; 32]; 11]);
        }
    }

    proptest! {
        #![proptest_config(pqmote_testkit::seeded(100))]

        #[test]
        fn seeded_values(
            prefix: [u8; 22],
            first: u8,
            last: u8,
            values in prop::collection::vec(any::<Digest>(), 0..20),
        ) {
            agree_with_twin::<32>(prefix, first, last, &values);
            agree_with_twin::<24>(prefix, first, last, &values);
        }
    }
}
