//! Benchmark: LMS verification with Ascon-Hash256, which is not standard.

#![no_std]
#![no_main]

use pqmote::hash::AsconHash256;

pqmote_firmware::program!(|fields| pqmote_firmware::lms::verify(AsconHash256, fields));
