//! Benchmark: LMS verification with SHA-256/192.

#![no_std]
#![no_main]

use pqmote::hash::{Bits192, Sha256};

pqmote_firmware::program!(|fields| pqmote_firmware::lms::verify(Bits192(Sha256), fields));
