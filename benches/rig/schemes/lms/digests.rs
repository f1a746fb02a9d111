//! The outputs of every hash, height and width.

use pqmote::hash::{Hash, HashFunction};
use pqmote::lms::{Height, Level, Params, Width};
use pqmote_checks::digests::{MESSAGE, Outputs, Set};
use pqmote_lms::hazmat;
use pqmote_testkit::lms::TestKey;
use pqmote_testkit::{STANDARD_HASHES, SeededRng, with_hash};
use rayon::prelude::*;

pub fn sets() -> Vec<Set> {
    let hashes =
        STANDARD_HASHES.into_iter().chain([HashFunction::Sha3_256, HashFunction::AsconHash256]);
    let levels =
        || Height::ALL.iter().flat_map(|&h| Width::ALL.iter().map(move |&w| Level::new(h, w)));
    let sets: Vec<_> = hashes.flat_map(|hash| levels().map(move |level| (hash, level))).collect();
    let set = |(function, level): (HashFunction, Level)| {
        let name = format!("lms-{function:?}-{:?}-{:?}", level.height, level.width).to_lowercase();
        (name, with_hash!(function, |hash| outputs(&hash, level)))
    };
    sets.into_par_iter().map(set).collect()
}

/// A taller tree than H5 takes too long, so there it is the last leaf's one-time signature.
fn outputs<H: Hash>(hash: &H, level: Level) -> Outputs {
    let (params, seed) = (Params::single(level), SeededRng::new(1).bytes(H::FUNCTION.output_len()));
    let last = params.capacity() - 1;
    if level.height == Height::H5 {
        let mut key = TestKey::from_seed(hash, params, [7; 16], seed);
        return Ok(vec![key.public_key(), key.sign_at(last, MESSAGE)]);
    }
    let leaf =
        hazmat::Leaf { identifier: &[7; 16], seed: &seed, width: level.width, q: last as u32 };
    let mut signature = vec![0; params.signature_len::<H>()];
    hazmat::sign_once(hash, &leaf, None, MESSAGE, &mut signature)?;
    Ok(vec![signature])
}
