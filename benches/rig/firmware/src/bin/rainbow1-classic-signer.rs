//! Benchmark: key generation and signing with Rainbow-I classic.

#![no_std]
#![no_main]

pqmote_firmware::signer_program!(pqmote::multivariate::Rainbow1Classic);
