//! The boards of the checks, and what can be checked of the real ones without one.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pqmote_boards::{BOARDS, Board, Boot, Region, Runner};

use crate::bench::measure::{check_ram, stand_in_for};
use crate::bench::{self, ALL};
use crate::{Registry, Skipped};
use pqmote_runner::project::{capture, is_installed};
use pqmote_runner::{DoesNotFit, Firmware, Probe, entry_and_stack, flash_image, programmed};

pub fn named(name: &str) -> Result<&'static Board> {
    Board::named(name).with_context(|| format!("there is no board {name}"))
}

/// The boards with these names.
pub fn all_of(names: &[&str]) -> impl Iterator<Item = &'static Board> {
    BOARDS.iter().filter(|board| names.contains(&board.name))
}

/// The boards that every check covers.
pub fn emulated() -> impl Iterator<Item = &'static Board> {
    all_of(ALL)
}

/// Those and Cortex-M33, for the checks that meet a DSP kernel.
pub fn with_m33() -> impl Iterator<Item = &'static Board> {
    all_of(bench::EMULATED)
}

/// The board that was asked for, or else a Cortex-M and a RISC-V.
pub fn for_a_demo(asked: Option<&'static Board>) -> Vec<&'static Board> {
    asked.map_or_else(|| all_of(bench::TUNED).collect(), |board| vec![board])
}

fn real() -> impl Iterator<Item = &'static Board> {
    BOARDS.iter().filter(|board| !board.is_emulated())
}

fn end(region: Region) -> u32 {
    region.start + region.len
}

/// The demo's program lies in each board's flash, and starts as the chip's ROM expects.
pub fn link(registry: Registry) -> Result<()> {
    let case = registry.case("lms-stream-h10w4")?;
    for board in real() {
        let elf = Firmware::build(board, case.program, case.opt)?.elf;
        check_map(board, &elf).context(board.name)?;
        println!("{}: `verify` links, and its memory map and boot header are right", board.name);
    }
    Ok(())
}

fn check_map(board: &Board, elf: &[u8]) -> Result<()> {
    let (image, [entry, stack]) = (flash_image(elf, board)?, entry_and_stack(elf)?);
    let [first, program_end, input] = [board.flash.start, end(board.flash), board.input.start]
        .map(|address| board.programming_address(address));
    let mut parts = programmed(elf, b"an input", board)?;
    ensure!(parts.pop() == Some((input, b"an input".into())), "a probe would not write the input");
    let written = Vec::from_iter(parts.iter().map(|(address, _)| *address));
    let is_in_flash = written.iter().all(|address| (first..program_end).contains(address));
    ensure!(is_in_flash, "a probe would write to {written:x?}");
    ensure!(program_end <= input, "the input overlaps the program");
    ensure!(stack == end(board.ram), "the stack starts at {stack:#x}");

    let words: Vec<_> = image.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    let header_len = match board.boot() {
        Boot::Plain => 0,
        Boot::Rp2040 => {
            let sum = crc::Crc::<u32>::new(&crc::CRC_32_MPEG_2).checksum(&image[..252]);
            ensure!(words[63] == sum, "the ROM would refuse the second stage's checksum");
            256
        }
        Boot::Rp2350 => {
            let is_block = |words: &[u32]| words[0] == 0xFFFF_DED3 && words[4] == 0xAB12_3579;
            ensure!(words[..1024].windows(5).any(is_block), "no image definition in 4 KiB");
            0
        }
        Boot::Esp32c3 => {
            ensure!(words[..2] == [0xAEDB_041D; 2], "the magic bytes are missing");
            8
        }
    };
    let starts_right = if board.target.starts_with("riscv") {
        entry == board.flash.start + header_len
    } else {
        words[header_len as usize / 4..][..2] == [stack, entry]
    };
    ensure!(starts_right, "the chip would not start at {entry:#x}");
    Ok(())
}

/// The emulated micro:bit has the nRF52840's port, and QEMU can log its output.
pub fn trigger(registry: Registry) -> Result<()> {
    let (board, case) = (named("qemu-m0")?, registry.case("sha256-16k")?);
    let mut firmware = Firmware::build(board, case.program, case.opt)?;
    let sample = (case.inputs)()?.samples.swap_remove(0);
    for (trigger, expected) in [(false, &[][..]), (true, &["0", "1", "0"])] {
        firmware.trigger = trigger;
        let log = firmware.trace(&sample, &["-trace", "nrf51_gpio_update_output_irq"])?;
        let levels: Vec<_> =
            log.lines().filter_map(|line| Some(line.split_once("line 3 value ")?.1)).collect();
        ensure!(levels == expected, "trigger: {trigger}, and the pin did this:\n{log}");
    }
    println!("qemu-m0: the trigger pin frames a measurement, and only if asked to");
    Ok(())
}

