//! The NTRUEncrypt cases. A set has one program, so its flash is that of all three operations.

use anyhow::Result;
use pqmote::ntru::{Ees1087Ep1, Ees1499Ep1, ParameterSet, PrivateKey};
use pqmote_testkit::{ReplayRng, SeededRng};

use super::cases::{Budget, Case, MESSAGE_LEN, Samples, TUNED};
use crate::firmware::{OptLevel, Sample};

const SAMPLES: u64 = 8;
pub const KEYGEN: usize = 0;
pub const ENCRYPT: usize = 1;
pub const DECRYPT: usize = 2;

const STACK: &[Budget] = &[
    Budget { board: "qemu-m4", limits: [u64::MAX, 12_000, u64::MAX] },
    Budget { board: "qemu-rv32", limits: [u64::MAX, 12_000, u64::MAX] },
];

macro_rules! cases {
    ($($program:literal: $set:ty),*) => {
        &[$(
            case::<$set, KEYGEN>(concat!($program, "-keygen"), $program, &[]),
            case::<$set, ENCRYPT>(concat!($program, "-encrypt"), $program, STACK),
            case::<$set, DECRYPT>(concat!($program, "-decrypt"), $program, STACK),
        )*]
    };
}

pub const CASES: &[Case] = cases!("ntru-ees1087ep1": Ees1087Ep1, "ntru-ees1499ep1": Ees1499Ep1);

const fn case<P: ParameterSet, const OPERATION: usize>(
    name: &'static str,
    program: &'static str,
    budgets: &'static [Budget],
) -> Case {
    let inputs = || {
        let sample = |seed| Ok(seeded::<P>(seed, MESSAGE_LEN)?[OPERATION].clone());
        Samples::seeded(SAMPLES, sample)
    };
    Case { name, profile: "fast", program, opt: OptLevel::Speed, inputs, boards: TUNED, budgets }
}

/// A sample of each operation, in the order of the fields that `benches/rig/firmware/src/ntru.rs` reads.
pub fn seeded<P: ParameterSet>(seed: u64, message_len: usize) -> Result<[Sample; 3]> {
    let mut rng = SeededRng::new(seed);
    let (seeds, salt, message) = (rng.bytes(128), rng.bytes(32), rng.bytes(message_len));
    let [mut private, mut public, mut ciphertext] = [(); 3].map(|()| vec![0; P::PRIVATE_KEY_LEN]);
    let key = PrivateKey::<P>::generate(&mut ReplayRng(&seeds), &mut private)?;
    let (private, public) = (key.expose(), key.public_key().encode(&mut public)?);
    let ciphertext = key.public_key().encrypt(&message, &mut ReplayRng(&salt), &mut ciphertext)?;
    let samples: [[&[u8]; 5]; 3] = [
        [b"K", &seeds, &[], &[], private],
        [b"E", &message, public, &salt, ciphertext],
        [b"D", ciphertext, private, &[], &message],
    ];
    Ok(samples.map(|fields| fields.map(Vec::from).into()))
}
