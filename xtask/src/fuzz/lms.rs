//! Valid inputs, in the layout that `fuzz/fuzz_targets/lms.rs` describes.

use pqmote::lms::{Form, Params};
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{STANDARD_HASHES, with_hash};

pub fn seeds() -> Vec<Vec<u8>> {
    let single = params(&[(5, 4)]);
    let shapes = [single, Params::bare(single.levels()[0]), params(&[(5, 2), (5, 4)])];
    let mut seeds = Vec::new();
    for (hash, shape) in
        STANDARD_HASHES.into_iter().flat_map(|hash| shapes.map(|shape| (hash, shape)))
    {
        let (key, signature) = with_hash!(hash, |hash| {
            let mut key = TestKey::new(hash, shape, 0);
            (key.public_key(), key.sign_at(7, b"fuzz"))
        });
        seeds.push(
            [vec![u8::from(shape.form() == Form::Bare), key.len() as u8], key, signature].concat(),
        );
    }
    seeds
}
