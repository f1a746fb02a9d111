//! `cargo xtask demo boot`: the boot loader and the application in `examples/ota/microbit`.

use std::fs;

use anyhow::{Context, Result, ensure};
use pqmote::suit::Layout;
use pqmote_boards::{Board, Region};
use pqmote_checks::boards;
use pqmote_checks::networked::{build_example, built_example};
use pqmote_checks::text::grouped;
use pqmote_runner::{Scratch, flash_image, project};

use super::microbit::{FLASH, Microbit};

const LAYOUT: Layout = pqmote::suit::layout!("../../../../examples/ota/microbit/layout.x");
const TARGET: &str = "thumbv6m-none-eabi";

pub fn run(board: Option<&'static Board>) -> Result<()> {
    ensure!(board.is_none_or(|it| it.name == "qemu-m0"), "this demo runs only on qemu-m0");
    let scratch = Scratch::new()?;
    let bootloader_len = release(&scratch)?;
    let scene = |title: &str, files: &[&str], story: &dyn Fn(&mut Microbit) -> Result<()>| {
        println!("\n-- {title}");
        let mut microbit = Microbit::power_on(&scratch.path(""), files)?;
        story(&mut microbit).with_context(|| format!("{title}: it went wrong"))?;
        microbit.power_off()
    };

    scene(
        "from the factory, and then bad offers and a good one",
        &["boot.bin", "factory.hex"],
        &|microbit| {
            for (offer, verdict) in [
                ("v1", "up to date"),
                ("tampered", "no update: ImageMismatch"),
                ("stranger", "no update: UnknownSigner"),
                ("v2", "installed the update"),
            ] {
                microbit.offer(offer, ["version 1 is running, at the stage Idle", verdict])?;
            }
            microbit.expect_reset()
        },
    )?;
    scene("the trial, a rollback, and a release that crashes", &[FLASH], &|microbit| {
        microbit
            .offer("v1", ["version 2 is running, at the stage Trial", "no update: Rollback"])?;
        microbit
            .offer("v3", ["version 2 is running, at the stage Idle", "installed the update"])?;
        microbit.expect_reset()
    })?;
    scene("the trial of that release", &[FLASH], &Microbit::expect_reset)?;
    let reverted = |microbit: &mut Microbit| {
        microbit.offer("v3", ["version 2 is running, at the stage Reverted", "no update: Reverted"])
    };
    scene("the boot after its crash", &[FLASH], &reverted)?;

    let (run, [first_bank, second_bank]) =
        LAYOUT.run.zip(LAYOUT.images).context("the layout has both")?;
    let damage = |places: &[u32]| {
        let mut flash = fs::read(scratch.path(FLASH))?;
        // The unused entry of the vector table, so that the image would still run.
        places.iter().for_each(|start| flash[*start as usize + 16] ^= 1);
        fs::write(scratch.path(FLASH), flash)
    };
    damage(&[run.start])?;
    scene("a changed bit in the running image, which its bank restores", &[FLASH], &reverted)?;
    damage(&[run.start, first_bank.start, second_bank.start])?;
    scene(
        "the same bit changed in the banks too, so that nothing may start",
        &[FLASH],
        &Microbit::expect_reset,
    )?;
    println!(
        "\nThe boot loader takes {} bytes of flash, and the chip has 16 KB of RAM.",
        grouped(bootloader_len)
    );
    Ok(())
}

/// Makes the keys, the releases and the factory's files. Returns the boot loader's length.
fn release(scratch: &Scratch) -> Result<u64> {
    scratch.pqmote("keygen --out release --levels 10/4")?;
    scratch.quietly("keygen --out stranger --levels 5/4")?;
    fs::write(scratch.path("key.rs"), scratch.output_of("pubkey release.pub --format rust")?)?;
    let binary = |name: &str, start: u32, end: u32| {
        let board =
            Board { flash: Region { start, len: end - start }, ..*boards::named("qemu-m0")? };
        flash_image(&project::read(&built_example(name, TARGET, "small")?)?, &board)
    };
    let run = LAYOUT.run.context("the layout should have a place to run from")?;
    for version in ["1", "2"] {
        let mut build = build_example("ota", "microbit", TARGET)?;
        project::run(
            build
                .arg("--profile=small")
                .env("RELEASE_KEY", scratch.path("key.rs"))
                .env("VERSION", version),
        )?;
        fs::write(
            scratch.path(&format!("v{version}.bin")),
            binary("microbit", run.start, run.end)?,
        )?;
    }
    let (bootloader, v2) =
        (binary("microbit-bootloader", 0, LAYOUT.state.start)?, fs::read(scratch.path("v2.bin"))?);
    fs::write(scratch.path("boot.bin"), &bootloader)?;
    // Its handler for SWI0, which is exception 36, is at an address that has nothing.
    fs::write(
        scratch.path("v3.bin"),
        [&v2[..144], &0x3000_0001_u32.to_le_bytes(), &v2[148..]].concat(),
    )?;

    for (name, number, key) in [
        ("v1", 1, "release"),
        ("v2", 2, "release"),
        ("v3", 3, "release"),
        ("tampered", 2, "release"),
        ("stranger", 2, "stranger"),
    ] {
        scratch.quietly(&format!(
            "suit create --image v{number}.bin --uri {name}.bin --sequence {number} --vendor example.com \
             --class sensor --key {key}.key --out {name}.suit"
        ))?;
    }
    fs::write(scratch.path("tampered.bin"), [&v2[..v2.len() - 1], &[!v2[v2.len() - 1]]].concat())?;
    fs::copy(project::root().join("examples/ota/microbit/layout.x"), scratch.path("layout.x"))?;
    scratch.pqmote("suit factory v1.suit --image v1.bin --layout layout.x --out factory.hex")?;
    Ok(bootloader.len() as u64)
}
