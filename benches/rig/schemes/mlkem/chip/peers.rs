//! ML-KEM-768 decapsulation by other crates, with the checks of the expanded key.

use libcrux_ml_kem::mlkem768::portable;
use ml_kem::kem::Decapsulate;
use ml_kem::{DecapsulationKey, MlKem768};
use pqmote_runtime::inputs::Decapsulation;

pub fn libcrux(input: &Decapsulation<'_>) -> Result<(), ()> {
    let (key, ciphertext) =
        (input.key.try_into().map_err(drop)?, input.ciphertext.try_into().map_err(drop)?);
    let agrees = portable::validate_private_key(&key, &ciphertext)
        && portable::decapsulate(&key, &ciphertext) == *input.shared;
    agrees.then_some(()).ok_or(())
}

pub fn rust_crypto(input: &Decapsulation<'_>) -> Result<(), ()> {
    #[expect(deprecated, reason = "every implementation starts from the same encoded key")]
    let key = DecapsulationKey::<MlKem768>::from_expanded(input.key.try_into().map_err(drop)?);
    let shared = key.map_err(drop)?.decapsulate(input.ciphertext.try_into().map_err(drop)?);
    (shared[..] == *input.shared).then_some(()).ok_or(())
}
