//! The application that is updated. It talks on the UART: the log is decoded as the bootloader's.

use embedded_io::Write;
use pqmote::suit::Stage;
use pqmote_runtime::harness;
use pqmote_runtime::host::Uart;

use super::inputs::PowerOn;
use super::state::boot_state;

/// Says which version runs and where, and confirms it if it is on trial and works.
pub fn run(version: u32) -> ! {
    let mut uart = Uart::enable();
    let code: fn(u32) -> ! = run;
    let _ = writeln!(uart, "version {version} is running at {code:p}");

    // A product would check its sensors, and that it can still reach its update server.
    let PowerOn { is_faulty, .. } = harness::only_input();
    let outcome = match boot_state() {
        Ok(state) if state.stage() != Stage::Trial => Ok("it was confirmed before"),
        Ok(_) if is_faulty => Ok("its self-test failed, so it stays unconfirmed"),
        Ok(mut state) => state.confirm().map(|()| "its self-test passed, so it is now confirmed"),
        Err(cause) => Err(cause),
    };
    let _ = writeln!(uart, "{}", outcome.unwrap_or("it cannot use the boot state"));
    let Ok(()) = uart.flush();
    semihosting::process::exit(outcome.is_err().into())
}
