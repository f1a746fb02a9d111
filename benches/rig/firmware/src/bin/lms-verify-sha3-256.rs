//! Benchmark: LMS verification with SHA3-256, which is not standard.

#![no_std]
#![no_main]

use pqmote::hash::Sha3_256;

pqmote_firmware::program!(|fields| pqmote_firmware::lms::verify(Sha3_256, fields));
