//! `cargo xtask demo update`: the main job, from a new key to a chip that runs the new version.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pqmote_boards::Board;
use pqmote_boards::update::{IMAGE_LEN, RAM_LEN};

use super::device::{self, Device, Key, Offer, Programs, SCHEMES, Transcript};
use super::inputs::LAMP;
use pqmote_checks::text::grouped;
use pqmote_runner::Scratch;

/// Room that `--image` leaves for the application's code.
const CODE_LEN: usize = 64 * 1024;

pub fn run(board: Option<&'static Board>, data: Option<&Path>) -> Result<()> {
    let boards = pqmote_checks::boards::for_a_demo(board);
    boards.iter().try_for_each(|board| device::application_flash(board).map(drop))?;
    let data = data.map(read_data).transpose()?.unwrap_or_default();

    let scratch = Scratch::new()?;
    let mut keys = Vec::new();
    for scheme in SCHEMES {
        let levels = if scheme == "lms" { " --levels 10/4" } else { "" };
        scratch.pqmote(&format!("keygen --alg {scheme} --out {scheme}{levels}"))?;
        scratch.quietly(&format!("keygen --alg {scheme} --out stranger-{scheme}{levels}"))?;
        scratch.quietly(&format!("keygen --alg {scheme} --out spare-{scheme}{levels}"))?;
        let read = |name: &str| {
            Key::read(scratch.program(), &scratch.path(&format!("{name}{scheme}.pub")))
        };
        keys.push((read("")?, read("spare-")?));
    }
    scratch.pqmote("keygen --alg ml-kem-768 --out lamps")?;
    scratch.pqmote("key seed --key lamps.key --out lamps.seed")?;
    scratch.quietly("keygen --alg ml-kem-768 --out locks")?;

    let mut rows = vec![["board", "scheme", "image", "envelope", "RAM", "flash"].map(String::from)];
    for board in boards {
        let programs = Programs::build(board)?;
        let [v1, v2] = &programs.applications;
        let v2 = [&v2[..], &data].concat();
        fs::write(scratch.path("v1.bin"), v1)?;
        fs::write(scratch.path("v2.bin"), &v2)?;
        for (scheme, (key, spare_key)) in SCHEMES.into_iter().zip(&keys) {
            println!("\n== {} with {scheme}", board.name);
            let folder = tempfile::tempdir()?;
            let mut device = Device::provision(folder.path(), &programs, key.clone())?;
            (device.spare_key, device.seed) =
                (Some(spare_key.clone()), fs::read(scratch.path("lamps.seed"))?);
            // The story is the same each time, so it is told in full once.
            let mut story =
                Story { scratch: &scratch, device, board, in_full: rows.len() == 1, ram: 0 };
            let envelope_len = story.tell(scheme, key)?;
            let [image, envelope, ram, flash] =
                [v2.len(), envelope_len, story.ram, programs.bootloader_len()?]
                    .map(|bytes| grouped(bytes as u64));
            rows.push([board.name.into(), scheme.into(), image, envelope, ram, flash]);
        }
    }

    println!();
    for [board, scheme, image, envelope, ram, flash] in rows {
        println!("{board:<10} {scheme:<11} {image:>10} {envelope:>9} {ram:>7} {flash:>7}");
    }
    println!(
        "\nIn bytes. RAM is the bootloader's peak, statics and buffers included, of the {} that it \
         has.\nFlash is the whole bootloader, with all three schemes, decryption and its log.",
        grouped(RAM_LEN.into())
    );
    Ok(())
}

/// No file of the user's would run on the emulated chip, so version 2 carries it after its code.
fn read_data(path: &Path) -> Result<Vec<u8>> {
    let (data, room) = (pqmote_runner::project::read(path)?, IMAGE_LEN as usize - CODE_LEN);
    let name = path.display();
    ensure!(
        data.len() <= room,
        "{name} has {} bytes, and the board has room for {room}",
        data.len()
    );
    println!("Version 2 is the example's application, followed by {name}.");
    Ok(data)
}

struct Story<'a> {
    scratch: &'a Scratch,
    device: Device,
    board: &'a Board,
    in_full: bool,
    /// The bootloader's peak so far.
    ram: usize,
}

