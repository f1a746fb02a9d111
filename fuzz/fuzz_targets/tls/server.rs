//! Our server, given any bytes as a client's. `Setup` describes the input.

#![no_main]

mod drive;

use pqmote_testkit::tls::{Setup, ToyKey};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((setup, step, input)) = Setup::split(input) else { return };
    let (mut key, mut memory) = (ToyKey, setup.memory());
    drive::drive(&mut setup.server(&mut key, &[b"certificate"], &mut memory), input, step);
});
