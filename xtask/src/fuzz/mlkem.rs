//! The corpus that `fuzz/fuzz_targets/mlkem.rs` starts from, in the layout that it describes.

use pqmote::Secret;
use pqmote::mlkem::{ExpandedKey, MlKem512, MlKem768, MlKem1024, ParameterSet};
use pqmote_testkit::SeededRng;

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let schemes = [
        genuine::<MlKem512, { MlKem512::EXPANDED_KEY_LEN }>(),
        genuine::<MlKem768, { MlKem768::EXPANDED_KEY_LEN }>(),
        genuine::<MlKem1024, { MlKem1024::EXPANDED_KEY_LEN }>(),
        vec![vec![0; 32], vec![9; 32], vec![0xFF; 32]],
    ];
    let tagged = |(scheme, inputs): (u8, Vec<Vec<u8>>)| {
        inputs.into_iter().map(move |input| [vec![scheme], input].concat())
    };
    (0..).zip(schemes).flat_map(tagged).collect()
}

/// Both keys of the target's seed, and a ciphertext for them.
fn genuine<P: ParameterSet, const LEN: usize>() -> Vec<Vec<u8>> {
    let (mut storage, mut ciphertext) = (Secret::<LEN>::zeroed(), vec![0; P::CIPHERTEXT_LEN]);
    let key = ExpandedKey::<P>::from_seed(&[7; 64], &mut storage);
    let public = key.encapsulation_key();
    _ = public.encapsulate(&mut SeededRng::new(0), &mut ciphertext).expect("the buffer fits");
    vec![public.as_bytes().into(), ciphertext, key.expose().into()]
}
