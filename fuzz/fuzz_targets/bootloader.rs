#![no_main]

use pqmote_fuzz_checks::targets::BOOTLOADER;

libfuzzer_sys::fuzz_target!(|input: &[u8]| (BOOTLOADER.check)(input));
