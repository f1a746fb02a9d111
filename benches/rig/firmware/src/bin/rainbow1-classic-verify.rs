//! Benchmark: verifying Rainbow-I classic.

#![no_std]
#![no_main]

pqmote_firmware::program!(
    pqmote_firmware::multivariate::verify::<pqmote::multivariate::Rainbow1Classic>
);
