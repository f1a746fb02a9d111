//! The application that is updated. It talks on the UART: the log is decoded as the bootloader's.

use embedded_io::Write;
use pqmote::suit::Stage;

use crate::host::{self, Uart};

/// Says which version runs and where, and confirms it if it is on trial and works.
pub fn run(version: u32) -> ! {
    let mut uart = Uart::enable();
    let code: fn(u32) -> ! = run;
    let _ = writeln!(uart, "version {version} is running at {code:p}");

    // A product would check its sensors, and that it can still reach its update server.
    let [fault] = host::input();
    let outcome = match super::boot_state() {
        Ok(state) if state.stage() != Stage::Trial => Ok("it was confirmed before"),
        Ok(_) if !fault.is_empty() => Ok("its self-test failed, so it stays unconfirmed"),
        Ok(mut state) => state.confirm().map(|()| "its self-test passed, so it is now confirmed"),
        Err(cause) => Err(cause),
    };
    let _ = writeln!(uart, "{}", outcome.unwrap_or("it cannot use the boot state"));
    let Ok(()) = uart.flush();
    semihosting::process::exit(outcome.is_err().into())
}
