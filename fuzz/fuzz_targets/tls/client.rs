//! Our client, given any bytes as a server's. `Setup` describes the input.

#![no_main]

mod drive;

use pqmote_testkit::tls::{Setup, ToyKey};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((setup, step, input)) = Setup::split(input) else { return };
    let (mut key, mut memory) = (ToyKey, setup.memory());
    drive::drive(&mut setup.client(&mut key, &[b"certificate"], &mut memory), input, step);
});
