//! Exercises what the host gives a program. It counts its boots in flash, and echoes the UART.

use embedded_io::{Read, Write};
use embedded_storage::nor_flash::{NorFlash, ReadNorFlash};
use pqmote::rand_core::TryRng;
use pqmote_runtime::host::{FlashError, HostFlash, HostRng, RamMeter, Uart};
use pqmote_runtime::{arch, harness, meter};

use super::inputs::Echo;

/// Takes the next blank word of the first page, and tries what the flash must refuse.
fn count_boot() -> Result<u32, FlashError> {
    let mut flash: HostFlash = HostFlash::open(c"flash.bin")?;
    let mut boots = 0;
    while flash.write(4 * boots, &[0; 4]) == Err(FlashError::NotErased) {
        boots += 1;
    }
    let mut word = [0; 4];
    flash.write(4096, &[1; 4])?;
    flash.erase(4096, 8192)?;
    flash.read(4096, &mut word)?;
    assert!(word == [0xFF; 4]);
    assert!(flash.write(4097, &word) == Err(FlashError::NotAligned));
    assert!(flash.erase(4096, 4100) == Err(FlashError::NotAligned));
    assert!(flash.write(8192, &word) == Err(FlashError::OutOfBounds));
    Ok(boots)
}

#[inline(always)]
pub fn start() -> ! {
    let (_, nops) = meter::measure(|()| arch::ten_thousand_nops(), ());
    let ram = RamMeter::start();
    let mut uart = Uart::enable();
    let Echo { end } = harness::only_input();
    let Ok(boots) = count_boot() else { harness::fail("the flash failed") };
    let Ok(random) = HostRng::open().and_then(|mut rng| rng.try_next_u64()) else {
        harness::fail("no entropy")
    };
    defmt::println!("up {=u32} {=u64} {=u64}", boots, random, nops.count);

    let mut buffer = [0; 2048];
    loop {
        let Ok(len) = uart.read(&mut buffer);
        let Ok(()) = uart.write_all(&buffer[..len]);
        if buffer[..len].ends_with(end) {
            defmt::println!("ram {=usize}", ram.peak());
            harness::succeed()
        }
    }
}
