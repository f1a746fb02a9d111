//! Benchmark and known answers: either side of NewHope1024-CPA.

#![no_std]
#![no_main]

pqmote_firmware::side_program!(pqmote::rlwe::NewHope1024Cpa);
