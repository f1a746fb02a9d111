//! Benchmark and known answers: either side of NewHope-USENIX.

#![no_std]
#![no_main]

pqmote_firmware::side_program!(pqmote::rlwe::research::NewHopeUsenix);
