//! The corpora of `fuzz/fuzz_targets/{ntru,multivariate}.rs`, in the layouts that they describe.

use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1};

use crate::bench::ntru::{DECRYPT, ENCRYPT, seeded};

pub(super) fn ntru_seeds() -> Vec<Vec<u8>> {
    let sets = [seeded::<Ees1087Ep1>(0, 32), seeded::<Ees1499Ep1>(0, 32)];
    let inputs = (0..).zip(sets).flat_map(|(set, samples)| {
        let samples = samples.expect("the buffers and the random bytes suffice");
        let [public, private] = [ENCRYPT, DECRYPT].map(|operation| &samples[operation][2][..]);
        [[&[set], public, b"fuzz"].concat(), [&[set], private, &samples[DECRYPT][1]].concat()]
    });
    inputs.collect()
}

pub(super) fn multivariate_seeds() -> Vec<Vec<u8>> {
    (0..5).flat_map(|set| [vec![set], vec![set, 0, 1, 0, 31], vec![set; 67]]).collect()
}
