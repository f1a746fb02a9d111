//! Benchmark: ML-KEM-512 decapsulation.

#![no_std]
#![no_main]

pqmote_firmware::program!(pqmote_firmware::mlkem::decapsulate::<pqmote::mlkem::MlKem512>);
