//! Benchmark: ML-KEM-768 decapsulation.

#![no_std]
#![no_main]

pqmote_firmware::program!(pqmote_firmware::mlkem::decapsulate::<pqmote::mlkem::MlKem768>);
