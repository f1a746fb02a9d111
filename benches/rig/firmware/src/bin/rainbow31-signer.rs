//! Benchmark: key generation and signing with Rainbow over GF(31).

#![no_std]
#![no_main]

pqmote_firmware::signer_program!(pqmote::multivariate::Rainbow31);
