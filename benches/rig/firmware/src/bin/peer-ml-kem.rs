//! Benchmark: ML-KEM-768 decapsulation by the crate `ml-kem`, with the checks of the expanded key.

#![no_std]
#![no_main]

use ml_kem::kem::Decapsulate;
use ml_kem::{DecapsulationKey, MlKem768};

fn decapsulate([key, ciphertext, expected]: &[&[u8]; 3]) -> Result<(), ()> {
    #[expect(deprecated, reason = "every implementation starts from the same encoded key")]
    let key = DecapsulationKey::<MlKem768>::from_expanded((*key).try_into().map_err(drop)?);
    let shared = key.map_err(drop)?.decapsulate((*ciphertext).try_into().map_err(drop)?);
    (shared[..] == **expected).then_some(()).ok_or(())
}

pqmote_firmware::program!(decapsulate);
