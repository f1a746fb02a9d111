//! The output that is high during a measurement, for a scope or a power meter.

use core::convert::Infallible;

use embedded_hal::digital::{ErrorType, OutputPin};

use crate::drivers::Register;

/// A pin that is driven by writing its mask to one register or to another.
pub(crate) struct Pin {
    pub(super) high: (Register, u32),
    pub(super) low: (Register, u32),
}

impl ErrorType for Pin {
    type Error = Infallible;
}

impl OutputPin for Pin {
    #[inline(always)]
    fn set_high(&mut self) -> Result<(), Infallible> {
        self.high.0.write(self.high.1);
        Ok(())
    }

    #[inline(always)]
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.low.0.write(self.low.1);
        Ok(())
    }
}
