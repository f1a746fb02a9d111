//! The main job: decide whether a firmware image may run.

#![no_std]
#![no_main]

use pqmote::hash::Sha256;
use pqmote::lms::VerifyingKey;
use pqmote::prelude::*;
use pqmote::sig::VerifyError;
use semihosting::{println, process};

// In a product, the key lies in the bootloader's write-protected flash.
include!("../../data/key.rs");
static IMAGE: &[u8] = include_bytes!("../../data/image.bin");
static SIGNATURE: &[u8] = include_bytes!("../../data/image.bin.sig");

fn check(image: &[u8]) -> Result<(), VerifyError> {
    let key = VerifyingKey::hss(Sha256, &PUBLIC_KEY)?;
    let mut verification = key.begin(SIGNATURE)?;
    // Any pieces do: flash pages, or packets as they arrive.
    for page in image.chunks(4096) {
        verification.update(page);
    }
    verification.finish()
}

#[examples::entry]
fn main() -> ! {
    println!("the signed image: {:?}", check(IMAGE));
    println!("another image: {:?}", check(b"not what was signed"));
    process::exit(0)
}
