//! Does nothing. Its size is taken off the other programs' sizes.

#![no_std]
#![no_main]

fn nothing(_: &[&[u8]; 1]) -> Result<(), core::convert::Infallible> {
    Ok(())
}

pqmote_firmware::program!(nothing);
