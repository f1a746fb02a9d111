//! Benchmark: ML-KEM-1024 decapsulation.

#![no_std]
#![no_main]

pqmote_firmware::program!(pqmote_firmware::mlkem::decapsulate::<pqmote::mlkem::MlKem1024>);
