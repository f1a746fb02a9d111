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
        b"nothing" => _ = black_box(&DORMANT),
        _ => return Err(()),
    }
    Ok(())
}

/// Linked and never called, so that only the disassembly shows them.
static DORMANT: [fn(u32, u32) -> u64; 3] =
    [dormant_division, dormant_long_division, dormant_multiply];

fn dormant_division(secret: u32, modulus: u32) -> u64 {
    (secret / modulus).into()
}

/// No core has an instruction for this.
fn dormant_long_division(secret: u32, modulus: u32) -> u64 {
    (u64::from(secret) << 32) % u64::from(modulus)
}

fn dormant_multiply(secret: u32, factor: u32) -> u64 {
    u64::from(secret) * u64::from(factor)
}

pqmote_firmware::program!(leak);
