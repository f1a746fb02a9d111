//! Leaks a secret on request, so that the constant-time check can show that it sees each leak.

#![no_std]
#![no_main]

use core::hint::black_box;

fn leak([how, secret]: &[&[u8]; 2]) -> Result<(), ()> {
    let secret = u32::from(*secret.first().ok_or(())?);
    match *how {
        b"branch" => (0..secret).for_each(|round| _ = black_box(round)),
        b"address" => _ = black_box(black_box(&[0_u8; 256])[secret as usize]),
        b"division" => _ = black_box(secret / black_box(3329)),
        b"multiply" => _ = black_box(u64::from(black_box(secret)) * u64::from(black_box(3329_u32))),
        _ => return Err(()),
    }
    Ok(())
}

pqmote_firmware::program!(leak);
