//! `cargo xtask device`: an emulated board with the update example's bootloader. A folder holds its
//! flash, so it keeps its firmware and its rollback floor from one boot to the next.

use std::ffi::CStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use pqmote::suit::BootState;
use pqmote_boards::update::{
    APPLICATION_FILE, BANK_LEN, BANKS_FILE, IMAGE_LEN, PAGE, STATE, STATE_FILE,
};
use pqmote_boards::{Board, Region};
use pqmote_testkit::MockFlash;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::firmware::{Firmware, OptLevel, flash_image};
use crate::project::pqmote_command;

/// The schemes that the bootloader links, as `--alg` names them.
pub const SCHEMES: [&str; 3] = ["lms", "ml-dsa-44", "falcon-512"];

const SETTINGS: &str = "device.json";
const BOOTLOADER: &str = "bootloader.elf";

#[derive(Subcommand)]
pub enum Task {
    /// Make a board that trusts a key and has no application yet, and build two versions of one
    New {
        /// A new folder, for the board's flash and for v1.bin and v2.bin
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The key that signs its updates: lms with sha256, ml-dsa-44 or falcon-512
        #[arg(long = "pub", value_name = "NAME.pub")]
        public_key: PathBuf,
        /// The kind of board
        #[arg(long, default_value = "qemu-m4", value_parser = crate::one_of(boards()))]
        board: &'static Board,
    },
    /// Power a board on, until its application ends
    Boot {
        /// The board's folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Offer it this envelope
        #[arg(long, value_name = "FILE.suit")]
        update: Option<PathBuf>,
        /// What it gets if it fetches the envelope's image
        #[arg(long, value_name = "FILE", requires = "update")]
        image: Option<PathBuf>,
        /// Make the application fail its self-test, so that it does not confirm itself
        #[arg(long)]
        faulty: bool,
        /// Let it install the update that it has reverted
        #[arg(long, requires = "update")]
        retry: bool,
    },
}

pub fn run(task: &Task) -> Result<()> {
    match task {
        Task::New { folder, public_key, board } => {
            let key = Key::read(&pqmote_command()?, public_key)?;
            ensure!(!folder.exists(), "{} exists", folder.display());
            let programs = Programs::build(board)?;
            Device::provision(folder, &programs, key)?;
            for (name, image) in ["v1.bin", "v2.bin"].iter().zip(&programs.applications) {
                fs::write(folder.join(name), image)?;
            }
            let folder = folder.display();
            println!("{folder} is a {} of vendor example.com and class lamp.", board.name);
            println!("{folder}/v1.bin and {folder}/v2.bin are applications for it.");
        }
        Task::Boot { folder, update, image, faulty, retry } => {
            let given = |path: &Option<PathBuf>| path.as_deref().map_or(Ok(Vec::new()), read);
            let (envelope, image) = (given(update)?, given(image)?);
            let offer = Offer { envelope, image, faulty: *faulty, retry: *retry };
            ensure!(update.is_none() || !offer.envelope.is_empty(), "the envelope is empty");
            let transcript = Device::open(folder)?.boot(offer)?;
            print!("{transcript}");
            ensure!(!transcript.application.is_empty(), "no application started");
        }
    }
    Ok(())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn boards() -> impl Iterator<Item = &'static Board> {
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
        let names = ["bootloader", "application-v1", "application-v2"];
        let [bootloader, v1, v2] = Firmware::build_each(board, names, OptLevel::Size)?;
        let applications = [flash_image(&v1.elf, &slot)?, flash_image(&v2.elf, &slot)?];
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
        fs::write(folder.join(BOOTLOADER), &programs.bootloader.elf)?;
        let settings = Settings { board: programs.bootloader.board.name.into(), key };
        fs::write(folder.join(SETTINGS), serde_json::to_vec_pretty(&settings)?)?;
        Self::open(folder)
    }

    fn open(folder: &Path) -> Result<Self> {
        let settings =
            read(&folder.join(SETTINGS)).context("`device new` makes a board's folder")?;
        let Settings { board, key } = serde_json::from_slice(&settings)?;
        let board = Board::named(&board).with_context(|| format!("there is no board {board}"))?;
        let bootloader = Firmware { board, elf: read(&folder.join(BOOTLOADER))?, trigger: false };
        Ok(Self { folder: folder.into(), bootloader, key })
    }

    pub fn boot(&self, Offer { envelope, image, faulty, retry }: Offer) -> Result<Transcript> {
        let Key { algorithm, public_key } = self.key.clone();
        let [faulty, retry] = [faulty, retry].map(|flag| vec![1; flag.into()]);
        let fields = vec![faulty, algorithm.into(), public_key, envelope, image, retry];
        let running = self.bootloader.start(&self.folder, &fields, &[])?;
        let mut uart = Vec::new();
        running.uart()?.read_to_end(&mut uart).context("the board did not stop")?;
        let application = String::from_utf8_lossy(&uart).lines().map(String::from).collect();
        let mut bootloader = running.cut_power()?;
        ensure!(!bootloader.is_empty(), "the board did not start");
        bootloader.retain(|line| line != "done");
        Ok(Transcript { bootloader, application })
    }
}
