//! Benchmark: ML-DSA-65 verification.

#![no_std]
#![no_main]

pqmote_firmware::program!(pqmote_firmware::mldsa::verify::<pqmote::mldsa::MlDsa65>);
