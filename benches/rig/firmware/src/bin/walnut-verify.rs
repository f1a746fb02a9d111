//! Benchmark: WalnutDSA verification, single-braid.

#![no_std]
#![no_main]

use pqmote::braid::walnut::SingleBraid;

pqmote_firmware::program!(pqmote_firmware::walnut::verify::<SingleBraid>);
