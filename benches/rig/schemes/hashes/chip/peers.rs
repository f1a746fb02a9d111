//! SHA3-256 by another crate.

use super::inputs::Hashing;

pub fn libcrux_iot(input: &Hashing<'_>) -> Result<(), ()> {
    (libcrux_iot_sha3::sha256(input.message) == *input.digest).then_some(()).ok_or(())
}
