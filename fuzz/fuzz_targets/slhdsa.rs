#![no_main]

use pqmote_fuzz_checks::targets::SLHDSA;

libfuzzer_sys::fuzz_target!(|input: &[u8]| (SLHDSA.check)(input));
