//! The nRF52840-DK as it comes out of reset: 64 MHz, with the instruction cache off.
//!
//! This has been linked, and has not run on hardware.

use defmt_rtt as _;

pub(crate) use super::dwt::{COUNT_PER_TWO_TICKS, start_counter, ticks_since};
use super::nrf;
use super::pin::Pin;

/// The trigger is P0.03.
pub(crate) fn prepare(trigger: bool) -> Option<Pin> {
    trigger.then(|| nrf::output(3))
}
