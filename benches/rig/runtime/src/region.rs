//! The inputs that the host flashed beside the program.
//!
//! They follow `PQIN` and their length. `PQIT` in place of `PQIN` asks for a pin that frames each
//! measurement.

use crate::arch::input_region;
use crate::harness::fail;
use crate::input::{Field, Input};

pub(crate) fn asks_for_trigger() -> bool {
    input_region().first_chunk() == Some(b"PQIT")
}

pub(crate) fn inputs<I: Input<'static>>() -> impl Iterator<Item = I> {
    let content = match input_region() {
        [b'P', b'Q', b'I', b'N' | b'T', rest @ ..] => <&[u8]>::read(&mut &*rest),
        _ => None,
    };
    let mut rest = content.unwrap_or_else(|| fail("the input region holds no input"));
    core::iter::from_fn(move || {
        (!rest.is_empty()).then(|| {
            I::read_tagged(&mut rest).unwrap_or_else(|| fail("the input is of another type"))
        })
    })
}
