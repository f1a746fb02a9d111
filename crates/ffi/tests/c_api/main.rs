//! The C functions, called as C calls them. The rig runs them from C, on each core.

#![allow(unsafe_code, reason = "they take pointers")]

mod header;
mod images;
mod keys;
mod verify;

use pqmote_ffi::{Key, Scheme};

fn key(scheme: &'static Scheme, bytes: &[u8]) -> Key {
    Key { scheme, bytes: bytes.as_ptr(), len: bytes.len() }
}
