//! Seeded inputs for the benchmark cases.

use anyhow::Result;
use pqmote::hash::HashFunction;
use pqmote::lms::VerifyingKey;
use pqmote::sig::Verifier;
use pqmote_testkit::lms::{TestKey, params};
use pqmote_testkit::{MockUnit, SeededRng, with_hash};
use sha2::Digest;

use crate::firmware::Sample;

const LMS_SAMPLES: u64 = 64;
const OTHER_SAMPLES: u64 = 8;
const MESSAGE_LEN: usize = 32;

pub enum Inputs {
    /// A key's first signatures, each of a message of its own.
    Lms {
        hash: HashFunction,
        levels: &'static [(u32, u32)],
        /// The work varies with the digest. With this, the mean is scaled from the compressions
        /// that these samples take to those that a random digest takes on average.
        expected_compressions: Option<u64>,
    },
    /// Messages with their digests.
    Sha256 { len: usize },
}

pub struct Samples {
    pub samples: Vec<Sample>,
    /// What the total count is divided by.
    pub weight: f64,
}

impl Inputs {
    pub fn generate(&self) -> Result<Samples> {
        let mut rng = SeededRng::new(1);
        match *self {
            Self::Lms { hash, levels, expected_compressions } => {
                let samples: Vec<Sample> = with_hash!(hash, |hash| {
                    let mut key = TestKey::new(hash, params(levels), 0);
                    let public = key.public_key();
                    let sample = |index| {
                        let message = rng.bytes(MESSAGE_LEN);
                        let signature = key.sign_at(index, &message);
                        vec![public.clone(), message, signature]
                    };
                    (0..LMS_SAMPLES).map(sample).collect()
                });
                let weight = match expected_compressions {
                    Some(expected) => compressions(&samples)? as f64 / expected as f64,
                    None => samples.len() as f64,
                };
                Ok(Samples { samples, weight })
            }
            Self::Sha256 { len } => {
                let sample = |_| {
                    let message = rng.bytes(len);
                    let digest = sha2::Sha256::digest(&message).to_vec();
                    vec![message, digest]
                };
                Ok(Samples {
                    samples: (0..OTHER_SAMPLES).map(sample).collect(),
                    weight: OTHER_SAMPLES as f64,
                })
            }
        }
    }
}

/// How many SHA-256 blocks it takes to verify all of these.
fn compressions(samples: &[Sample]) -> Result<u64> {
    let unit = MockUnit::with_contexts(2);
    for sample in samples {
        VerifyingKey::hss(&unit, &sample[0])?.verify(&sample[1], &sample[2])?;
    }
    Ok(unit.compressions.get())
}
