//! `cargo xtask demo ota`: the application in `examples/ota` updates itself from a real web server.

mod build;
mod network;

use std::fs;

use anyhow::{Context, Result, ensure};
use pqmote::suit::Layout;
use pqmote_boards::Board;
use pqmote_checks::text::grouped;
use pqmote_runner::Scratch;
use pqmote_testkit::SeededRng;

pub use self::build::link_the_boards;
use self::network::Sensor;

const LAYOUT: Layout = pqmote::suit::layout!("../../../../../examples/ota/emulated/layout.x");
const FLASH_LEN: usize = 1 << 20;
const IMAGE_LEN: usize = 200 * 1024;

pub fn run(board: Option<&'static Board>) -> Result<()> {
    ensure!(board.is_none_or(|it| it.name == "qemu-m4"), "this demo runs only on qemu-m4");
    let scratch = Scratch::new()?;
    let image = release(&scratch)?;
    let served = scratch.path("served");
    fs::create_dir(&served)?;
    fs::copy(scratch.path("v2.suit"), served.join("update.suit"))?;
    let server = network::serve(&served)?;
    let mut waits = Vec::new();
    let mut scene = |title: &str, story: &dyn Fn(&mut Sensor) -> Result<()>| {
        println!("\n-- {title}");
        let mut sensor = Sensor::power_on(&scratch.path(""), &server)?;
        story(&mut sensor).with_context(|| format!("{title}: it went wrong"))?;
        waits.extend(sensor.cut_power());
        anyhow::Ok(())
    };

    let mut tampered = image.clone();
    tampered[IMAGE_LEN / 3] ^= 1;
    fs::write(served.join("v2.bin"), tampered)?;
    scene("the server has a tampered image", &|sensor| {
        sensor.expect(&["release 1, confirmed", "version 1 is running", "from offset 0"])?;
        sensor.expect(&["no update: Refused(ImageMismatch)"])
    })?;

    fs::write(served.join("v2.bin"), &image)?;
    scene("the right image, and a power cut half way", &|sensor| {
        sensor.expect(&["release 1, confirmed", "version 1 is running", "from offset 0"])?;
        while sensor.number_after("stored ")? < IMAGE_LEN / 2 {}
        Ok(())
    })?;
    scene("the power is back", &|sensor| {
        sensor.expect(&["release 1, confirmed", "version 1 is running"])?;
        let offset = sensor.number_after("fetching v2.bin from offset ")?;
        ensure!((IMAGE_LEN / 2..IMAGE_LEN).contains(&offset), "it should resume where it stopped");
        sensor.expect(&["installed the update"])
    })?;
    scene("the reset after the update", &|sensor| {
        sensor.expect(&["release 2, on trial", "version 2 is running", "release 2 is confirmed"])
    })?;
    scene("another reset", &|sensor| {
        sensor.expect(&["release 2, confirmed", "version 2 is running", "up to date"])
    })?;

    println!(
        "\nThe image has {} bytes. A second task wanted a turn every 5 ms, and its longest wait was \
         {} ms.\nThat is emulated time, at 62.5 million instructions a second.",
        grouped(IMAGE_LEN as u64),
        waits.iter().max().context("the second task should have run")?
    );
    Ok(())
}

/// Makes a key and two releases, and a board's flash with the first. Returns the second image.
fn release(scratch: &Scratch) -> Result<Vec<u8>> {
    scratch.pqmote("keygen --out release --levels 10/4")?;
    fs::write(scratch.path("key.rs"), scratch.output_of("pubkey release.pub --format rust")?)?;
    let (bootloader, v1) = build::emulated(&scratch.path("key.rs"), "1")?;
    let (_, mut v2) = build::emulated(&scratch.path("key.rs"), "2")?;
    let filling = IMAGE_LEN.checked_sub(v2.len()).context("the application has grown too large")?;
    v2.extend(SeededRng::new(2).bytes(filling));
    for (version, image) in [(1, &v1), (2, &v2)] {
        fs::write(scratch.path(&format!("v{version}.bin")), image)?;
        scratch.pqmote(&format!(
            "suit create --image v{version}.bin --sequence {version} --vendor example.com \
             --class sensor --key release.key --out v{version}.suit"
        ))?;
    }
    fs::copy(build::folder().join("emulated/layout.x"), scratch.path("layout.x"))?;
    scratch.pqmote("suit factory v1.suit --image v1.bin --layout layout.x --out factory.hex")?;
    let hex = fs::read_to_string(scratch.path("factory.hex"))?;
    fs::write(scratch.path("flash.bin"), programmed(bootloader, &hex)?)?;
    Ok(v2)
}

/// What a programmer leaves in an erased chip.
fn programmed(mut flash: Vec<u8>, hex: &str) -> Result<Vec<u8>> {
    flash.resize(FLASH_LEN, 0xFF);
    let mut segment = 0;
    for record in ihex::Reader::new(hex) {
        match record? {
            ihex::Record::ExtendedLinearAddress(high) => segment = usize::from(high) << 16,
            ihex::Record::Data { offset, value } => {
                flash[segment + usize::from(offset)..][..value.len()].copy_from_slice(&value);
            }
            _ => {}
        }
    }
    Ok(flash)
}
