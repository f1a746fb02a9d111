//! An application that confirms itself on flash with ECC. A boot loader wraps its driver the same way.

#![no_std]
#![no_main]

mod ecc;

use embassy_stm32::flash::Flash;
use panic_reset as _;
use pqmote::suit::{BootState, Layout};

const LAYOUT: Layout = pqmote::suit::layout!("../layout.x");

#[cortex_m_rt::entry]
fn main() -> ! {
    let p = embassy_stm32::init(Default::default());
    let flash = ecc::Checked(Flash::new_blocking(p.FLASH));
    BootState::open(flash, LAYOUT.state)
        .and_then(|mut state| state.confirm())
        .expect("a boot state");
    loop {
        cortex_m::asm::wfi();
    }
}
