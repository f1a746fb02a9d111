//! Decapsulation, measured from a key that has passed its checks. Its flash includes those checks.

use pqmote::mlkem::{ExpandedKey, MlKem768};
use pqmote_runtime::expect::{Refusal, expect_shared};
use pqmote_runtime::harness;
use pqmote_runtime::inputs::Decapsulation;

fn decapsulate(
    (key, input): (&ExpandedKey<'_, MlKem768>, &Decapsulation<'_>),
) -> Result<(), Refusal> {
    expect_shared(&key.decapsulate(input.ciphertext)?, input.shared)
}

#[cfg(not(feature = "harness"))]
pub fn start() -> ! {
    harness::run(|input: &Decapsulation<'_>| decapsulate((&ExpandedKey::new(input.key)?, input)))
}

#[cfg(feature = "harness")]
pub fn start() -> ! {
    harness::run_self_measured(|input: &Decapsulation<'_>| {
        let key = ExpandedKey::new(input.key).or(Err("the key"))?;
        let (verdict, cost) = pqmote_runtime::meter::measure(decapsulate, (&key, input));
        verdict.map(|()| cost).or(Err("another secret"))
    })
}
