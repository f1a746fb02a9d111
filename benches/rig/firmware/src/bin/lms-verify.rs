//! Benchmark: LMS verification with the tuned SHA-256.

#![no_std]
#![no_main]

use pqmote::hash::Sha256;

pqmote_firmware::program!(|fields| pqmote_firmware::lms::verify(Sha256, fields));
