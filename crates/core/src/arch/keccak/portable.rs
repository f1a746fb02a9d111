//! Keccak-f1600 from the `keccak` crate.

pub(crate) fn permute(lanes: &mut [u64; 25]) {
    keccak::Keccak::new().with_f1600(|f1600| f1600(lanes));
}
