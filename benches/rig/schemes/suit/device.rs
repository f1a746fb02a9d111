//! An emulated board with the update demo's bootloader. A folder holds its flash, so it keeps its
//! firmware and its rollback floor from one boot to the next.

use std::ffi::CStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pqmote::suit::BootState;
use pqmote_boards::update::{
    APPLICATION_FILE, BANK_LEN, BANKS_FILE, IMAGE_LEN, PAGE, STATE, STATE_FILE,
};
use pqmote_boards::{Board, Region};
use pqmote_testkit::MockFlash;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use pqmote_boards::linker::Memory;
use pqmote_runner::project::read;
use pqmote_runner::{Firmware, OptLevel, Program, Sample, flash_image, program};

use super::inputs::{PowerOn, Update};

/// The schemes that the bootloader links, as `--alg` names them.
pub const SCHEMES: [&str; 3] = ["lms", "ml-dsa-44", "falcon-512"];

const FEATURES: &str = "host,protocols";

pub const BOOTLOADER: Program =
    program!("bootloader", "chip/jump chip/mapped_flash chip/state chip/bootloader", start())
        .with(FEATURES)
        .linked_as(Memory::Bootloader);

pub const APPLICATIONS: [Program; 2] = [
    application(program!("application-v1", "chip/state chip/application", run(1))),
    application(program!("application-v2", "chip/state chip/application", run(2))),
];

const fn application(program: Program) -> Program {
    program.with(FEATURES).linked_as(Memory::Application)
}

const SETTINGS: &str = "device.json";
const BOOTLOADER_FILE: &str = "bootloader.elf";

pub fn boards() -> impl Iterator<Item = &'static Board> {
    Board::all().filter(|board| board.application_flash().is_some())
}

/// Fails for a board that the example does not run on.
pub fn application_flash(board: &Board) -> Result<Region> {
    board.application_flash().with_context(|| {
        let names: Vec<_> = boards().map(|board| board.name).collect();
        format!(
            "the update example has no flash driver for {}, only for {}. `cargo xtask demo verify` \
             runs on every board",
            board.name,
            names.join(", ")
        )
    })
}

pub struct Programs {
    bootloader: Firmware,
    /// Versions 1 and 2, as raw binaries.
    pub applications: [Vec<u8>; 2],
}

impl Programs {
    pub fn build(board: &'static Board) -> Result<Self> {
        let slot = Board { flash: application_flash(board)?, ..*board };
        let bootloader = Firmware::build(board, BOOTLOADER, OptLevel::Size)?;
        let built = Firmware::build_all(board, &APPLICATIONS, OptLevel::Size)?;
        let applications = [flash_image(&built[0].elf, &slot)?, flash_image(&built[1].elf, &slot)?];
        Ok(Self { bootloader, applications })
    }

    pub fn bootloader_len(&self) -> Result<usize> {
        Ok(flash_image(&self.bootloader.elf, self.bootloader.board)?.len())
    }
}

/// A public key, as `pqmote info --json` describes it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Key {
    algorithm: String,
    #[serde(default, with = "hex")]
    public_key: Vec<u8>,
}

impl Key {
    pub fn read(pqmote: &Path, path: &Path) -> Result<Self> {
        let info = Command::new(pqmote).args(["info", "--json", "--"]).arg(path).output()?;
        let complaint = String::from_utf8_lossy(&info.stderr);
        ensure!(info.status.success(), "{}", complaint.trim().trim_start_matches("error: "));
        let facts: serde_json::Value = serde_json::from_slice(&info.stdout)?;
        ensure!(facts["kind"] == "public key", "{} is not a public key", path.display());
        let key = Self::deserialize(&facts)?;
        let is_usual = facts["hash"] == "sha256" && facts["form"] == "hss";
        ensure!(
            SCHEMES.contains(&&key.algorithm[..]) && (key.algorithm != "lms" || is_usual),
            "the example's bootloader links only {}, and takes LMS with sha256 and without --bare",
            SCHEMES.join(", ")
        );
        Ok(key)
    }

    /// Its default id, as `--key-id` takes it.
    pub fn id(&self) -> String {
        hex::encode(&Sha256::digest(&self.public_key)[..8])
    }
}

#[derive(Serialize, Deserialize)]
struct Settings {
    board: String,
    key: Key,
}

pub struct Device {
    folder: PathBuf,
    bootloader: Firmware,
    key: Key,
    /// In generation 1.
    pub spare_key: Option<Key>,
    /// Of an ML-KEM-768 key, or empty.
    pub seed: Vec<u8>,
}

/// What a board finds when it is powered on.
#[derive(Clone, Default)]
pub struct Offer {
    /// Empty if there is no update.
    pub envelope: Vec<u8>,
    pub image: Vec<u8>,
    pub faulty: bool,
    pub retry: bool,
}

/// What one boot said.
pub struct Transcript {
    /// On the log.
    pub bootloader: Vec<String>,
    /// On the UART.
    pub application: Vec<String>,
}

impl std::fmt::Display for Transcript {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.bootloader.iter().try_for_each(|line| writeln!(f, "bootloader: {line}"))?;
        self.application.iter().try_for_each(|line| writeln!(f, "application: {line}"))
    }
}

impl Device {
    /// Does what a factory would: flashes the bootloader and its key, and starts the floor at 0.
    pub fn provision(folder: &Path, programs: &Programs, key: Key) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let state: MockFlash = MockFlash::new((STATE.end / PAGE) as usize);
        let state = BootState::provision(state, STATE, 0)?.into_flash().bytes();
        let write = |name: &CStr, bytes| anyhow::Ok(fs::write(folder.join(name.to_str()?), bytes)?);
        write(STATE_FILE, state)?;
        write(APPLICATION_FILE, vec![0xFF; IMAGE_LEN as usize])?;
        write(BANKS_FILE, vec![0xFF; 2 * BANK_LEN as usize])?;
        fs::write(folder.join(BOOTLOADER_FILE), &programs.bootloader.elf)?;
        let settings = Settings { board: programs.bootloader.board.name.into(), key };
        fs::write(folder.join(SETTINGS), serde_json::to_vec_pretty(&settings)?)?;
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let settings =
            read(&folder.join(SETTINGS)).context("`device new` makes a board's folder")?;
        let Settings { board, key } = serde_json::from_slice(&settings)?;
        let board = Board::named(&board).with_context(|| format!("there is no board {board}"))?;
        let bootloader =
            Firmware { board, elf: read(&folder.join(BOOTLOADER_FILE))?, trigger: false };
        Ok(Self { folder: folder.into(), bootloader, key, spare_key: None, seed: Vec::new() })
    }

    pub fn boot(&self, Offer { envelope, image, faulty, retry }: Offer) -> Result<Transcript> {
        let input = Sample::of(PowerOn {
            scheme: self.key.algorithm.as_bytes(),
            spare_key: self.spare_key.as_ref().map_or(&[], |it| &it.public_key),
            seed: &self.seed,
            update: Update { key: &self.key.public_key, image: &image, envelope: &envelope },
            is_faulty: faulty,
            may_retry: retry,
        });
        let running = self.bootloader.start(&self.folder, &input, &[])?;
        let mut uart = Vec::new();
        running.uart()?.read_to_end(&mut uart).context("the board did not stop")?;
        let application = String::from_utf8_lossy(&uart).lines().map(String::from).collect();
        let mut bootloader = running.cut_power()?;
        ensure!(!bootloader.is_empty(), "the board did not start");
        bootloader.retain(|line| line != "done");
        Ok(Transcript { bootloader, application })
    }
}
