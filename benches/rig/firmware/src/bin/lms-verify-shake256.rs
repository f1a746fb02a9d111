//! Benchmark: LMS verification with SHAKE256.

#![no_std]
#![no_main]

use pqmote::hash::Shake256;

pqmote_firmware::program!(|fields| pqmote_firmware::lms::verify(Shake256, fields));
