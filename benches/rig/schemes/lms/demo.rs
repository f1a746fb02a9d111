//! `cargo xtask demo verify`: the main job, from a new key to a chip's verdict.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use pqmote_boards::Board;

use pqmote_checks::bench::unit;
use pqmote_checks::text::grouped;
use pqmote_runner::Scratch;
use pqmote_runner::{Firmware, Footprint, OptLevel, Probe, Sample, flash_image, project};
use pqmote_runtime::inputs::Verification;

use super::cases::IN_PAGES;

pub fn run(board: Option<&'static Board>, image: Option<&Path>) -> Result<()> {
    let given = image.map(project::read).transpose()?;
    let boards = pqmote_checks::boards::for_a_demo(board);

    for board in boards.iter().filter(|board| !board.is_emulated()) {
        Probe::new(board)?.check_connection()?;
    }

    let scratch = Scratch::new()?;
    scratch.pqmote("keygen --out demo --levels 10/4")?;
    let key = scratch.output_of("pubkey demo.pub --format raw")?;

    let mut rows = vec![
        ["board", "image", "bytes", "verdict", unit(boards[0]), "stack", "flash"].map(String::from),
    ];
    for board in boards {
        let image = match &given {
            Some(image) => image.clone(),
            None => flash_image(&Firmware::build(board, IN_PAGES, OptLevel::Size)?.elf, board)?,
        };
        let name = format!("{}.bin", board.name);
        fs::write(scratch.path(&name), &image)?;
        scratch.pqmote(&format!("sign --key demo.key {name}"))?;
        let signature = fs::read(scratch.path(&(name + ".sig")))?;

        println!("Booting {} with the image, and with a tampered copy", board.name);
        let images = [image.clone(), tampered(image)];
        let samples = (images.each_ref())
            .map(|message| Sample::of(Verification { key: &key, message, signature: &signature }));
        let outcomes = Firmware::build(board, IN_PAGES, OptLevel::Size)?.run(&samples)?;
        let footprint = Footprint::measure(board, IN_PAGES, OptLevel::Size)?;
        for ((outcome, image), (label, expected)) in
            outcomes.iter().zip(&images).zip([("signed", "accepted"), ("tampered", "refused")])
        {
            let verdict = if outcome.refusal.is_none() { "accepted" } else { "refused" };
            ensure!(verdict == expected, "{} {verdict} the {label} image: {outcome:?}", board.name);
            let [bytes, count, stack, flash] = [
                image.len() as u64,
                outcome.count,
                outcome.stack + footprint.static_ram,
                footprint.flash,
            ]
            .map(grouped);
            rows.push([
                board.name.into(),
                label.into(),
                bytes,
                verdict.into(),
                count,
                stack,
                flash,
            ]);
        }
    }

    println!();
    for [board, image, bytes, verdict, count, stack, flash] in rows {
        println!(
            "{board:<12} {image:<9} {bytes:>10}  {verdict:<9} {count:>13} {stack:>6} {flash:>7}"
        );
    }
    println!(
        "\nStack and flash are the verifier's, in bytes. The count includes hashing the image."
    );
    Ok(())
}

/// Flips one bit, or adds a byte if there is none.
fn tampered(mut image: Vec<u8>) -> Vec<u8> {
    let middle = image.len() / 2;
    match image.get_mut(middle) {
        Some(byte) => *byte ^= 1,
        None => image.push(0),
    }
    image
}
