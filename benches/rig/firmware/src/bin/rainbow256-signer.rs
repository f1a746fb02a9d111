//! Benchmark: key generation and signing with Rainbow over GF(256).

#![no_std]
#![no_main]

pqmote_firmware::signer_program!(pqmote::multivariate::Rainbow256);
