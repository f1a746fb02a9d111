//! Benchmark: WalnutDSA verification, nist1-256.

#![no_std]
#![no_main]

use pqmote::braid::walnut::Nist256;

pqmote_firmware::program!(pqmote_firmware::walnut::verify::<Nist256>);
