//! Benchmark: ML-KEM-768 decapsulation by `libcrux-ml-kem`, with the checks of the expanded key.

#![no_std]
#![no_main]

use libcrux_ml_kem::mlkem768::portable;

fn decapsulate([key, ciphertext, expected]: &[&[u8]; 3]) -> Result<(), ()> {
    let (key, ciphertext) =
        ((*key).try_into().map_err(drop)?, (*ciphertext).try_into().map_err(drop)?);
    let agrees = portable::validate_private_key(&key, &ciphertext)
        && portable::decapsulate(&key, &ciphertext) == **expected;
    agrees.then_some(()).ok_or(())
}

pqmote_firmware::program!(decapsulate);
