//! Benchmark: verifying Rainbow over GF(256).

#![no_std]
#![no_main]

pqmote_firmware::program!(
    pqmote_firmware::multivariate::verify::<pqmote::multivariate::Rainbow256>
);
