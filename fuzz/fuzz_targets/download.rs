#![no_main]

use pqmote_fuzz_checks::targets::DOWNLOAD;

libfuzzer_sys::fuzz_target!(|input: &[u8]| (DOWNLOAD.check)(input));
