//! A device signs a report with ML-DSA, and its reader verifies it.

#![no_std]
#![no_main]

use examples::HostRng;
use pqmote::mldsa::{MlDsa44, SeedKey};
use pqmote::prelude::*;
use semihosting::{println, process};

/// Everyone can read this one. A product's is random, secret, and different on each device.
const SEED: [u8; 32] = [7; 32];

#[examples::entry]
fn main() -> ! {
    let key = SeedKey::<MlDsa44>::from_seed(&SEED);
    let mut buffer = [0; MlDsa44::SIGNATURE_LEN];
    let signature = key.expanded_key().sign(b"21.5 C", &mut HostRng, &mut buffer).expect("signing");
    println!("a signature of {} bytes", signature.len());

    // The reader needs only `public.as_bytes()`.
    let public = key.public_key();
    println!("the report: {:?}", public.verify(b"21.5 C", signature));
    println!("another report: {:?}", public.verify(b"99.9 C", signature));
    process::exit(0)
}
