//! The rows of ML-KEM, X25519 and Keccak.

use anyhow::Result;
use pqmote::kex::Reusable;
use pqmote::mlkem::{ExpandedKey, MlKem512, MlKem768, MlKem1024};

use super::Row;
use crate::bench::mlkem::{Exchange, sha3, x25519};
use crate::firmware::Sample;
use crate::test::mlkem::{exchange, rejection};

const fn ml_kem(program: &'static str, samples: fn() -> Result<Vec<Sample>>) -> Row {
    Row { public: &["reject_until_full"], ..Row::new(program, samples) }
}

pub const ROWS: &[Row] = &[
    Row { unwatched: &[], ..Row::new("sha3-256", || Ok(vec![sha3(0, 141), sha3(1, 141)])) },
    ml_kem("mlkem768-keygen", || each_seed(|seed| Ok(Exchange::new(seed)?.key_generation()))),
    ml_kem("mlkem768-encaps", || each_seed(|seed| Ok(Exchange::new(seed)?.encapsulation()))),
    ml_kem("mlkem768-decaps", decapsulations),
    ml_kem("mlkem-known-answers", from_a_seed::<MlKem512>),
    ml_kem("mlkem-known-answers", from_a_seed::<MlKem1024>),
    Row {
        unwatched: &["7Element3add", "7Element3sub", "7Element3mul"],
        ..Row::new("x25519", || each_seed(x25519))
    },
];

fn each_seed(sample: impl Fn(u64) -> Result<Sample>) -> Result<Vec<Sample>> {
    (0..2).map(sample).collect()
}

/// A genuine ciphertext, and under other keys ones altered at the start, at the end and all over.
fn decapsulations() -> Result<Vec<Sample>> {
    let changes: [fn(&mut [u8]); 4] =
        [|_| {}, |bytes| bytes[0] ^= 1, |bytes| bytes[bytes.len() - 1] ^= 1, |bytes| bytes.fill(0)];
    let sample = |(seed, change): (u64, fn(&mut [u8]))| {
        let Exchange { private_key, mut ciphertext, .. } = Exchange::new(seed)?;
        change(&mut ciphertext);
        let shared = ExpandedKey::<MlKem768>::new(&private_key)?.decapsulate(&ciphertext)?;
        Ok(vec![private_key, ciphertext, shared.expose().into()])
    };
    (0..).zip(changes).map(sample).collect()
}

/// The initiator, with a genuine reply and with an altered one.
fn from_a_seed<K: Reusable>() -> Result<Vec<Sample>> {
    let mut genuine = exchange::<K>(0)?;
    genuine[1].clear();
    Ok(vec![genuine, rejection::<K>(1)?])
}
