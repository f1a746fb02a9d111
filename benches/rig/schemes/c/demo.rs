//! `cargo xtask demo c`.

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;
use pqmote_runner::{Scratch, project};

use super::build::{Build, CORES, M4};
use super::imgtool;

pub fn run(board: Option<&'static Board>) -> Result<()> {
    let of_board =
        |board: &Board| CORES.into_iter().find(|it| it.chip.is_some_and(|it| it.1 == board.name));
    let core =
        board.map_or(Some(M4), of_board).context("this demo needs one of the boards qemu-*")?;
    let scratch = Scratch::new()?;
    imgtool::write_image(&scratch, 50_000)?;
    scratch.pqmote("keygen --out release --levels 10/4")?;
    scratch.pqmote("mcuboot sign app.bin --key release.key --out app.signed.bin")?;
    let key = scratch.output_of("pubkey release.pub --format c")?;

    println!("\nBuilding examples/c for {}, with CMake and GCC", core.name);
    let build = Build::new("demo", "examples/c", core)?;
    build.make(("pqmote_key.h", &key), &["verify_image"])?;

    let signed = project::read(&scratch.path("app.signed.bin"))?;
    for (name, image, status, verdict) in [
        ("The signed image", signed.clone(), 0, "accepted"),
        (
            "With one bit altered",
            pqmote_testkit::flipped(&signed, 8 * 20_000),
            1,
            "refused: the signature does not match",
        ),
        (
            "With only imgtool's signature",
            project::read(&scratch.path("app.bin"))?,
            1,
            "refused: no post-quantum signature",
        ),
    ] {
        let (code, said) = build.run("verify_image", Some(&image))?;
        println!("{name}: {said}");
        ensure!(
            (code, &*said) == (Some(status), verdict),
            "it should say `{verdict}`, and exit with {status}"
        );
    }
    Ok(())
}
