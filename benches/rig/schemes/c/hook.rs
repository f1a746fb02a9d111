//! The hook for MCUboot: the configurations that it refuses, and every skipped instruction.
//!
//! MCUboot is a stand-in here, `programs/mcuboot`. The manual says what has run in the real one.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSymbol};
use pqmote_emulator::{Architecture, Machine, Memory, Reference, Region, Stop};
use pqmote_runner::project::{self, root};
use pqmote_runner::{Scratch, flash_image};
use pqmote_testkit::{SeededRng, flipped};
use rand_core::Rng;

use super::build::{Build, M4};
use super::imgtool;
use super::library::PROGRAMS;

const REFUSED: [&str; 12] = [
    "-UMCUBOOT_IMAGE_ACCESS_HOOKS",
    "-UMCUBOOT_VALIDATE_PRIMARY_SLOT",
    "-DMCUBOOT_VALIDATE_PRIMARY_SLOT_ONCE",
    "-DMCUBOOT_SINGLE_APPLICATION_SLOT",
    "-DMCUBOOT_SINGLE_APPLICATION_SLOT_RAM_LOAD",
    "-DMCUBOOT_FIRMWARE_LOADER",
    "-DMCUBOOT_BOOT_GO_HOOKS",
    "-DMCUBOOT_RAM_LOAD",
    "-DMCUBOOT_ENC_IMAGES",
    "-DMCUBOOT_DECOMPRESS_IMAGES",
    "-DMCUBOOT_USE_TLV_ALLOW_LIST",
    "-DMCUBOOT_SIGN_PURE",
];

/// As `programs/mcuboot/loader.c` has them: the slot, and where it jumps for `FIH_BOOT_HOOK_REGULAR`.
const SLOT: u32 = 0x2_0000;
const SLOT_SIZE: usize = 0x2000;
const SECTOR: usize = 0x400;
const RAM_SIZE: usize = 16 * 1024;

pub fn check() -> Result<()> {
    let scratch = Scratch::new()?;
    imgtool::write_image(&scratch, 600)?;
    for name in ["release", "other"] {
        scratch.quietly(&format!("keygen --out {name} --levels 5/2"))?;
        scratch.quietly(&format!("mcuboot sign app.bin --key {name}.key --out {name}.bin"))?;
    }
    let build = Build::new("hook", PROGRAMS, M4)?;
    let key = scratch.quiet_output_of("pubkey release.pub --format c")?;
    build.make(("pqmote_key.h", &key), &["hook", "hook_control"])?;
    refuses_configurations(&build)?;

    let [signed, by_another, unsigned] =
        ["release.bin", "other.bin", "app.bin"].map(|name| project::read(&scratch.path(name)));
    let (signed, (mut faults, mut breaches)) = (signed?, (0, Vec::new()));
    let after_a_sector = |image: &[u8]| [&[0xFF; SECTOR], image].concat();
    let good = run(&build, "hook", &after_a_sector(&signed))?;
    ensure!(
        good.stop == Stop::Entered(SLOT),
        "the hook ends as {:x?} with a signed image",
        good.stop
    );
    let altered = after_a_sector(&flipped(&signed, 8 * 700));
    for slot in [
        altered.clone(),
        after_a_sector(&flipped(&signed, 8 * signed.len() - 1)),
        after_a_sector(&by_another?),
        after_a_sector(&unsigned?),
        // MCUboot has another header in use, by which it would jump elsewhere.
        [&flipped(&signed, 8 * 9)[..SECTOR], &signed].concat(),
        // MCUboot would not take it from there.
        signed,
    ] {
        let (count, broke) = skip_each(&build, "hook", &slot)?;
        faults += count;
        breaches.extend(broke);
    }
    let of_control = skip_each(&build, "hook_control", &altered)?.1.len();
    println!(
        "{faults} faults in the hook, {} passed a bad image. With one check and one image, {of_control} did",
        breaches.len()
    );
    ensure!(breaches.is_empty(), "skipping one of {breaches:#x?} gets past the hook");
    ensure!(of_control > 0, "no fault broke the control");
    Ok(())
}

fn refuses_configurations(build: &Build) -> Result<()> {
    let compile = |option: &str| {
        let mut gcc = Command::new("arm-none-eabi-gcc");
        gcc.args([
            "-fsyntax-only",
            "-DMCUBOOT_IMAGE_ACCESS_HOOKS",
            "-DMCUBOOT_VALIDATE_PRIMARY_SLOT",
            option,
        ]);
        gcc.args(["-DPQMOTE_MCUBOOT_SCHEME=PQMOTE_LMS", "-Icrates/ffi/include", "-I"])
            .arg(&build.folder);
        gcc.args([&format!("-I{PROGRAMS}/mcuboot/include"), "crates/ffi/mcuboot/pqmote_hook.c"]);
        gcc.current_dir(root()).output()
    };
    ensure!(compile("-DMCUBOOT_SHA512")?.status.success(), "the hook takes no configuration");
    for option in REFUSED {
        let output = compile(option)?;
        let is_named = String::from_utf8_lossy(&output.stderr)
            .contains(option[2..].trim_end_matches("_RAM_LOAD"));
        ensure!(!output.status.success() && is_named, "the hook does not refuse {option} by name");
    }
    Ok(())
}

fn run(build: &Build, program: &str, slot: &[u8]) -> Result<Reference> {
    let (elf, board, mut slot) = (build.read(program)?, build.board()?, slot.to_vec());
    slot.resize(SLOT_SIZE, 0xFF);
    let mut flash = flash_image(&elf, board)?;
    flash.resize((SLOT - board.flash.start) as usize, 0xFF);
    let memory = Memory::new(
        Region { start: board.flash.start, bytes: &flash },
        Region { start: board.ram.start, bytes: &[0; RAM_SIZE] },
        Region { start: SLOT, bytes: &slot },
    );
    let start = [object::File::parse(&*elf)?.entry() as u32, board.ram.start + RAM_SIZE as u32];
    Ok(Reference::run(Machine::new(Architecture::Thumb, memory, start)))
}

/// Skips each address that runs inside the hook: at its first and last execution, and at one between.
/// Returns how many faults that is, and the address of each that did not end in a refusal.
fn skip_each(build: &Build, program: &str, slot: &[u8]) -> Result<(usize, Vec<u32>)> {
    let (reference, elf) = (run(build, program, slot)?, build.read(program)?);
    ensure!(
        reference.stop == Stop::Halted,
        "{program} ends as {:x?} with a bad image",
        reference.stop
    );
    let file = object::File::parse(&*elf)?;
    let caller = file.symbol_by_name("reset").context("the loader has no entry")?;
    let caller = caller.address() & !1..(caller.address() & !1) + caller.size();

    let (mut rng, mut numbers, mut breaches) = (SeededRng::new(0), Vec::new(), Vec::new());
    for (_, all) in reference.executions().iter().filter(|(at, _)| !caller.contains(&(**at).into()))
    {
        numbers.extend([all[0], all[rng.next_u32() as usize % all.len()], all[all.len() - 1]]);
    }
    numbers.sort_unstable();
    numbers.dedup();
    reference.skip_each(&numbers, true, |number, _, stop| {
        // As for the boot loader, a jump into RAM traps.
        let is_breach = matches!(stop, Stop::Entered(address) if address < SLOT + SLOT_SIZE as u32);
        breaches.extend(is_breach.then(|| reference.address_of(number)));
    });
    Ok((numbers.len(), breaches))
}
