//! Benchmark: LMS verification with SHAKE256/192.

#![no_std]
#![no_main]

use pqmote::hash::{Bits192, Shake256};

pqmote_firmware::program!(|fields| pqmote_firmware::lms::verify(Bits192(Shake256), fields));
