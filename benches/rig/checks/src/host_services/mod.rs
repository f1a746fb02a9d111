//! The UART, flash, entropy and RAM meter that the demos use, each on its own.

mod inputs;

use std::fs;
use std::io::{Read, Write};

use anyhow::{Context, Result, bail, ensure};
use pqmote_boards::Board;

use pqmote_runner::{Firmware, OptLevel, Program, Sample, program};

use self::inputs::Echo;
use crate::boards::named;

pub const ECHO: Program = program!("host-services", "chip/echo", start()).with("host");

pub fn on_every_board() -> Result<()> {
    for name in ["qemu-m4", "qemu-rv32", "netduinoplus2"] {
        check(named(name)?).context(name)?;
    }
    Ok(())
}

fn check(board: &'static Board) -> Result<()> {
    const LAST_BYTE: u8 = 255;
    let firmware = Firmware::build(board, ECHO, OptLevel::Size)?;
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("flash.bin"), [0xFF; 8192])?;
    let boot = |expected: u64| {
        let mut running = firmware.start(
            folder.path(),
            &Sample::of(Echo { end: &[LAST_BYTE] }),
            &["-icount", "shift=0"],
        )?;
        let line = running.wait_for("up")?;
        let numbers = line.split(' ').map(str::parse).collect::<Result<Vec<u64>, _>>()?;
        let [boots, random, nops] = numbers[..] else { bail!("unexpected log line: {line}") };
        ensure!(boots == expected, "the flash counts {boots} boots");
        ensure!(nops.abs_diff(10_000) <= 125, "10000 nops read {nops}");
        Ok((running, random))
    };

    let (running, first) = boot(0)?;
    running.cut_power()?;
    let (mut running, second) = boot(1)?;
    ensure!(first != second, "two boots drew the same random number");

    let sent: Vec<u8> = (0..LAST_BYTE).cycle().take(4000).chain([LAST_BYTE]).collect();
    let (mut uart, mut echoed) = (running.uart()?, vec![0; sent.len()]);
    uart.write_all(&sent)?;
    uart.read_exact(&mut echoed)?;
    ensure!(echoed == sent, "the echo differs");
    let ram: u64 = running.wait_for("ram")?.parse()?;
    ensure!((2048..3072).contains(&ram), "a program with a 2 KiB buffer reads {ram} bytes of RAM");
    println!("{}: {} bytes echoed in {ram} bytes of RAM", board.name, sent.len());
    Ok(())
}
