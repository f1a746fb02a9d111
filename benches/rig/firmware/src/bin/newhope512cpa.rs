//! Benchmark and known answers: either side of NewHope512-CPA.

#![no_std]
#![no_main]

pqmote_firmware::side_program!(pqmote::rlwe::NewHope512Cpa);
