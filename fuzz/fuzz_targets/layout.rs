#![no_main]

use pqmote_fuzz_checks::targets::LAYOUT;

libfuzzer_sys::fuzz_target!(|input: &[u8]| (LAYOUT.check)(input));
