#![no_main]

use pqmote_fuzz_checks::targets::CURVES;

libfuzzer_sys::fuzz_target!(|input: &[u8]| (CURVES.check)(input));
