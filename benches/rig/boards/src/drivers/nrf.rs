//! Port 0, which the nRF51 and the nRF52 have at the same address.

use super::pin::Pin;
use crate::drivers::Register;

// SAFETY: OUTSET, OUTCLR and DIRSET of the port.
const PORT: [Register; 3] =
    unsafe { [Register::at(0x5000_0508), Register::at(0x5000_050C), Register::at(0x5000_0518)] };

pub(super) fn output(number: u32) -> Pin {
    let ([set, clear, make_output], mask) = (PORT, 1 << number);
    make_output.write(mask);
    Pin { high: (set, mask), low: (clear, mask) }
}
