//! Benchmark: LMS verification in the `small` profile.

#![no_std]
#![no_main]

use pqmote::hash::Sha256Small;

pqmote_firmware::program!(|fields| pqmote_firmware::lms::verify(Sha256Small, fields));
