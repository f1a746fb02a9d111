//! Benchmark and known answers: either side of the Ding-style exchange with `param3`.

#![no_std]
#![no_main]

pqmote_firmware::side_program!(pqmote::rlwe::research::DingParam3);
