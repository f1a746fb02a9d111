//! The main job: decide whether a firmware image may run.
//!
//! The host flashes the key, the signature and the image beside this program. In a product, the key
//! belongs in the bootloader's own write-protected flash (`pqmote pubkey --format rust`).

#![no_std]
#![no_main]

use pqmote::hash::Sha256;
use pqmote::lms::VerifyingKey;
use pqmote::prelude::*;
use pqmote::sig::VerifyError;

fn check_image([key, image, signature]: &[&[u8]; 3]) -> Result<(), VerifyError> {
    let key = VerifyingKey::hss(Sha256, key)?;
    let mut verification = key.begin(signature)?;
    // Any pieces do: flash pages, or packets as they arrive.
    for page in image.chunks(4096) {
        verification.update(page);
    }
    verification.finish()
}

pqmote_firmware::program!(check_image);
