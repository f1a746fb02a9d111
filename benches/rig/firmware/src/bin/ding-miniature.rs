//! For the constant-time check: either side of the Ding-style exchange, at a toy size.

#![no_std]
#![no_main]

pqmote_firmware::side_program!(pqmote_rlwe::hazmat::DingMiniature);
