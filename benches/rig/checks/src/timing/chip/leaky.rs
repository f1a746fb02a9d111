//! Leaks a secret on request, so that the constant-time check can show that it sees each leak.

use core::hint::black_box;

use super::inputs::{How, Leak};

pub fn leak(&Leak { how, secret }: &Leak) -> Result<(), ()> {
    match how {
        How::Branch => (0..secret).for_each(|round| _ = black_box(round)),
        How::Address => _ = black_box(black_box(&[0_u8; 256])[usize::from(secret as u8)]),
        How::Division => _ = black_box(secret / black_box(3329)),
        How::Multiply => {
            _ = black_box(u64::from(black_box(secret)) * u64::from(black_box(3329_u32)))
        }
        How::Nothing => _ = black_box(&DORMANT),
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
