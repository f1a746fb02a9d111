//! Benchmark: WalnutDSA verification, nist1-128.

#![no_std]
#![no_main]

use pqmote::braid::walnut::Nist128;

pqmote_firmware::program!(pqmote_firmware::walnut::verify::<Nist128>);