/// A case is too large for 16 KB of RAM, the next one runs, and neither is a failure. A
/// real board is not given a case whose harness is too large.
pub fn too_large(registry: Registry) -> Result<()> {
    let cases = [registry.case("ding-param1-initiator")?, registry.case("sha256-16k")?];
    let measured = bench::measure::all(&cases, |_, board| board.name == "qemu-m0", false)?;
    let counts = [measured.too_large.len(), measured.figures.len(), measured.failures.len()];
    ensure!(counts == [1, 1, 0], "too large, measured and failed: {counts:?}");
    a_harness_counts_on_a_real_board(registry)
}

/// LMS signing needs 6 KB of stack, and its harness 40 KB more. Verifying has next to no harness.
fn a_harness_counts_on_a_real_board(registry: Registry) -> Result<()> {
    let board = named("longan-nano")?;
    let stand_in = stand_in_for(board).context("no emulated board stands in for it")?;
    for (name, expected, fits) in
        [("lms-sign-h10w4-reboot", 50_000..60_000, false), ("lms-verify-h10w4", 500..1_500, true)]
    {
        let case = registry.case(name)?;
        let rehearsal = Firmware::build(stand_in, case.program, case.opt)?;
        let stack = rehearsal.whole_stack(&(case.inputs)()?.samples[..1])?;
        ensure!(expected.contains(&stack), "{name} takes {stack} bytes of stack with its harness");
        // The stand-in's statics spare a build for the real board.
        let verdict = check_ram(&Firmware { board, ..rehearsal }, stack);
        let is_refused = verdict.as_ref().is_err_and(|why| why.is::<DoesNotFit>());
        ensure!(if fits { verdict.is_ok() } else { is_refused }, "{name}: {verdict:?}");
        println!("{name}: {stack} bytes of stack with its harness; fits {}: {fits}", board.name);
    }
    Ok(())
}

/// probe-rs knows each chip, its memories and our options. No probe is opened.
pub fn probe_rs_agrees() -> Result<()> {
    ensure!(is_installed("probe-rs"), Skipped("probe-rs is not installed"));
    let probe_rs = |arguments: &str| {
        capture(Command::new("probe-rs").args(arguments.split(' ')), Duration::from_secs(120))
    };
    for board in real() {
        let Runner::ProbeRs { chip, .. } = board.runner else { continue };
        let info = String::from_utf8(probe_rs(&format!("chip info {chip}"))?.stdout)?;
        for (kind, region) in [("NVM", board.flash), ("NVM", board.input), ("RAM", board.ram)] {
            let start =
                if kind == "RAM" { region.start } else { board.programming_address(region.start) };
            let is_known =
                |address: u32| memories(&info, kind).any(|known| known.contains(&address.into()));
            ensure!(
                is_known(start) && is_known(start + region.len - 1),
                "{}: probe-rs has no {kind} for {region:x?}:\n{info}",
                board.name
            );
        }
        for arguments in [Probe::boot_arguments(), "reset".into()] {
            // A wrong option is refused, with status 2, before the help is printed.
            let ran = probe_rs(&format!("{arguments} --chip {chip} --non-interactive --help"))?;
            ensure!(ran.status.is_some_and(|it| it.success()), "{arguments}: {}", ran.stderr);
        }
        println!("{}: probe-rs knows {chip}, its memories and our options", board.name);
    }
    Ok(())
}

/// The ranges in lines such as `RAM: 0x20000000..0x20042000 (264.0 KiB)`.
fn memories(info: &str, kind: &str) -> impl Iterator<Item = std::ops::Range<u64>> {
    info.lines().filter_map(move |line| {
        let range = line.trim().strip_prefix(kind)?.split(' ').nth(1)?;
        let (start, end) = range.split_once("..")?;
        let number = |text: &str| u64::from_str_radix(text.strip_prefix("0x")?, 16).ok();
        Some(number(start)?..number(end)?)
    })
}
