#![no_main]

use pqmote_fuzz_checks::targets::RSA;

libfuzzer_sys::fuzz_target!(|input: &[u8]| (RSA.check)(input));
