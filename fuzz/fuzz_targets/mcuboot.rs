#![no_main]

use pqmote_fuzz_checks::targets::MCUBOOT;

libfuzzer_sys::fuzz_target!(|input: &[u8]| (MCUBOOT.check)(input));
