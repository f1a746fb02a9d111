//! The self-test's comparison of the Keccak kernel with the `sha3` and `shake` crates.

use pqmote_core::keccak::{Sha3_256, Sha3_512, Shake128, Shake256};
use sha3::Digest;
use shake::digest::ExtendableOutput;

/// Whether all four functions agree on input from `fill`. Lengths lie around each rate, and `round`
/// moves the alignment and the cuts.
pub fn agrees(round: usize, fill: impl FnOnce(&mut [u8])) -> bool {
    let mut buffer = [0; 344];
    fill(&mut buffer);
    [round, 71, 72, 135, 136, 167, 168, 169, 340].into_iter().all(|len| {
        let input = &buffer[round % 4..][..len];
        let (head, tail) = input.split_at(round * 13 % (len + 1));

        let (mut short, mut long) = ([0; 32], [0; 64]);
        Sha3_256::new().absorb(head).absorb(tail).finish(&mut short);
        Sha3_512::new().absorb(head).absorb(tail).finish(&mut long);

        let (mut ours, mut twin) = ([0; 200], [0; 200]);
        let (front, back) = ours.split_at_mut(head.len().min(200));
        let mut sponge = Shake256::new();
        let mut reader = sponge.absorb(head).absorb(tail).reader();
        reader.squeeze(front);
        reader.squeeze(back);
        shake::Shake256::digest_xof(input, &mut twin);
        let shake256_agrees = ours == twin;

        let mut lanes = [0; 25];
        Shake128::new().absorb(head).absorb(tail).reader().squeeze_lanes(&mut lanes);
        shake::Shake128::digest_xof(input, &mut twin);

        short == sha3::Sha3_256::digest(input)[..]
            && long == sha3::Sha3_512::digest(input)[..]
            && shake256_agrees
            && lanes.map(u64::to_le_bytes).as_flattened() == twin
    })
}
