//! Benchmark: ML-DSA-44 verification.

#![no_std]
#![no_main]

pqmote_firmware::program!(pqmote_firmware::mldsa::verify::<pqmote::mldsa::MlDsa44>);
