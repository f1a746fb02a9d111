//! Cargo wants a target here. The programs' code is in the folders of `../schemes`.

#![no_std]