impl Story<'_> {
    /// Returns the length of version 2's envelope.
    fn tell(&mut self, scheme: &str, key: &Key) -> Result<usize> {
        let (ours, stranger) = (format!("{scheme}.key"), format!("stranger-{scheme}.key"));
        let v1 = self.release((1, 1), "lamp", &ours, "v1")?;
        let v2 = self.release((2, 2), "lamp", &ours, "v2")?;
        let unknown_key = self.release((2, 2), "lamp", &stranger, "unknown-key")?;
        // Under the trusted key's id, so that only the verifier can refuse it.
        let impostor = format!("{stranger} --key-id {}", key.id());
        let wrong_key = self.release((2, 2), "lamp", &impostor, "wrong-key")?;
        let wrong_class = self.release((2, 2), "lock", &ours, "wrong-class")?;
        let for_locks =
            self.release((1, 3), "lamp", &format!("{ours} --encrypt-to locks.pub"), "for-locks")?;
        let encrypted =
            self.release((1, 3), "lamp", &format!("{ours} --encrypt-to lamps.pub"), "encrypted")?;
        let by_a_thief = self.release((2, 1 << 62), "lamp", &ours, "by-a-thief")?;
        let rescue = self.release((1, 4), "lamp", &format!("spare-{ours}"), "rescue")?;
        let (mut tampered, mut edited) = (v2.clone(), v2.clone());
        tampered.image[v2.image.len() / 2] ^= 1;
        let class = v2.envelope.windows(16).position(|bytes| bytes == LAMP.class());
        edited.envelope[class.context("the manifest should have the class id")?] ^= 1;
        let (faulty, len) = (Offer { faulty: true, ..v2.clone() }, v2.envelope.len());

        const INSTALLED: &str = "installed the update";
        const UNCONFIRMED: &str = "the last update did not confirm itself";
        const REVERTED: &str = "refused the update: Reverted";
        for (scene, offer, verdicts, version) in [
            ("version 1", v1.clone(), &[INSTALLED][..], 1),
            ("a tampered image", tampered, &["refused the update: ImageMismatch"], 1),
            ("a changed manifest", edited, &["refused the update: ManifestMismatch"], 1),
            ("an unknown key", unknown_key, &["refused the update: UnknownSigner"], 1),
            ("a wrong key", wrong_key, &["refused the update: Signature(Mismatch)"], 1),
            ("a wrong class", wrong_class, &["refused the update: WrongClass"], 1),
            ("version 2, on a faulty board", faulty.clone(), &[INSTALLED], 2),
            ("a reset, with it on offer", faulty, &[UNCONFIRMED, REVERTED], 1),
            ("version 2, as a retry", Offer { retry: true, ..v2 }, &[INSTALLED], 2),
            ("a rollback to version 1", v1, &["refused the update: Rollback"], 2),
            ("encrypted to another key", for_locks, &["refused the update: NotARecipient"], 2),
            ("version 1 again, encrypted", encrypted, &[INSTALLED], 1),
            ("a thief's, numbered 2^62", by_a_thief.clone(), &[INSTALLED], 2),
            ("a release by the spare key", rescue, &[INSTALLED], 1),
            ("the revoked key's again", by_a_thief, &["refused the update: Revoked"], 1),
        ] {
            let transcript = self.device.boot(offer)?;
            self.check(&transcript, verdicts, version)
                .with_context(|| format!("{scene} went wrong:\n{transcript}"))?;
            let verdict = verdicts[verdicts.len() - 1];
            match self.in_full {
                true => print!("\n-- {scene}\n{transcript}"),
                false => println!("{scene:<29} {verdict:<40} version {version} runs"),
            }
        }
        Ok(len)
    }

    /// `signer` is what follows `--key`.
    fn release(
        &self,
        (version, number): (u32, u64),
        class: &str,
        signer: &str,
        name: &str,
    ) -> Result<Offer> {
        let create = format!(
            "suit create --image v{version}.bin --sequence {number} --vendor example.com \
             --class {class} --key {signer} --out {name}.suit"
        );
        if self.in_full { self.scratch.pqmote(&create) } else { self.scratch.quietly(&create) }?;
        let payload = if signer.contains("--encrypt-to") {
            format!("{name}.enc")
        } else {
            format!("v{version}.bin")
        };
        Ok(Offer {
            envelope: fs::read(self.scratch.path(&format!("{name}.suit")))?,
            image: fs::read(self.scratch.path(&payload))?,
            ..Offer::default()
        })
    }

    fn check(&mut self, transcript: &Transcript, verdicts: &[&str], version: u32) -> Result<()> {
        let first = transcript.bootloader.iter().take(verdicts.len());
        ensure!(first.eq(verdicts), "the bootloader should say: {}", verdicts.join(", and "));

        let greeting = format!("version {version} is running at 0x");
        let address = transcript.application.first().and_then(|line| line.strip_prefix(&greeting));
        let address = address.with_context(|| format!("version {version} should run"))?;
        let flash = device::application_flash(self.board)?;
        let offset = u32::from_str_radix(address, 16)?.wrapping_sub(flash.start);
        ensure!(offset < flash.len, "it should run from the application flash");

        let last = transcript.bootloader.last();
        let ram = last.and_then(|line| line.strip_prefix("bytes of RAM used: "));
        self.ram = self.ram.max(ram.context("the bootloader should report its RAM")?.parse()?);
        ensure!(self.ram <= RAM_LEN as usize, "the bootloader should fit in {RAM_LEN} bytes");
        Ok(())
    }
}
